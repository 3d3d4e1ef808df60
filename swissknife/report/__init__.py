"""From a Markdown draft to checked, published documents."""
