"""A race saves work, drops only what is behind, and says what it dropped."""

import zlib

import numpy as np
import pandas as pd
import pytest

import wsd
from sweep.engine.racing import lag

N_WORDS, QUALITIES = 30, list(range(0, 100))


@pytest.fixture(scope="module")
def corpus():
    """Each context's one lemma is its sense."""
    rows = [
        {"word": f"word{word}", "text": f"{word} {n}", "lemmas": ["ab"[n % 2]], "sense": "ab"[n % 2]}
        for word in range(N_WORDS)
        for n in range(10 + word)
    ]
    return wsd.load_corpus(pd.DataFrame(rows).assign(split="test"))


def noisy(contexts, quality=0):
    """Right on about `quality` in a hundred, with noise of its own for each setting."""
    draws = np.random.default_rng([quality, zlib.crc32(contexts[0].word.encode())]).random((len(contexts), 2))
    return [
        context.lemmas[0] if draw < quality / 100 else "ab"[int(2 * other)]
        for context, (draw, other) in zip(contexts, draws, strict=True)
    ]


@pytest.fixture
def raced(corpus):
    return {"system": noisy, "tune": corpus, "objective": "ari", "grid": {"quality": QUALITIES}, "race": True}


def test_a_third_of_the_calls_finds_the_best_and_marks_the_rest(raced, assert_same_tables):
    run = wsd.sweep(raced, workers=0, out="raced")
    trials, words = run.trials, run.words
    assert run.info["computed"] == trials.words.sum() <= len(QUALITIES) * N_WORDS / 3
    assert trials.dropped.tolist() == (trials.words < N_WORDS).tolist() == trials.score.isna().tolist()
    assert words.dropna(subset="ari").groupby("trial").size().tolist() == trials.words.tolist()
    assert words.groupby("trial").dropped.all().tolist() == trials.dropped.tolist()
    assert not trials.dropped[run.selection.trial.dropna()].any()

    whole = wsd.sweep(raced | {"race": False}, workers=0, out="raced")
    assert whole.info["computed"] == len(QUALITIES) * N_WORDS - run.info["computed"]
    assert trials.score.max() == whole.trials.score.max()
    # With every result stored, as after any kill, the race still shows only what it would have run.
    again = wsd.sweep(raced, workers=0, out="raced")
    assert again.info["computed"] == 0
    assert_same_tables("raced", sorted(again.folder.parent.glob("archive/*"))[0])


def test_a_search_races_each_batch_against_the_best_so_far(raced):
    del raced["grid"]
    trials = wsd.sweep(raced | {"search": {"quality": {"low": 0, "high": 99}}, "trials": 50}, workers=0).trials
    assert trials.drop_duplicates("quality").words.mean() < N_WORDS / 2
    assert trials.quality[trials.score.idxmax()] >= trials.quality.max() - 2


def test_the_lag_grows_with_the_evidence():
    noise = np.random.default_rng(0).normal(scale=0.1, size=(40, 1))
    losses = np.hstack([np.zeros((40, 2)), 0.05 + noise - noise.mean()])
    few, many = (lag(losses[:n_seen], np.ones(41)) for n_seen in (10, 40))
    assert few[:2].tolist() == many[:2].tolist() == [0, 0]
    assert 0 < few[2] < many[2] / 3


def test_a_leader_that_fails_late_lets_the_others_race_again(raced):
    def fragile(contexts, quality=0):
        assert quality < 100 or len(contexts) > 10
        return noisy(contexts, quality)

    run = wsd.sweep(raced | {"system": fragile, "grid": {"quality": [20, 60, 100]}}, workers=0)
    assert run.info["failed"] == 1 and run.tuned_setting["quality"] == 60
