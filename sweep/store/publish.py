"""Writing a finished run. run.json comes last: a folder without it is unfinished."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from sweep.engine.scores import Scores
from sweep.engine.selection import Entry
from sweep.store import tables
from sweep.store.folder import INFO, STUDY
from sweep.store.record import Record
from sweep.store.study import write_study
from wsd_core.files import replacing

log = logging.getLogger(__name__)


def publish(folder: Path, record: Record, scores: Scores, entries: Sequence[Entry], computed: int) -> None:
    experiment = record.experiment
    trials = tables.trials_table(experiment, record.tune.name, scores)
    selection = tables.selection_table(experiment, entries)
    on_test = tables.test_tables(entries, record.test.words if record.test else [])

    (folder / INFO).unlink(missing_ok=True)
    tables.write_words(folder / "words.parquet", scores)
    for name, table in {"trials": trials, "selection": selection, **on_test}.items():
        tables.write_table(folder / f"{name}.parquet", table)
    write_study(folder / STUDY, experiment, trials, selection, record.signature(len(trials)))

    # A trial can fail on the tuning corpus or on the test corpus, and the default need not be a trial.
    errors = pd.concat([trials, selection]).dropna(subset="error").drop_duplicates("trial").error
    if len(errors):
        log.warning("%s settings failed; see the column error. The first: %s", f"{len(errors):,}", errors.iloc[0])
    first_seed = {"seed": experiment.seeds[0]} if experiment.seeds else {}
    tuned = next((entry.setting | first_seed for entry in entries if entry.role == "tuned"), None)
    record.lap("writing")
    info = record.info(len(trials), failed=len(errors), computed=computed, tuned=tuned)
    with replacing(folder / INFO) as scratch:
        scratch.write_text(json.dumps(info, indent=2, default=str) + "\n", encoding="ascii")
