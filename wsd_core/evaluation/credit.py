"""Senseval's rule for weighted answers."""

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.kernel import kernel
from wsd_core.weights import Weights


def earned(answers: Weights, credit: Floats) -> tuple[Floats, Floats]:
    """How much of each instance is correct, and how much attempted, given each label's credit there.

    Weights that total more than 1 are divided by their total; smaller totals stay.
    """
    return _earned(answers.offsets, answers.labels, answers.values, credit)


@kernel
def _earned(offsets: Ints, labels: Ints, values: Floats, credit: Floats) -> tuple[Floats, Floats]:
    correct, attempted = np.zeros(len(credit), np.float64), np.zeros(len(credit), np.float64)
    for row in range(len(credit)):
        for entry in range(offsets[row], offsets[row + 1]):
            correct[row] += values[entry] * credit[row, labels[entry]]
            attempted[row] += values[entry]
        if attempted[row] > 1:
            correct[row] /= attempted[row]
            attempted[row] = 1
    return correct, attempted


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """Nothing out of nothing is 0, as the Senseval scorer has it."""
    return numerator / np.where(denominator == 0, 1, denominator)
