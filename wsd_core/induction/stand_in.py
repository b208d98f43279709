"""Tagging without the system that induced the senses: a word model learnt from them."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Floats, Ints
from wsd_core.corpus.model import Instance
from wsd_core.induction.inventory import Decisions, decide
from wsd_core.induction.meaning import Bags
from wsd_core.induction.sense_words import SenseWords, learn_words, weigh_senses


class StandIn(NamedTuple):
    """A `SenseWords`, and the decisions on the induction's own contexts, which it could only approximate."""

    lemmas: tuple[str, ...]
    evidence: Floats
    prior: Floats
    checksums: Ints
    sense: Ints
    confidence: Floats

    @classmethod
    def learn(cls, instances: Sequence[Instance], bags: Bags, decisions: Decisions) -> StandIn:
        return cls(*learn_words(bags, decisions.sense), _checksums(instances), *decisions)

    def decide(self, instances: Sequence[Instance], bags: Bags) -> Decisions:
        weights = weigh_senses(SenseWords(self.lemmas, self.evidence, self.prior), bags)
        sense, confidence = decide(weights, np.arange(len(self.prior)))
        rows = {checksum: row for row, checksum in enumerate(self.checksums.tolist())}
        row = np.array([rows.get(checksum, -1) for checksum in _checksums(instances).tolist()], dtype=np.int64)
        return Decisions(np.where(row < 0, sense, self.sense[row]), np.where(row < 0, confidence, self.confidence[row]))


def _checksums(instances: Sequence[Instance]) -> Ints:
    contents = (ascii((instance.text, instance.head, instance.lemmas)).encode() for instance in instances)
    return np.frombuffer(b"".join(hashlib.blake2b(one, digest_size=8).digest() for one in contents), "<i8")
