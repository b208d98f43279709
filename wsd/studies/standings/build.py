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
from sweep.run import sweep
from wsd.studies.standings.entrants import ENTRANTS, NO_TAGS, TRACKS, Entrant, Track
from wsd.studies.standings.rows import run_figures
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.model import Corpus
from wsd_core.errors import WsdError, alternatives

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
    """A row per track and system, tuned on S2LS, and a row per published figure.

    `only` names the systems to run. `tune` and `test` replace the tracks by one on those corpora. Each run
    has its folder under `out`. A system that cannot run has the `status` "not run", and a `note` saying why.

    >>> leaderboard(["mfs", "louvain"], tune="sample-tune", test="sample-test", workers=0)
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
