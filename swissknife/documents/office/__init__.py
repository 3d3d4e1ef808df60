"""Reading Word files, slides and spreadsheets."""
