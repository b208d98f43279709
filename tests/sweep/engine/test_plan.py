"""Work is shared, and sharing changes no result."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sweep.engine import tasks
from sweep.engine.boundary import Boundary
from sweep.engine.plan import Plan, Walk, run_setting
from sweep.engine.scheduler import Scheduler
from sweep.executors.local import InProcess
from sweep.spec.settings import Settings
from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.errors import WsdError
from wsd_core.stages import Parameter, Stage, System
from wsd_core.systems.baselines import most_frequent_sense
from wsd_core.systems.hyperlex import HYPERLEX

ANSWERS = Stage("answers", most_frequent_sense, ["training"])


@st.composite
def pipelines(draw):
    """Per stage: the earlier stages that it takes, and its scope, or None if it has no parameter."""
    return [
        (
            sorted(draw(st.sets(st.integers(0, depth - 1)))) if depth else [],
            draw(st.sampled_from([None, "setting", "siblings"])),
        )
        for depth in range(draw(st.integers(1, 5)))
    ]


@given(pipelines())
def test_each_stage_runs_once_per_distinct_combination(pipeline):
    calls = Counter()

    def make(number, scope):
        def one(*inputs, value=None):
            calls[output := (number, value, *inputs)] += 1
            return output

        def together(*inputs, value):
            distinct, index = np.unique(value, return_inverse=True)
            return [one(*inputs, value=each) for each in distinct.tolist()], index

        return together if scope == "siblings" else one

    stages = [
        Stage(
            f"s{n}",
            make(n, scope),
            [f"s{i}" for i in inputs],
            {"value": Parameter(f"x{n}", 0)} if scope else {},
            scope or "setting",
        )
        for n, (inputs, scope) in enumerate(pipeline)
    ]
    system = System("made", [*stages, Stage("all", lambda *inputs: inputs, [stage.name for stage in stages]), ANSWERS])
    names = list(system.parameters)
    many = [dict(zip(names, values, strict=True)) for values in itertools.product([0, 1], repeat=len(names))]
    found = {}

    def finish(rows, outputs):
        found.update(dict.fromkeys(rows.tolist(), outputs["all"]))

    Walk(Plan.of(system, ["all"]), Settings.of(many), {}, finish, None, Boundary("word", 0, 0, 0)).run({}, "word")

    assert set(calls.values()) == {1}
    for row, setting in enumerate(many):
        expected = []
        for number, (inputs, _) in enumerate(pipeline):
            expected.append((number, setting.get(f"x{number}"), *(expected[i] for i in inputs)))
        assert found[row] == tuple(expected)


@pytest.fixture(scope="module")
def words():
    return split_by_word(load_corpus("sample-tune"))


def test_one_bad_value_spares_its_siblings(words):
    def halves(*, x):
        if 3 in x:
            raise ValueError("not three")
        return list(x / 2), np.arange(len(x))

    stages = [
        Stage("half", halves, [], {"x": Parameter("x", 0)}, "siblings"),
        Stage("answers", most_frequent_sense, ["training"]),
    ]
    scores = Scheduler(System("made", stages, figures=["half"]), words, InProcess()).score(
        Settings.of([{"x": x} for x in (2, 3, 4)])
    )
    np.testing.assert_array_equal(scores.pooled("half"), [1, np.nan, 2])
    assert [error[:30] for error in scores.errors] == ["crane.n: ValueError: not three"]


def test_tasks_that_hand_back_work_give_the_same_scores(words, monkeypatch):
    many = Settings.of([HYPERLEX.setting({"p1": p1, "p2": p2, "p5": 2}) for p1 in range(1, 6) for p2 in range(1, 9)])
    whole = Scheduler(HYPERLEX, words, InProcess()).score(many)
    monkeypatch.setattr(tasks, "SLICE_SECONDS", 0)
    monkeypatch.setattr(tasks.time, "perf_counter", itertools.count().__next__)
    executor, submitted = InProcess(), []
    submit = executor.submit
    executor.submit = lambda task: (submitted.append(task), submit(task))[1]
    sliced = Scheduler(HYPERLEX, words, executor).score(many)
    assert len(submitted) > len(words)
    np.testing.assert_equal(dict(sliced.cells), dict(whole.cells))


def test_no_stage_sees_a_test_tag(words):
    system = System("spy", [Stage("seen", lambda contexts: contexts, ["contexts"]), ANSWERS])
    for outputs in run_setting(system, words, {}, ["seen"]):
        assert {instance.senses for instance in outputs["seen"].instances} == {()}
    with pytest.raises(WsdError, match="cannot take gold"):
        System("spy", [Stage("answers", lambda gold: gold, ["gold"])])


def test_a_leading_stage_that_raises_fails_only_its_settings(words):
    def shares(contexts, *, parts):
        return [len(each) / parts for each in contexts]

    stages = [
        Stage("share", shares, ["contexts"], {"parts": Parameter("parts", 1)}, "corpus"),
        Stage("answers", most_frequent_sense, ["training"]),
    ]
    many = Settings.of([{"parts": parts} for parts in (0, 2)])
    scores = Scheduler(System("made", stages, figures=["share"]), words, InProcess()).score(many)
    np.testing.assert_array_equal(scores.pooled("share"), [np.nan, 33])
    assert scores.errors[0].startswith("ZeroDivisionError")
