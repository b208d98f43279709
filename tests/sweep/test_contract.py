import itertools
import os

import numpy as np
import pytest

import wsd
from sweep.contract import CHECKS
from wsd_core.systems import BUILT_IN


@pytest.mark.parametrize("name", [name for name in BUILT_IN if not name.startswith(("contextual", "substitutes"))])
def test_built_in_systems_meet_the_contract(name):
    assert wsd.check_system(name).problem.dropna().tolist() == []


def unseeded(contexts):
    return np.random.default_rng().integers(5, size=len(contexts))


def needs_two(contexts):
    return [0] * len(contexts) if len(contexts) > 1 else os.abort()


def peeks(contexts, training):
    tags = itertools.islice(itertools.cycle(training.tags), len(contexts))
    return wsd.Weights.from_labels(list(tags), len(training.senses))


def counts_its_siblings(contexts, *, k):
    return [wsd.Weights.from_labels(np.arange(len(contexts)) % (len(k) + 1), len(k) + 1)], np.zeros(len(k), int)


def staged(*clusters):
    answers = wsd.Stage("answers", wsd.map_by_top_cluster, ["clusters", "training"])
    return wsd.System("staged", [wsd.Stage("clusters", *clusters), answers])


@pytest.mark.parametrize(
    ("system", "check"),
    [
        (unseeded, "repeats"),
        (needs_two, "takes_awkward_words"),
        (staged(peeks, ["contexts", "training"]), "induces_without_tags"),
        (staged(counts_its_siblings, ["contexts"], {"k": wsd.Parameter("k", 2)}, "siblings"), "shares_work"),
    ],
)
def test_each_check_finds_its_fault(system, check):
    problems = wsd.check_system(system).problem
    assert [one.__name__ for one in CHECKS][problems.first_valid_index()] == check
