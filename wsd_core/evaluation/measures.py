"""The registry of measures. Objectives, `score`, `compare`, the leaderboard and reports all read it.

A measure is a mean over words, or a function of several such means. So all that is kept of a setting is a few
numbers per word, its *cells*, and any set of words can be pooled or resampled from those.
"""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial, reduce
from numbers import Real
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wsd_core.arrays import Array, Floats, Ints
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation import clustering, fuzzy
from wsd_core.evaluation.outcome import Outcome

type Cells = Mapping[str, Floats]
"""By column: a row per word and, for several settings, a column per setting."""

COUNTS = ("correct", "attempted", "hubs")
"""The columns that every setting has."""


class Mean(NamedTuple):
    """A column, and how its words are pooled.

    `correct` and `attempted` are counts, which are summed and taken out of the `total` or of what was
    `attempted`. Other columns are averaged: by the words' tagged `instances`, equally over the `tagged words`,
    or equally over `all words`.
    """

    column: str
    over: Literal["total", "attempted", "instances", "tagged words", "all words"]
    compute: Callable[[Outcome], float] | None = None
    """Not needed for `COUNTS`."""

    def fraction(self, cells: Cells, totals: Array) -> tuple[Floats, Floats]:
        """What each word adds to the numerator and the denominator."""
        values = cells[self.column]
        sizes = np.asarray(totals, dtype=float).reshape(-1, *[1] * (values.ndim - 1))
        match self.over:
            case "total":
                return values, sizes
            case "attempted":
                return values, cells["attempted"]
            case "instances":
                return values * sizes, sizes
            case "tagged words":
                return values * (sizes > 0), sizes.clip(max=1)
            case "all words":
                return values, np.ones_like(sizes)


def _itself(mean: Floats) -> Floats:
    return mean


@dataclass(frozen=True)
class Measure:
    """`totals` is always each word's number of tagged test instances."""

    name: str
    label: str
    """What people call it."""
    needs: Literal["answers", "clusters", "nothing"]
    """Answers are senses, so a system needs training tags to give them. A plain figure needs no tags at all."""
    means: tuple[Mean, ...]
    combine: Callable[..., Floats] = _itself
    minimised: bool = False
    graded: bool = False
    """It reads the weights of tags and clusters, where others take the first tag and the heaviest cluster."""

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(mean.column for mean in self.means)

    @property
    def by_instance(self) -> bool:
        """Whether a single instance has cells of its own, and so can stand in for a word with a total of 1."""
        return all(mean.over in ("total", "attempted") for mean in self.means)

    def terms(self, cells: Cells, totals: Array) -> list[Floats]:
        """What each word adds to each of the sums that `from_sums` takes."""
        return [part for mean in self.means for part in mean.fraction(cells, totals)]

    def from_sums(self, *sums: Floats) -> Floats:
        return self.combine(*map(ratio, sums[::2], sums[1::2], strict=True))

    def by_word(self, cells: Cells, totals: Array) -> Floats:
        """The measure of each word on its own."""
        return self.from_sums(*self.terms(cells, totals))

    def pooled(self, cells: Cells, totals: Array) -> Floats:
        """The measure of each setting, over all words."""
        # Word by word, so that the rounding of a setting's sum does not depend on how many settings there are.
        return self.from_sums(*(reduce(np.add, part) for part in self.terms(cells, totals)))

    def word_weights(self, totals: Ints) -> Floats:
        """How much each word counts in the pooled measure, if all its instances are answered."""
        return self.means[0].fraction(dict.fromkeys((*self.columns, "attempted"), totals * 1.0), totals)[1]

    @classmethod
    def of_figure(cls, name: str) -> Measure:
        """The mean over words of a stage that gives a number. As an objective, less of it is better."""
        return cls(name, name, "nothing", (Mean(name, "all words", partial(_figure, name)),), minimised=True)

    @classmethod
    def of_function(cls, name: str, function: Callable[..., object]) -> Measure:
        """A user's `function(gold, clusters)` for one word, where more is better. Words weigh by their instances.

        Both are lists with an item per tagged test instance: its tag, and its cluster's number or -1. If the
        second argument is named `answers`, it gets each instance's answered sense, or "". So it does from a system
        that has no clusters.
        """
        try:
            signature = inspect.signature(function)
            signature.bind([], [])
        except (TypeError, ValueError) as error:
            raise WsdError(f"The measure {name} must be a function of two lists, gold and clusters: {error}.") from None
        of_answers = list(signature.parameters)[1:2] == ["answers"]
        mean = Mean(name, "instances", partial(_ask_user, name, function, of_answers))
        return cls(name, name, "answers" if of_answers else "clusters", (mean,))


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """Nothing out of nothing is 0, as the Senseval scorer has it."""
    return np.divide(numerator, np.where(np.equal(denominator, 0), 1, denominator))


def columns_of(measures: Iterable[Measure]) -> tuple[str, ...]:
    """`COUNTS`, and then the other columns that these measures need, each once."""
    return (*COUNTS, *computed_means(measures))


def computed_means(measures: Iterable[Measure]) -> dict[str, Mean]:
    return {mean.column: mean for measure in measures for mean in measure.means if mean.compute}


