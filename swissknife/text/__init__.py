"""Words, sentences, language, numbers, tables and pages: each defined once, for every other part."""
