"""The studies that ship with the product: the paper's tables, the leaderboard, and pseudoword experiments."""
