"""The Senseval scorer, clustering measures and significance tests."""
