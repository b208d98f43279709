from itertools import product

import numpy as np
import pandas as pd
import pytest

from sweep.reports.importance import levels, variance_shares


def test_on_a_whole_grid_shares_are_the_analysis_of_variance():
    settings = pd.DataFrame(product([0.001, 0.1, 5], "xy", [False, True], [7]), columns=list("abcd"))
    scores = pd.Series(np.random.default_rng(0).random(len(settings)))
    expected = {name: scores.groupby(settings[name]).transform("mean").var() / scores.var() for name in "abc"}
    for declared in (settings, settings.astype("str")):
        assert variance_shares(declared, scores.to_numpy(), is_search=False).to_dict() == pytest.approx(expected)


def test_a_parameter_gets_no_credit_for_the_one_that_it_was_tried_with():
    random = np.random.default_rng(0)
    useful = random.random(400)
    settings = pd.DataFrame({"useful": useful, "idle": useful + random.normal(0, 0.2, 400)})
    shares = variance_shares(settings, useful**2, is_search=True)
    assert shares["useful"] > 0.9 and shares["idle"] < 0.01


def test_values_that_never_repeat_do_not_explain_noise():
    random = np.random.default_rng(0)
    assert variance_shares(pd.DataFrame(random.random((30, 3))), random.random(30), is_search=True).sum() < 0.3


def test_a_conditional_parameter_takes_nothing_from_the_one_that_it_depends_on():
    settings = pd.DataFrame({"linkage": ["ward", "ward", "single", "single"], "k": [2, 3, None, None]})
    shares = variance_shares(settings, np.array([0.8, 0.8, 0.2, 0.2]), is_search=False)
    assert shares.to_dict() == pytest.approx({"linkage": 1, "k": 0})


def test_equal_and_missing_scores_give_no_share():
    settings = pd.DataFrame({"a": [1, 2, 3]})
    assert variance_shares(settings, np.array([0.1, 0.1, np.nan]), is_search=False).to_dict() == {"a": 0}


def test_bins_are_labelled_with_their_ranges_and_close_values_stay_apart():
    codes, labels = levels(pd.Series([*range(1000, 1040), None], dtype="Int64"))
    assert labels[:2] == ["1000–1003", "1004–1007"] and codes.tolist() == [*np.arange(10).repeat(4), -1]
    assert levels(pd.Series([0.99999, 0.99998])).labels == ["0.99998", "0.99999"]
