"""The nouns and the errors."""
