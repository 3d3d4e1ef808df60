"""Sources, their cache and their search index."""
