"""Searching the web and downloading from it."""
