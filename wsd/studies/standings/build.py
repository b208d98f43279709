"""Running, or reusing, every entrant's experiment, and reading its row from the run."""

import logging
import tomllib
from collections.abc import Callable, Collection, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from sweep.engine.tasks import Executor
from sweep.executors import open_executor
from sweep.run import sweep
from sweep.store.folder import Run
from wsd.studies.standings.benchmarks import BENCHMARKS, NO_TAGS, Benchmark, Entrant
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.model import Corpus
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation.measures import MEASURES, Measure, measure_named
from wsd_core.evaluation.scorecard import Tally
from wsd_core.evaluation.significance import paired_test

log = logging.getLogger(__name__)

PARTS = ("paired_f", "v_measure", "fuzzy_b_cubed", "fuzzy_nmi")
"""Shown beside a score that is made of them."""
GAIN = ("gain", "gain_low", "gain_high")
COLUMNS = {
    **dict.fromkeys(("track", "measure", "system", "status", "sees"), "str"),
    "pretrained": "boolean",
    **dict.fromkeys(("tune_score", "score", "sd", "low", "high", *GAIN, *PARTS, "senses", "seconds"), "float"),
    **dict.fromkeys(("note", "signature"), "str"),
}


def leaderboard(
    only: Collection[str] = (),
    *,
    benchmarks: Collection[str] = (),
    tune: str | Path | None = None,
    test: str | Path | None = None,
    measure: str | None = None,
    out: str | Path = "results",
    workers: int | None = None,
    fresh: bool = False,
) -> pd.DataFrame:
    """Run the systems on the benchmarks, beside the trivial baselines and the published figures.

    Args:
        only: The systems to run, besides the trivial baselines. By default, all.
        benchmarks: The benchmarks to run, by their test corpora, such as `semeval2010` or `s3ls:n`. By default, all.
        tune: A corpus to tune on. With `test`, it replaces the benchmarks.
        test: A corpus to test on.
        measure: What to score `test` by. By default, its official measure, or else recall, or the adjusted Rand
            index if it has no training tags.
        out: Where each run has its folder. Runs that are already there are reused.
        workers: How many processes to use. By default, one for each CPU; 0 runs in this process.
        fresh: Archive stored runs, and compute them again.

    Returns:
        A row per benchmark (`track`) and system. Its `status` is `run`, `published`, `failed` or `not run`, and its
        `note` has the citation or the reason.

    Example:
        >>> board = leaderboard(["senses"], tune="sample-tune", test="sample-test", measure="ari", workers=0)
        >>> board.system.tolist()
        ['one-cluster', 'random', 'senses']
    """
    load = cache(load_corpus)
    if tune is None and test is None and measure is None:
        wanted = _chosen(benchmarks, [str(one.test) for one in BENCHMARKS], "benchmark")
        tracks = [one for one in BENCHMARKS if one.test in wanted]
    elif tune is None or test is None or benchmarks:
        raise WsdError("A leaderboard on other corpora needs both --tune and --test, and takes no --benchmark.")
    else:
        # A missing benchmark is a row of the table, but the user's own missing corpus is a mistake.
        load(tune)
        tracks = [Benchmark.own(tune, test, load(test), measure_named(measure) if measure else None)]
    systems = _chosen(only, (entrant.name for track in tracks for entrant in track.entrants), "system")
    published = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))["figure"]
    rows = []
    with open_executor(workers) as executor:
        for track in (track for track in tracks if any(entrant.name in systems for entrant in track.entrants)):
            entrants = [entrant for entrant in track.entrants if entrant.name in systems or entrant.is_trivial]
            runs = [_run(entrant, track, load, Path(out), executor, fresh) for entrant in entrants]
            cited = [figure | {"status": "published"} for figure in published if figure["track"] == track.title]
            own = [*_rows(entrants, runs, track.measure), *cited]
            rows += [row | {"track": track.title, "measure": track.measure.name} for row in own]
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


def _chosen(given: Collection[str], choices: Iterable[str], kind: str) -> Collection[str]:
    known, names = list(dict.fromkeys(choices)), [given] if isinstance(given, str) else given
    for name in names:
        if name not in known:
            raise WsdError(f"This leaderboard has no {kind} named {name}. {alternatives(name, known)}")
    return names or known


def _run(
    entrant: Entrant, track: Benchmark, load: Callable[[Any], Corpus], out: Path, executor: Executor, fresh: bool
) -> Run | WsdError:
    try:
        return sweep(
            entrant.experiment,
            tune=load(track.tune),
            test=load(track.test),
            objective=track.measure.name,
            out=out / f"{entrant.name}{track.suffix}",
            fresh=fresh,
            executor=executor,
        )
    except WsdError as error:
        log.warning("%s was not run on %s: %s", entrant.name, track.title, error)
        return error


def _rows(entrants: list[Entrant], runs: list[Run | WsdError], measure: Measure) -> list[dict[str, Any]]:
    """The trivial entrants come first, so that each of the others can be tested against the best of them."""
    parts = [MEASURES[name] for name in PARTS if set(MEASURES[name].columns) < set(measure.columns)]
    rows, trivial = [], list[Tally]()
    for entrant, run in zip(entrants, runs, strict=True):
        row: dict[str, Any] = {"system": entrant.name, "sees": entrant.sees, "pretrained": entrant.pretrained}
        if isinstance(run, WsdError):
            row |= {"status": "not run", "note": str(run)}
        elif len(errors := pd.concat([run.trials["error"], run.selection["error"]]).dropna()):
            row |= {"status": "failed", "note": errors.iloc[0]}
        else:
            words = run.read("test_words", filters=[("role", "==", "tuned")])
            tally = Tally({name: words[name].to_numpy() for name in measure.columns}, words["total"].to_numpy())
            row |= _selected(run, entrant.sees) | tally.figures(parts)
            # A word in which a system finds no cluster shows one sense.
            row["senses"] = words["hubs"].clip(lower=1).mean()
            if entrant.is_trivial:
                trivial.append(tally)
            elif trivial and measure.needs == "clusters":
                best = (min if measure.minimised else max)(trivial, key=lambda one: float(measure.pooled(*one)))
                row |= dict(zip(GAIN, paired_test(measure, tally.cells, *best), strict=False))
        rows.append(row)
    return rows


def _selected(run: Run, sees: str) -> dict[str, Any]:
    tuned = run.selection.set_index("role").loc["tuned"]
    return {
        "status": "run",
        "tune_score": None if sees == NO_TAGS else tuned["tune_score"],
        "score": tuned["test_score"],
        "sd": tuned.get("test_sd"),
        "low": tuned["test_low"],
        "high": tuned["test_high"],
        "seconds": run.info["timings"]["total"],
        "signature": run.info["signature"],
    }
