"""The registry of measures, the official scorers, and significance tests."""
