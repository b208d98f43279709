"""The trivial systems, which a score must beat to mean anything."""

import numpy as np

from wsd_core.corpus.contexts import Contexts, Training
from wsd_core.evaluation.clustering import RANDOM_CLUSTERS, random_cluster
from wsd_core.mapping.clusters_to_senses import map_by_top_cluster
from wsd_core.stages import Parameter, Stage, System
from wsd_core.weights import Weights


def most_frequent_sense(training: Training) -> Weights:
    return Weights.from_labels(np.full(training.n_test, 0 if training.senses else -1), len(training.senses))


def one_cluster(contexts: Contexts) -> Weights:
    return Weights.from_labels(np.zeros(len(contexts), dtype=np.int32), 1)


def random_clusters(contexts: Contexts, *, n_clusters: int, seed: int) -> Weights:
    labels = [random_cluster(instance.id, n_clusters, seed) for instance in contexts.instances]
    drawn, numbers = np.unique(labels, return_inverse=True)
    return Weights.from_labels(numbers, len(drawn))


_MAPPED = Stage("answers", map_by_top_cluster, ["clusters", "training"])
_CHANCE = {
    "n_clusters": Parameter("clusters", RANDOM_CLUSTERS, "the number of clusters to draw from", low=1),
    "seed": Parameter("seed", 0, "the seed", low=0),
}

MFS = System("mfs", [Stage("answers", most_frequent_sense, ["training"])])
ONE_CLUSTER = System("one-cluster", [Stage("clusters", one_cluster, ["contexts"]), _MAPPED])
RANDOM = System("random", [Stage("clusters", random_clusters, ["contexts"], _CHANCE), _MAPPED])
