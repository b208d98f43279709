"""What a race saves and what it loses, on systems and corpora that played no part in its design.

Run: python -m tests.benchmarks.racing_quality
"""

import tempfile

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer

import wsd

SEEDS = range(5)


def agglomerate(contexts, k=8, method="ward", most_words=None):
    """One function, whose settings share no work."""
    vectors = TfidfVectorizer(analyzer=lambda context: context.lemmas, max_features=most_words).fit_transform(contexts)
    distances = squareform(1 - (vectors @ vectors.T).toarray(), checks=False).clip(min=0)
    return fcluster(linkage(distances, method), k, "maxclust")


GRID = {"k": [2, 4, 8, 12, 16, 24, 32, 48], "method": ["ward", "average", "complete"], "most_words": [None, 100]}
EXPERIMENTS = {
    "agglomerative clustering, s2ls:v": {"system": agglomerate, "tune": "s2ls:v", "grid": GRID | {"pos": ["n", "nva"]}},
    "agglomerative clustering, s2ls-es": {
        "system": agglomerate,
        "tune": "s2ls-es",
        "grid": GRID | {"most_words": [None, 50, 100, 300]},
    },
    "senses, semcor-wsi-dev": {
        "system": "senses",
        "tune": "semcor-wsi-dev",
        "grid": {
            "decay": [0, 0.2, 0.4, 0.8],
            "detail": [0.4, 0.6, 0.7, 0.8, 0.9, 1],
            "min_share": [0.02, 0.05, 0.1, 0.2],
        },
    },
}

if __name__ == "__main__":
    for name, experiment in EXPERIMENTS.items():
        with tempfile.TemporaryDirectory() as folder:
            whole = wsd.sweep(experiment, out=f"{folder}/run")
            scores, n_cells = whole.trials.score, len(whole.words)
            shares, losses = [], []
            for seed in SEEDS:
                raced = wsd.sweep(experiment, race=True, seed=seed, out=f"{folder}/run").trials
                shares.append(raced.words.sum() / n_cells)
                losses.append(100 * (scores.max() - scores[raced.score.idxmax()]))
        print(
            f"{name}: {len(scores)} settings; {np.mean(shares):.0%} of the calls (at most {max(shares):.0%}); "
            f"loses {np.mean(losses):.2f} points (at most {max(losses):.2f})"
        )
