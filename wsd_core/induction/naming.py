"""The user's own names for induced senses, from a few tagged examples."""

from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Flags, Floats
from wsd_core.corpus.contexts import Training
from wsd_core.induction.inventory import Decisions
from wsd_core.induction.meaning import membership


class Naming(NamedTuple):
    names: list[str]
    """Per induced sense."""
    agreement: Floats
    """The part of its examples that bear its name."""
    is_borrowed: Flags
    """No example fell in it, so it has the name of the sense most like it, with agreement 1 / names."""


def name_senses(examples: Decisions, tags: Training, likeness: Floats) -> Naming:
    """Each sense takes the commonest name among its examples, of which at least one must have a sense."""
    votes = membership(examples.sense, len(likeness)) @ (tags.shares() * (examples.confidence + 1e-9)[:, None])
    is_borrowed = ~votes.any(axis=1)
    closest = np.where(is_borrowed, -np.inf, likeness).argmax(axis=1)
    votes[is_borrowed] = votes[closest[is_borrowed]]
    agreement = np.where(is_borrowed, 1 / len(tags.senses), votes.max(axis=1) / votes.sum(axis=1))
    return Naming([tags.senses[name] for name in votes.argmax(axis=1).tolist()], agreement, is_borrowed)
