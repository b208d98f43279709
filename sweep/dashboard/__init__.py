"""The Optuna dashboard, over every run in a folder."""
