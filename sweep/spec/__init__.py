"""What a user asks for: an experiment, its parameter space, its system and its corpora."""
