"""The baseline that always answers the sense most frequent in training."""

import numpy as np

from wsd_core.corpus.contexts import Training
from wsd_core.stages import Stage, System
from wsd_core.weights import Weights


def most_frequent_sense(training: Training) -> Weights:
    return Weights.from_labels(np.full(training.n_test, 0 if training.senses else -1), len(training.senses))


MFS = System("mfs", [Stage("answers", most_frequent_sense, ["training"])])
