"""The few tagged contexts from which bootstrapping starts. No later stage sees the training tags."""

from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Ints
from wsd_core.corpus.contexts import Contexts, Training
from wsd_core.weights import Weights

UNTAGGED = -1


class Seeds(NamedTuple):
    labels: Ints
    """Per context: its place in `senses`, or `UNTAGGED`."""
    senses: Ints
    """Places in `training.senses`, in the order of the senses' ids: that of frequency would leak into ties."""
    n_senses: int
    test: slice

    def answers(self, labels: Ints) -> Weights:
        """The test contexts' labels, as senses."""
        return Weights.from_labels(np.append(self.senses, UNTAGGED)[labels[self.test]], self.n_senses)


def draw_seeds(contexts: Contexts, training: Training, *, per_sense: int, seed: int) -> Seeds:
    """Draw training contexts for each sense, by their first tag. A larger draw holds every smaller one."""
    order = np.random.default_rng(seed).permutation(np.flatnonzero(np.diff(training.offsets)))
    tags = training.tags[training.offsets[order]]
    senses = sorted(set(tags.tolist()), key=training.senses.__getitem__)
    labels = np.full(len(contexts), UNTAGGED)
    for label, sense in enumerate(senses):
        labels[order[tags == sense][:per_sense]] = label
    return Seeds(labels, np.array(senses, dtype=int), len(training.senses), contexts.test)
