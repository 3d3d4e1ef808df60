"""The command line, notebook and web page. They draw a run's events and hold no research logic."""
