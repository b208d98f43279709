"""The fuzzy measures, against their definitions written out plainly."""

from collections import Counter
from math import ceil, log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_core.evaluation import fuzzy
from wsd_core.evaluation.outcome import weights_of


def mean(values):
    return sum(values) / len(values) if values else 0


def agreement(first, second):
    return sum(1 - abs(first[label] - second[label]) for label in first.keys() & second)


def plain_b_cubed(ours, theirs):
    def share(i, j):
        own = agreement(ours[i], ours[j])
        return min(own, agreement(theirs[i], theirs[j])) / own if own else 0

    rows = range(len(ours))
    return mean([mean([share(i, j) for j in rows if j != i and ours[i].keys() & ours[j]]) for i in rows])


def h(share):
    return -share * log(share) if share else 0


def entropy(*columns):
    bins = Counter(tuple(max(1, ceil(10 * weight)) for weight in row) for row in zip(*columns, strict=True))
    return sum(h(count / len(columns[0])) for count in bins.values())


def resembles(x, y):
    kinds = Counter((a > 0, b > 0) for a, b in zip(x, y, strict=True))
    both, neither, only_x, only_y = (h(kinds[kind] / len(x)) for kind in [(1, 1), (0, 0), (1, 0), (0, 1)])
    return both + neither >= only_x + only_y


def plain_nmi(key, answers):
    sides = [[[row.get(label, 0) for row in side] for label in set().union(*side)] for side in (key, answers)]
    shared = sum(
        entropy(x) - min((entropy(x, y) - entropy(y) for y in theirs if resembles(x, y)), default=entropy(x))
        for ours, theirs in (sides, sides[::-1])
        for x in ours
    )
    most = max(sum(map(entropy, side)) for side in sides)
    return 0 if not sides[1] else shared / 2 / most if most else 1


ROW = st.dictionaries(st.sampled_from("abcd"), st.sampled_from([0, 0.05, 0.3, 0.5, 1, 4]))
ANSWERED = ROW.filter(lambda row: any(row.values()))


@pytest.mark.parametrize("cells_at_once", [10, 10**6])
@given(st.lists(st.tuples(ANSWERED, ANSWERED | st.just({})), min_size=1, max_size=12))
def test_the_measures_follow_their_definitions(cells_at_once, instances):
    sides = list(zip(*instances, strict=True))
    key, answers = ([{label: row[label] / max(row.values()) for label in row} for row in side] for side in sides)
    dense = [fuzzy.memberships(weights_of(side, [list(row.values()) for row in side])) for side in sides]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fuzzy, "_CELLS_AT_ONCE", cells_at_once)
        assert fuzzy.b_cubed(*dense) == pytest.approx((plain_b_cubed(key, answers), plain_b_cubed(answers, key)))
    assert fuzzy.nmi(*dense) == pytest.approx(plain_nmi(key, answers), abs=1e-9)
