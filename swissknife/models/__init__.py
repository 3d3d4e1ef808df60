"""The model client, vision, and the budget that every call passes through."""
