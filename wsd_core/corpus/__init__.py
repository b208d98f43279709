"""The instance model, one reader per format, and the dataset registry."""
