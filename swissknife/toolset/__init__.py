"""The @tool wrappers, over one run's library, models and ledger."""
