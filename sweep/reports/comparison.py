"""Which of several systems is better on the same instances, and how surely."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import pandas as pd

from sweep.reports.contenders import Contender, Source, line_up
from sweep.reports.table import Table
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation.gold import Gold
from wsd_core.evaluation.measures import Measure, measure_named
from wsd_core.evaluation.scorecard import Tally
from wsd_core.evaluation.semeval import tally_clusters
from wsd_core.evaluation.senseval import Credit, credit_at, tally_answers
from wsd_core.evaluation.significance import RESAMPLES, holm, interval, paired_test

UNITS = ("instance", "word")
DIFFERENCE = ("difference", "low", "high", "p")
"""The columns that hold the result of `paired_test`."""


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
    """Test whether systems differ, pair by pair, with a paired bootstrap.

    Args:
        sources: At least two runs or answer files. A run stands for its tuned setting, and `RUN:mfs` and
            `RUN:default` for its baselines.
        key: The gold senses. By default, those of the first run.
        measure: The name of the measure to compare by.
        by: What to resample. `instance`, the default if the measure allows it, asks whether a difference would
            hold on other text with these words. `word` asks whether it would hold on other words.
        grain: How close to a gold sense an answer must be: `fine`, `coarse` or `mixed`.
        sensemap: The sense hierarchy, which the coarse and mixed grains need.
        resamples: How many times to resample.
        seed: The seed of the resampling.
        encoding: The encoding of the key and the answer files, if it is not UTF-8.

    Returns:
        Each system's score with its interval, and each pair's difference with its interval and p-value.

    Example:
        >>> import wsd
        >>> run = wsd.sweep({"grid": {"p1": [1, 2]}}, tune="sample-tune", test="sample-test", out="run", workers=0)
        >>> compare([run, "run:mfs"]).pairs[["first", "second"]].values.tolist()
        [['run', 'run:mfs']]
    """
    chosen = measure_named(measure)
    by = by or ("instance" if chosen.by_instance else "word")
    if isinstance(sources, str | Path) or len(sources) < 2:
        raise WsdError("Name at least two runs or answer files. A run's baselines are RUN:mfs and RUN:default.")
    if by not in UNITS:
        raise WsdError(f"Cannot compare by {by}. {alternatives(by, UNITS)}")
    if chosen.needs == "answers" and not chosen.by_instance:
        raise WsdError(f"Cannot compare by {measure}, as answers do not hold the clusters of training instances.")
    if not chosen.by_instance and (by, grain) != ("word", "fine"):
        raise WsdError(f"{measure} exists only per word, at the fine grain. Leave out --by and --grain.")
    if resamples < 100:
        raise WsdError(f"{resamples} resamples are too few for a 95% interval. Use at least 100.")

    gold, contenders = line_up(sources, key, encoding, clusters=chosen.needs == "clusters")
    credit = credit_at(grain, sensemap, gold, encoding)
    if by == "word" and len(gold.rows_by_word) < 2:
        raise WsdError("These instances are all of one word, so words cannot be resampled.")
    tallies = [_tally(contender, gold, credit, chosen, by) for contender in contenders]
    systems = pd.DataFrame(
        [
            (name, tried, float(chosen.pooled(*tally)), *interval(chosen, *tally, seed, resamples))
            for (name, tried, _), tally in zip(contenders, tallies, strict=True)
        ],
        columns=["system", "tried", "score", "low", "high"],
    ).astype({"tried": "Int64"})
    pairs = pd.DataFrame(
        [
            (first.name, second.name, *paired_test(chosen, ours.cells, *theirs, seed, resamples))
            for (first, ours), (second, theirs) in combinations(zip(contenders, tallies, strict=True), 2)
        ],
        columns=["first", "second", *DIFFERENCE],
    )
    pairs["p_holm"] = holm(pairs["p"].to_numpy())
    return Comparison(systems, pairs, measure, by, len(gold.lines), len(gold.rows_by_word), resamples)


def _tally(contender: Contender, gold: Gold, credit: Credit, measure: Measure, by: str) -> Tally:
    if measure.needs == "clusters":
        return tally_clusters(contender.answers, gold, [measure])
    tally = tally_answers(contender.answers, [line.labels for line in gold.lines], credit)
    return tally if by == "instance" else tally.grouped(gold.rows_by_word.values())
