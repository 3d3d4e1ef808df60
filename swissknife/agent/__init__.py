"""The workflows that turn a question into a Markdown draft."""
