"""Finding words in users' own text."""
