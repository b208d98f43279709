"""The mapping as a parameter. Each sees only the contexts' cluster weights and the training tags."""

import numpy as np

from wsd_core.arrays import Array, Floats, Ints, scale_to_unit_rows
from wsd_core.corpus.contexts import Training
from wsd_core.mapping.clusters_to_senses import map_clusters
from wsd_core.mapping.ridge import ridge_answers
from wsd_core.weights import Weights

MAPPINGS = ("top", "soft", "ridge")


def map_as_chosen(
    clusters: Weights, training: Training, *, mapping: Array, penalty: Floats
) -> tuple[list[Weights], Ints]:
    """Count a training context for its `top` cluster, or `soft`ly for all; or regress senses on clusters."""
    answers: list[Weights] = []
    index = np.zeros(len(mapping), dtype=np.int64)
    for name in np.unique(mapping).tolist():
        chosen = mapping == name
        index[chosen] = len(answers)
        if name == "ridge":
            # So that one penalty suits long contexts and short ones.
            vectors = scale_to_unit_rows(clusters.rows(0, training.n_train + training.n_test).to_dense())
            found, numbers = ridge_answers(vectors, training, penalty=penalty[chosen])
            index[chosen] += numbers
            answers += found
        else:
            answers.append(map_clusters(clusters, training, soft=name == "soft", fall_back=True))
    return answers, index
