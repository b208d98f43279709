"""The stages of the systems that learn from tagged contexts."""
