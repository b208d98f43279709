"""One sense per discourse: a word tends to keep its sense throughout a document."""

import logging

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.corpus.contexts import Contexts

log = logging.getLogger(__name__)

STRAY_VOTE = 0.1
"""What every sense has in every document, beside a seed's vote of 1: long documents do mix senses."""


def number_documents(words: list[Contexts], *, discourse: bool) -> list[Ints]:
    """Per target word, a number for each context's document. Where the rule is off, each stands alone."""
    named = [[i.document if discourse else None for i in contexts.instances] for contexts in words]
    without = sum(not any(names) for names in named)
    if discourse and without:
        which = "" if without == len(words) else f" for {without} of {len(words)} words"
        log.warning("One sense per discourse is off%s: the instances name no real document.", which)
    return [_first_places(names) for names in named]


def _first_places(names: list[str | None]) -> Ints:
    firsts: dict[str, int] = {}
    return np.array([firsts.setdefault(name, row) if name else row for row, name in enumerate(names)], int)


def discourse_evidence(memberships: Floats, documents: Ints) -> Floats:
    """What the other tagged contexts of its document add to the log odds of each sense in a context."""
    votes = np.zeros_like(memberships)
    np.add.at(votes, documents, memberships)
    return np.log1p((votes[documents] - memberships) / STRAY_VOTE)
