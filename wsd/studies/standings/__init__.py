"""A table for each benchmark, with every system beside the trivial baselines and the published figures."""
