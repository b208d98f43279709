"""Writing a finished run. run.json comes last: a folder without it is unfinished."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from sweep.engine.scores import Scores
from sweep.engine.selection import Entry
from sweep.store import tables
from sweep.store.columns import described_columns
from sweep.store.folder import INFO, RESULTS, STUDY
from sweep.store.record import Record
from sweep.store.study import write_study
from wsd_core.files import replacing

log = logging.getLogger(__name__)


def publish(folder: Path, record: Record, scores: Scores, entries: Sequence[Entry], computed: int) -> None:
    experiment = record.experiment
    trials = tables.trials_table(experiment, record.tune.name, scores)
    selection = tables.selection_table(experiment, entries)
    seeds = tables.seeds_table(experiment, record.tune.name, scores, entries)

    tables.write_words(folder / "words.parquet", scores, experiment.race)
    for name, table in {"trials": trials, "selection": selection, "seeds": seeds, **tables.on_test(entries)}.items():
        with replacing(folder / f"{name}.parquet") as scratch:
            pq.write_table(pa.table(table), scratch)
    write_study(folder / STUDY, record, trials, selection)

    # A trial can fail on the tuning corpus or on a test corpus, and the default need not be a trial.
    failed = pd.concat([table.loc[table.error.notna(), ["trial", "error"]] for table in (trials, selection)])
    if n_failed := len(failed.drop_duplicates("trial")):
        trial, error = failed.iloc[0]
        setting = experiment.default if pd.isna(trial) else scores.settings.setting(trial)
        named = " ".join(f"{name}={value}" for name, value in setting.items())
        count = f"{n_failed:,} settings" if n_failed > 1 else "1 setting"
        log.warning("%s failed; see the columns error and traceback. The first is %s, on %s", count, named, error)
    first_seed = {"seed": experiment.rules.seeds[0]} if experiment.rules.seeds else {}
    record.lap("writing")
    info = record.info(
        **described_columns(experiment),
        failed=n_failed,
        dropped=int(scores.dropped.sum()) if experiment.race else 0,
        computed=computed,
        tuned=next(((entry.setting or {}) | first_seed for entry in entries if entry.role == "tuned"), None),
        sizes={name: (folder / name).stat().st_size for name in RESULTS},
    )
    with replacing(folder / INFO) as scratch:
        scratch.write_text(json.dumps(info, indent=2, default=str) + "\n", encoding="ascii")
