"""From any system's clusters to the senses that people are shown, and from a context's weights to its sense."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.errors import WsdError
from wsd_core.induction.context_vectors import membership
from wsd_core.induction.hub_groups import merge_whole
from wsd_core.weights import Weights

MOST_CLUSTERS = 1000


class Decisions(NamedTuple):
    """Per context."""

    sense: Ints
    """-1 where there is no evidence."""
    confidence: Floats

    def take(self, rows: Ints) -> Decisions:
        """Those of these contexts, where -1 stands for one without evidence."""
        return Decisions(np.append(self.sense, -1)[rows], np.append(self.confidence, 0)[rows])


def group_clusters(clusters: Weights, embed: Callable[[], Floats], senses: int | None) -> Ints:
    """Each cluster's sense, largest first, or -1 if no context chose it.

    Where there are more than `senses`, they are merged by the contexts' vectors, which `embed` gives.
    """
    members = membership(clusters.top(), clusters.n_labels)
    sizes = members.sum(axis=1)
    used = np.flatnonzero(sizes)
    if len(used) > MOST_CLUSTERS:
        raise WsdError(
            f"The system made {len(used):,} clusters, and at most {MOST_CLUSTERS:,} can be shown or merged. "
            "Choose a setting that makes fewer."
        )
    groups: Ints = np.arange(len(used))
    if senses and senses < len(used):
        groups = merge_whole((members @ embed())[used], sizes[used], senses)
    sense = np.full(clusters.n_labels, -1)
    sense[used] = np.argsort(-np.bincount(groups, sizes[used]), kind="stable").argsort()[groups]
    return sense


def likeliest(weights: Floats) -> Decisions:
    """From a row per context and a column per sense. A row of zeros has no evidence."""
    totals = weights.clip(0).sum(axis=1)
    confidence = np.divide(weights.max(axis=1), totals, out=np.zeros(len(totals)), where=totals > 0)
    return Decisions(np.where(weights.any(axis=1), weights.argmax(axis=1), -1), confidence)


def decide(clusters: Weights, sense_of_cluster: Ints) -> Decisions:
    """A context takes its heaviest cluster's sense. Confidence is that sense's part of the context's weight.

    A word in which the system found no cluster has one sense, which every context takes.
    """
    n_rows = clusters.n_rows
    if (sense_of_cluster < 0).all():
        return Decisions(np.zeros(n_rows, np.int64), np.ones(n_rows))
    senses = sense_of_cluster[clusters.labels]
    kept = senses >= 0
    row = np.repeat(np.arange(n_rows), np.diff(clusters.offsets))[kept]
    offsets = row.searchsorted(np.arange(n_rows + 1)).astype(np.int32)
    top = Weights(offsets, clusters.labels[kept], clusters.values[kept], clusters.n_labels).top()
    sense = np.append(sense_of_cluster, -1)[top]
    weight = clusters.values[kept].clip(0)
    own, total = np.bincount(row, weight * (senses[kept] == sense[row]), n_rows), np.bincount(row, weight, n_rows)
    return Decisions(sense, np.divide(own, total, out=np.zeros(n_rows), where=total > 0))
