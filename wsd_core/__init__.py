"""The science: corpora, text, graphs, systems and measures. Imports neither sweep, Ray nor Optuna."""
