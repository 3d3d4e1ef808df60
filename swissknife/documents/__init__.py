"""From bytes to pages, figures and chart values."""