def compute_cells(means: Iterable[Mean], outcome: Outcome) -> list[float]:
    """A word without tags has only its figures."""
    is_scored = len(outcome.key.senses) > 0
    return [mean.compute(outcome) if mean.compute and (is_scored or mean.over == "all words") else 0 for mean in means]


def _figure(name: str, outcome: Outcome) -> float:
    return float(outcome.outputs[name])


def _ask_user(name: str, function: Callable[..., object], of_answers: bool, outcome: Outcome) -> float:
    key, output = outcome.key, outcome.top.tolist()
    if of_answers or "clusters" not in outcome.outputs:
        senses = (*key.training.senses, "")
        output = [senses[answer] for answer in outcome.outputs["answers"].top()[key.tagged > 0]]
    value = function(list(key.main_tags), output)
    if not isinstance(value, Real | np.bool_) or not math.isfinite(value):
        raise WsdError(f"The measure {name} returned {value!r:.60}, but it must return one finite number for a word.")
    return float(value)


def _on_table(function: Callable[[Ints], float], view: str, outcome: Outcome) -> float:
    return function(getattr(outcome, view))


def _of_table(name: str, label: str, function: Callable[[Ints], float], view: str = "table") -> Measure:
    return Measure(name, label, "clusters", (Mean(name, "instances", partial(_on_table, function, view)),))


def _supervised_recall(outcome: Outcome) -> float:
    return float(outcome.mapped[0].sum() / outcome.key.tagged.sum())


def _fuzzy_b_cubed(side: int, outcome: Outcome) -> float:
    return outcome.fuzzy_b_cubed[side]


def _fuzzy_nmi(outcome: Outcome) -> float:
    return fuzzy.nmi(outcome.key.graded, outcome.graded)


def _harmonic(first: Floats, second: Floats) -> Floats:
    return ratio(2 * first * second, first + second)


def _geometric(first: Floats, second: Floats) -> Floats:
    return np.sqrt(first * second)


def _geometric_2013(precision: Floats, recall: Floats, nmi: Floats) -> Floats:
    return _geometric(_harmonic(precision, recall), nmi)


PRECISION = Measure("precision", "precision", "answers", (Mean("correct", "attempted"),))
RECALL = Measure("recall", "recall", "answers", (Mean("correct", "total"),))
COVERAGE = Measure("coverage", "coverage", "answers", (Mean("attempted", "total"),))
OF_ANSWERS = (PRECISION, RECALL, COVERAGE)
HUBS = Measure("hubs", "clusters per word", "nothing", (Mean("hubs", "all words"),), minimised=True)

_V = _of_table("v_measure", "V-measure", clustering.v_measure, "table_of_2010")
_PAIRED_F = _of_table("paired_f", "paired F-score", clustering.paired_f, "table_of_2010")
_FUZZY_P = Mean("fuzzy_precision", "tagged words", partial(_fuzzy_b_cubed, 0))
_FUZZY_R = Mean("fuzzy_recall", "tagged words", partial(_fuzzy_b_cubed, 1))
_FUZZY_NMI = Mean("fuzzy_nmi", "tagged words", _fuzzy_nmi)
_graded = partial(Measure, needs="clusters", graded=True)
OF_CLUSTERS = (
    _of_table("fscore", "F-score", clustering.fscore),
    _of_table("purity", "purity", clustering.purity),
    replace(_of_table("entropy", "entropy", clustering.entropy), minimised=True),
    _V,
    _PAIRED_F,
    _of_table("b_cubed", "B-cubed", clustering.b_cubed),
    _of_table("ari", "adjusted Rand index", clustering.adjusted_rand),
    Measure("geometric_2010", "geometric mean (2010)", "clusters", (*_PAIRED_F.means, *_V.means), _geometric),
    _graded("fuzzy_precision", "Fuzzy B-cubed precision", means=(_FUZZY_P,)),
    _graded("fuzzy_recall", "Fuzzy B-cubed recall", means=(_FUZZY_R,)),
    _graded("fuzzy_b_cubed", "Fuzzy B-cubed", means=(_FUZZY_P, _FUZZY_R), combine=_harmonic),
    _graded("fuzzy_nmi", "Fuzzy NMI", means=(_FUZZY_NMI,)),
    _graded("geometric_2013", "geometric mean (2013)", means=(_FUZZY_P, _FUZZY_R, _FUZZY_NMI), combine=_geometric_2013),
)
SUPERVISED_RECALL = Measure(
    "supervised_recall", "supervised recall", "answers", (Mean("supervised_recall", "instances", _supervised_recall),)
)
MEASURES = {measure.name: measure for measure in (RECALL, PRECISION, COVERAGE, *OF_CLUSTERS, SUPERVISED_RECALL)}


def measure_named(name: str) -> Measure:
    if name not in MEASURES:
        raise WsdError(f"There is no measure named {name}. {alternatives(name, MEASURES)}")
    return MEASURES[name]


def stored_measure(name: str) -> Measure:
    """The measure that a run's tables call `name`, to pool its stored cells. A user's own cannot be computed anew."""
    if ":" in name:
        return Measure(name, name, "clusters", (Mean(name, "instances"),))
    return (MEASURES | {HUBS.name: HUBS}).get(name) or Measure.of_figure(name)
