"""A Markdown draft taken apart: its blocks, citations and statements."""
