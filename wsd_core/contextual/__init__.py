"""Occurrences as the vectors of a pretrained encoder, and the senses among them."""
