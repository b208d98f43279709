import numpy as np
import pytest
from scipy import stats

from wsd_core.evaluation.measures import MEASURES, PRECISION, RECALL
from wsd_core.evaluation.significance import holm, interval, paired_test


def test_the_interval_is_that_of_resampling_items_one_by_one():
    random = np.random.default_rng(0)
    totals = random.integers(20, 200, 30).astype(float)
    correct = np.round(totals * random.uniform(0.3, 0.9, 30))
    plain = stats.bootstrap(
        (correct, totals),
        lambda a, b, axis: a.sum(axis) / b.sum(axis),
        paired=True,
        method="percentile",
        rng=random,
    )
    assert interval(RECALL, {"correct": correct}, totals) == pytest.approx(plain.confidence_interval, abs=0.004)


def test_a_seed_gives_the_same_interval_in_any_order():
    correct, ones = np.random.default_rng(0).random(50), np.ones(50)
    found = interval(RECALL, {"correct": correct}, ones)
    assert found == interval(RECALL, {"correct": correct[::-1]}, ones)
    assert found != interval(RECALL, {"correct": correct}, ones, seed=1)


def test_a_measure_of_several_means_resamples_them_together():
    random = np.random.default_rng(0)
    totals, paired_f, v = random.integers(20, 200, 30), random.random(30), random.random(30)
    plain = stats.bootstrap(
        (paired_f, v, totals),
        lambda a, b, sizes, axis: np.sqrt(np.average(a, axis, sizes) * np.average(b, axis, sizes)),
        paired=True,
        method="percentile",
        rng=random,
    )
    found = interval(MEASURES["geometric_2010"], {"paired_f": paired_f, "v_measure": v}, totals)
    assert found == pytest.approx(plain.confidence_interval, abs=0.005)


@pytest.mark.parametrize("size", [0, 3])
def test_nothing_attempted_scores_zero(size):
    assert interval(PRECISION, dict.fromkeys(["correct", "attempted"], np.zeros(size)), np.ones(size)) == (0, 0)


@pytest.mark.parametrize(("wins", "losses"), [(60, 40), (50, 45), (30, 70)])
def test_p_values_agree_with_mcnemar(wins, losses):
    first = np.repeat([1.0, 0, 1, 0], [wins, losses, 500, 400])
    second = np.repeat([0.0, 1, 1, 0], [wins, losses, 500, 400])
    ones = np.ones(len(first))
    difference = paired_test(RECALL, {"correct": first}, {"correct": second}, ones)
    assert difference.value == pytest.approx((wins - losses) / len(ones))
    assert difference.low < difference.value < difference.high
    assert difference.p == pytest.approx(stats.binomtest(wins, wins + losses).pvalue, rel=0.2, abs=0.001)


def test_a_system_does_not_differ_from_itself():
    system = {"correct": np.arange(40.0) % 2}
    assert paired_test(RECALL, system, system, np.ones(40)) == (0, 0, 0, 1)


def test_holm():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert holm(np.array([0.7, 0.8])).tolist() == [1, 1]
