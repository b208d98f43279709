"""Which of several systems is better on the same instances, and how surely."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sweep.reports.contenders import TRIVIAL, Contender, Located, Source, line_up, locate
from sweep.reports.table import Table
from sweep.spec.systems import load_function
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation.gold import Gold
from wsd_core.evaluation.measures import RECALL, Measure, measure_named, stored_measure
from wsd_core.evaluation.scorecard import Tally
from wsd_core.evaluation.semeval import tally_clusters
from wsd_core.evaluation.senseval import Credit, credit_at, tally_answers
from wsd_core.evaluation.significance import RESAMPLES, holm, interval, paired_test

UNITS = ("instance", "word")
_SYSTEMS = {"system": "str", "tried": "Int64", "score": "float", "low": "float", "high": "float"}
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
    baselines: pd.DataFrame
    """For a clustering measure, rows as in `systems` for the trivial systems that are not among them."""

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
            "baselines": self.baselines.to_dict("records"),
            "pairs": self.pairs.to_dict("records"),
        }

    __repr__ = text

    def _tables(self) -> list[Table]:
        systems = pd.concat([self.systems, self.baselines])
        systems = systems.rename(columns={"tried": "settings tried", "score": self.measure})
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
    measure: str | Callable[..., float] | None = None,
    corpus: str | None = None,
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
            `RUN:default` for its baselines. `one-cluster` and `random` name the trivial clusterings.
        key: The gold senses. By default, those of the first run.
        measure: A measure's name, or your own `function(gold, clusters)` for one word. By default, recall or, on a
            corpus without training tags, the first run's own measure.
        corpus: Which test corpus to compare on, if the runs have several.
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
    if isinstance(sources, str | Path) or len(sources) < 2:
        raise WsdError("Name at least two runs or answer files. A run's baselines are RUN:mfs and RUN:default.")
    located = locate(sources, corpus)
    chosen = _measure(measure, located)
    by = by or ("instance" if chosen.by_instance else "word")
    if by not in UNITS:
        raise WsdError(f"Cannot compare by {by}. {alternatives(by, UNITS)}")
    if not chosen.by_instance and (by, grain) != ("word", "fine"):
        raise WsdError(f"{chosen.name} exists only per word, at the fine grain. Leave out --by and --grain.")
    if resamples < 100:
        raise WsdError(f"{resamples} resamples are too few for a 95% interval. Use at least 100.")
    gold, contenders = line_up(located, chosen, key, encoding)
    credit = credit_at(grain, sensemap, gold, encoding)
    if by == "word" and len(gold.rows_by_word) < 2:
        raise WsdError("These instances are all of one word, so words cannot be resampled. Use `wsd score` on each.")

    def scored(some: Sequence[Contender]) -> tuple[list[Tally], pd.DataFrame]:
        tallies = [_tally(one, gold, credit, chosen, by) for one in some]
        rows = [
            (one.name, one.tried, float(chosen.pooled(*tally)), *interval(chosen, *tally, seed, resamples))
            for one, tally in zip(some, tallies, strict=True)
        ]
        return tallies, pd.DataFrame(rows, columns=list(_SYSTEMS)).astype(_SYSTEMS)

    tallies, systems = scored(contenders)
    pairs = pd.DataFrame(
        [
            (first.name, second.name, *paired_test(chosen, ours.cells, *theirs, seed, resamples))
            for (first, ours), (second, theirs) in combinations(zip(contenders, tallies, strict=True), 2)
        ],
        columns=["first", "second", *DIFFERENCE],
    )
    pairs["p_holm"] = holm(pairs["p"].to_numpy())
    named = {one.name.rpartition(":")[2] for one in contenders}
    _, baselines = scored(
        [Contender.trivial(name, gold) for name in TRIVIAL if _of_clusters(chosen) and name not in named]
    )
    return Comparison(systems, pairs, chosen.name, by, len(gold.lines), len(gold.rows_by_word), resamples, baselines)


def _measure(given: str | Callable[..., float] | None, sources: Sequence[Located]) -> Measure:
    if callable(given):
        return Measure.of_function(f"{given.__module__}:{getattr(given, '__name__', 'measure')}", given)
    first = next((one.test for one in sources if one.test), None)
    name = given or (first["measure"] if first and not first["train"] else RECALL.name)
    if ":" not in name:
        return measure_named(name)
    try:
        return Measure.of_function(name, load_function(name, None, "measure"))
    except WsdError:
        # Runs that had it as their objective can be compared where its module is not at hand.
        if all(one.test and one.test["measure"] == name for one in sources):
            return stored_measure(name)
        raise


def _of_clusters(measure: Measure) -> bool:
    """Whether it can be computed from the test instances' clusters alone."""
    return measure.needs == "clusters" and all(mean.compute for mean in measure.means)


def _tally(contender: Contender, gold: Gold, credit: Credit, measure: Measure, by: str) -> Tally:
    if measure.by_instance:
        tally = tally_answers(contender.answers[0], [line.labels for line in gold.lines], credit)
        if not contender.is_run and not tally.cells["correct"].any() and gold.knows_no_label(contender.answers[0]):
            raise WsdError(
                f"None of the labels in {contender.name} is a gold sense. "
                "If they are clusters, use a clustering measure, such as --measure b_cubed."
            )
        return tally if by == "instance" else tally.grouped(gold.rows_by_word.values())
    if contender.stored:
        return contender.stored
    if not _of_clusters(measure):
        raise WsdError(
            f"{contender.name} holds no {measure.name} for these instances, and its answers do not give it. "
            "Compare runs that had it as their objective, on one test corpus."
        )
    if measure.graded and contender.is_run:
        raise WsdError(
            f"{contender.name} holds no {measure.name} for these instances, and keeps only their heaviest clusters. "
            "Write them all with `wsd evaluate CORPUS --from-run RUN --clusters FILE`, and compare that file."
        )
    by_seed = [tally_clusters(answers, gold, [measure]) for answers in contender.answers]
    cells = {name: np.mean([tally.cells[name] for tally in by_seed], axis=0) for name in measure.columns}
    return Tally(cells, by_seed[0].totals)
