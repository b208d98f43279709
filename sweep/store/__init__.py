"""A run's folder: its identity, checkpoint, tables and study."""
