"""Running, or reusing, every system's experiment."""

import logging
import tomllib
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from sweep.engine.tasks import Executor
from sweep.executors import open_executor
from sweep.reports.contenders import line_up
from sweep.run import sweep
from sweep.store.folder import Run
from wsd.studies.standings.entrants import ENTRANTS, NO_TAGS, TRACKS, Entrant, Track
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.model import Corpus
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation.measures import MEASURES
from wsd_core.evaluation.semeval import tally_clusters
from wsd_core.evaluation.significance import interval

log = logging.getLogger(__name__)

CLUSTER_OBJECTIVE = "ari"
"""Paired F-score is best with one cluster, and V-measure with very many. This one favours neither."""

COLUMNS = {
    **dict.fromkeys(("track", "system", "status", "sees"), "str"),
    "pretrained": "boolean",
    **dict.fromkeys(("tune_score", "score", "low", "high", "paired_f", "v_measure"), "float"),
    **dict.fromkeys(("senses", "seconds"), "float"),
    **dict.fromkeys(("note", "signature"), "str"),
}


def leaderboard(
    only: Collection[str] = (),
    *,
    tune: str | Path | None = None,
    test: str | Path | None = None,
    out: str | Path = "results",
    workers: int | None = None,
    fresh: bool = False,
) -> pd.DataFrame:
    """Run every system on every benchmark, beside the published figures.

    Args:
        only: The systems to run. By default, all.
        tune: A corpus to tune on. With `test`, it replaces the benchmarks.
        test: A corpus to test on.
        out: Where each run has its folder. Runs that are already there are reused.
        workers: How many processes to use. By default, one for each CPU; 0 runs in this process.
        fresh: Archive stored runs, and compute them again.

    Returns:
        A row per benchmark and system. One that cannot run has the `status` "not run", and a `note` saying why.

    Example:
        >>> leaderboard(["mfs"], tune="sample-tune", test="sample-test", workers=0).status.tolist()
        ['run']
    """
    entrants, tracks = _entrants(only), _tracks(tune, test)
    load = cache(load_corpus)
    if tune is not None:
        # A missing benchmark is a row of the table, but the user's own missing corpus is a mistake.
        load(tune), load(test)
    published = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))["figure"]
    rows = []
    with open_executor(workers) as executor:
        for track in tracks:
            rows += [
                _row(entrant, track, load, Path(out), executor, fresh) for entrant in entrants if entrant.enters(track)
            ]
            rows += [figure | {"status": "published"} for figure in published if figure["track"] == track.name]
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


def _entrants(only: Collection[str]) -> list[Entrant]:
    known = [entrant.name for entrant in ENTRANTS]
    chosen = [only] if isinstance(only, str) else only
    for name in chosen:
        if name not in known:
            raise WsdError(f"The leaderboard has no system named {name}. {alternatives(name, known)}")
    return [entrant for entrant in ENTRANTS if entrant.name in chosen or not chosen]


def _tracks(tune: str | Path | None, test: str | Path | None) -> tuple[Track, ...]:
    if tune is None and test is None:
        return TRACKS
    if tune is None or test is None:
        raise WsdError("A leaderboard on other corpora needs both: give --tune and --test.")
    return (Track(str(test), tune, test, "-other"),)


def _row(
    entrant: Entrant, track: Track, load: Callable[[Any], Corpus], out: Path, executor: Executor, fresh: bool
) -> dict[str, Any]:
    row = {
        "track": track.name,
        "system": entrant.name,
        "sees": NO_TAGS if track.by_clusters else entrant.sees,
        "pretrained": entrant.pretrained,
    }
    try:
        run = sweep(
            entrant.experiment_on(track),
            tune=load(track.tune),
            test=load(track.test),
            objective=CLUSTER_OBJECTIVE if track.by_clusters else None,
            out=out / f"{entrant.name}{track.suffix}",
            fresh=fresh,
            executor=executor,
        )
    except WsdError as error:
        log.warning("%s was not run on %s: %s", entrant.name, track.name, error)
        return row | {"status": "not run", "note": str(error)}
    return row | run_figures(run, track.by_clusters)


def run_figures(run: Run, by_clusters: bool) -> dict[str, Any]:
    if run.info["failed"]:
        errors = pd.concat([run.trials.error, run.selection.error]).dropna()
        return {"status": "failed", "note": errors.iloc[0]}
    tuned = run.selection.set_index("role").loc["tuned"]
    figures = {
        "status": "run",
        "tune_score": tuned.tune_score,
        "score": tuned.test_score,
        "low": tuned.test_low,
        "high": tuned.test_high,
        "senses": tuned.hubs,
        "seconds": run.info["timings"]["total"],
        "signature": run.info["signature"],
    }
    if by_clusters:
        gold, (ours,) = line_up([run], None, None, clusters=True)
        measure = MEASURES["geometric_2010"]
        tally = tally_clusters(ours.answers, gold, [measure])
        figures |= tally.figures(MEASURES[name] for name in measure.columns) | {"score": measure.pooled(*tally).item()}
        figures["low"], figures["high"] = interval(measure, *tally)
    return figures
