"""Users' own text: finding a word's senses, showing them, and tagging new text with them."""
