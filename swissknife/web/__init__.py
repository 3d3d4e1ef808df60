"""Web search and downloading."""
