"""Which of several systems is better on the same instances, and how surely."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sweep.reports.contenders import Contender, Source, line_up
from sweep.reports.table import Table
from wsd_core.arrays import Floats
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation.clustering import CLUSTER_MEASURES
from wsd_core.evaluation.gold import Gold
from wsd_core.evaluation.semeval import measure_word
from wsd_core.evaluation.sensemap import Credit, credit_at
from wsd_core.evaluation.senseval import earned_by_lines
from wsd_core.evaluation.significance import (
    RESAMPLES,
    bootstrap_interval,
    holm,
    paired_bootstrap,
    ratio_of_sums,
)

MEASURES = ("recall", "precision", *CLUSTER_MEASURES)
UNITS = ("instance", "word")
DIFFERENCE = ("difference", "low", "high", "p")
"""The columns that hold the result of `paired_bootstrap`."""


def difference_table(frame: pd.DataFrame, scores: Sequence[str] = ()) -> Table:
    formats = dict.fromkeys(DIFFERENCE[:3], "+z.1f") | {"p": ".4f", "p_holm": ".4f"}
    return Table(frame, [*scores, *DIFFERENCE[:3]], formats)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    systems: pd.DataFrame
    """A row per system: `tried` settings, its `score`, and the `low` and `high` ends of a 95% interval."""
    pairs: pd.DataFrame
    """A row per pair: `first` less `second`, with its interval, `p`, and `p_holm` corrected for all pairs."""
    measure: str
    by: str
    instances: int
    words: int
    resamples: int

    def text(self) -> str:
        return "\n\n".join([*(table.text() for table in self._tables()), self._legend()])

    def markdown(self) -> str:
        return "\n\n".join([*(table.markdown() for table in self._tables()), self._legend()])

    def latex(self) -> str:
        comment = "\n".join(f"% {line}" for line in self._legend().splitlines())
        return "\n\n".join([*(table.latex() for table in self._tables()), comment])

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "systems": self.systems.to_dict("records"),
            "pairs": self.pairs.to_dict("records"),
        }

    __repr__ = text

    def _tables(self) -> list[Table]:
        systems = self.systems.rename(columns={"tried": "settings tried", "score": self.measure})
        return [
            Table(systems, [self.measure, "low", "high"], {"settings tried": ",d"}),
            difference_table(self.pairs),
        ]

    def _legend(self) -> str:
        return (
            f"Scores are in %, on {self.instances:,} instances of {self.words:,} words.\n"
            f"low and high bound a 95% interval, from {self.resamples:,} paired resamples by {self.by}.\n"
            "p_holm is p corrected for testing every pair."
        )


def compare(
    sources: Sequence[Source],
    *,
    key: str | Path | None = None,
    measure: str = "recall",
    by: str | None = None,
    grain: str = "fine",
    sensemap: str | Path | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
    encoding: str | None = None,
) -> Comparison:
    """Test every pair of runs (their tuned settings) and answer files by the paired bootstrap.

    `RUN:mfs` and `RUN:default` name a run's baselines. Answer files need a `key`, or a run to take the gold
    senses from. `by` is what gets resampled: `instance` (the default, if the measure allows) or `word`.

    >>> compare(["results/p1800", "results/p1800:mfs"]).pairs
    """
    of_clusters = measure in CLUSTER_MEASURES
    by = by or ("word" if of_clusters else "instance")
    if isinstance(sources, str | Path) or len(sources) < 2:
        raise WsdError("Name at least two runs or answer files. A run's baselines are RUN:mfs and RUN:default.")
    for given, known in ((measure, MEASURES), (by, UNITS)):
        if given not in known:
            raise WsdError(f"Cannot compare by {given}. {alternatives(given, known)}")
    if of_clusters and (by, grain) != ("word", "fine"):
        raise WsdError(f"{measure} exists only per word, at the fine grain. Leave out --by and --grain.")
    if resamples < 100:
        raise WsdError(f"{resamples} resamples are too few for a 95% interval. Use at least 100.")

    gold, contenders = line_up(sources, key, encoding, clusters=of_clusters)
    credit = credit_at(grain, sensemap, gold, encoding)
    if by == "word" and len(gold.rows_by_word) < 2:
        raise WsdError("These instances are all of one word, so words cannot be resampled.")
    items = [_items(contender, gold, credit, measure, by) for contender in contenders]
    systems = pd.DataFrame(
        [
            (name, tried, ratio_of_sums(*item), *bootstrap_interval(*item, seed, resamples))
            for (name, tried, _), item in zip(contenders, items, strict=True)
        ],
        columns=["system", "tried", "score", "low", "high"],
    ).astype({"tried": "Int64"})
    pairs = pd.DataFrame(
        [
            (contenders[a].name, contenders[b].name, *paired_bootstrap(items[a], items[b], seed, resamples))
            for a, b in combinations(range(len(items)), 2)
        ],
        columns=["first", "second", *DIFFERENCE],
    )
    pairs["p_holm"] = holm(pairs["p"].to_numpy())
    return Comparison(systems, pairs, measure, by, len(gold.lines), len(gold.rows_by_word), resamples)


def _items(contender: Contender, gold: Gold, credit: Credit, measure: str, by: str) -> tuple[Floats, Floats]:
    """The measure's numerator and denominator for each instance or word."""
    tags, words = [line.labels for line in gold.lines], gold.rows_by_word.values()
    if measure in CLUSTER_MEASURES:
        sizes = np.array([len(rows) for rows in words], dtype=float)
        scores = [
            measure_word([contender.answers[row] for row in rows], [tags[row] for row in rows])[measure]
            for rows in words
        ]
        return np.array(scores) * sizes, sizes
    correct, attempted = earned_by_lines(contender.answers, tags, credit)
    out_of = attempted if measure == "precision" else np.ones(len(tags))
    if by == "instance":
        return correct, out_of
    return np.array([correct[rows].sum() for rows in words]), np.array([out_of[rows].sum() for rows in words])
