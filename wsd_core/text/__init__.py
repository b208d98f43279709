"""Text to lemmas, per language."""
