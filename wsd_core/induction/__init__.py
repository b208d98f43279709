"""A handful of senses that a person can read: finding them, describing them, and saving them for tagging."""
