"""Finding the right page."""

from swissknife.library.search.index import Index

__all__ = ["Index"]
