"""A run's Parquet tables. docs/experiments.md describes their columns."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from sweep.engine.scores import Scores
from sweep.engine.selection import Entry
from sweep.spec.experiment import Experiment
from sweep.spec.objectives import cost, pareto_front
from sweep.store.predictions import mean_earned, prediction_columns, word_columns
from wsd_core.corpus.contexts import Word
from wsd_core.evaluation.measures import Measure
from wsd_core.evaluation.significance import interval
from wsd_core.files import replacing

NULLABLE = {bool: "boolean", int: "Int64", float: "float64", str: "str"}
ROW_GROUP = 1_000_000


def trials_table(experiment: Experiment, corpus: str, scores: Scores) -> pd.DataFrame:
    main, *second = experiment.objectives
    figures = scores.summary()
    table = pd.DataFrame(
        {
            "trial": np.arange(len(scores.settings)),
            **{name: scores.settings.column(name) for name in experiment.axes},
            "corpus": corpus,
            "score": figures[main.name],
            **figures,
        }
    )
    if second:
        table["pareto"] = pareto_front(*(cost(measure, figures[measure.name]) for measure in experiment.objectives))
    table["error"] = pd.array([*scores.errors, None], dtype="str").take(scores.error)
    return table


def write_words(path: Path, scores: Scores) -> None:
    """Word by word, as the whole table can be far larger than the scores that it spreads out."""
    n_trials = len(scores.settings)
    step = max(ROW_GROUP // n_trials, 1)

    def block(first: int) -> pa.Table:
        words = np.arange(len(scores.words), dtype=np.int32)[first : first + step]
        cells = {name: values[first : first + step].ravel() for name, values in scores.cells.items()}
        return pa.table(
            {
                "trial": np.tile(np.arange(n_trials), len(words)),
                "word": pa.DictionaryArray.from_arrays(words.repeat(n_trials), scores.words),
                "correct": cells.pop("correct"),
                "attempted": cells.pop("attempted"),
                "total": scores.totals[words].repeat(n_trials),
                **cells,
            }
        )

    table = block(0)
    options = {
        "use_dictionary": table.column_names[1:],
        "column_encoding": {"trial": "DELTA_BINARY_PACKED"},
        "write_statistics": ["trial", "word"],
        # So that `word` is read back as plain text, as in the other tables.
        "store_schema": False,
    }
    with replacing(path) as scratch, pq.ParquetWriter(scratch, table.schema, **options) as writer:
        for first in range(0, len(scores.words), step):
            writer.write_table(block(first) if first else table)


def selection_table(experiment: Experiment, entries: Sequence[Entry]) -> pd.DataFrame:
    objective = experiment.objectives[0]
    rows = []
    for entry in entries:
        tune = _figures(entry.tune)
        test = _figures(entry.test) if entry.test else dict.fromkeys(tune, np.nan)
        low, high = _interval(entry, objective, experiment.seed)
        errors = [message for scores in (entry.tune, entry.test) if scores for message in scores.messages() if message]
        rows.append(
            {
                "role": entry.role,
                "trial": entry.trial,
                **{name: entry.setting.get(name) for name in experiment.axes},
                "tune_score": tune[objective.name],
                "test_score": test[objective.name],
                "test_low": low,
                "test_high": high,
                **{f"tune_{name}": value for name, value in tune.items()},
                **{f"test_{name}": value for name, value in test.items() if name != "hubs"},
                "hubs": test["hubs"],
                "error": errors[0] if errors else None,
            }
        )
    kinds = {name: NULLABLE[type(experiment.system.parameters[name].default)] for name in experiment.axes}
    table = pd.DataFrame(rows).astype({"trial": "Int64", "error": "str", **kinds})
    on_test = cost(objective, table.test_score.where(table.role.isin(["tuned", "finalist"])).to_numpy())
    table["selected"] = (table.index == on_test.argmin()) & np.isfinite(on_test)
    return table


def _figures(scores: Scores) -> dict[str, float]:
    return {name: float(values[0]) for name, values in scores.summary().items()}


def _interval(entry: Entry, objective: Measure, seed: int) -> tuple[float, float]:
    """Resampling instances, or words for a measure that exists only per word."""
    if entry.test is None or entry.test.error[0] >= 0:
        return np.nan, np.nan
    if not objective.by_instance:
        return interval(objective, entry.test.cells, entry.test.totals, seed)
    tagged = np.hstack([verdicts[0].tagged for verdicts in entry.verdicts]) > 0
    correct, attempted = np.hstack([mean_earned(verdicts) for verdicts in entry.verdicts])[:, tagged]
    return interval(objective, {"correct": correct, "attempted": attempted}, np.ones(len(correct)), seed)


TEXT, TEXTS, NUMBER = pa.string(), pa.list_(pa.string()), pa.float64()
ENTRY = {"role": TEXT, "trial": pa.int64()}
TEST_WORDS = {"word": TEXT, "train": pa.int64(), "total": pa.int64(), "precision": NUMBER}
PREDICTIONS = {
    **{"id": TEXT, "word": TEXT, "answer": TEXTS, "weights": pa.list_(NUMBER), "gold": TEXTS},
    **{"correct": NUMBER, "attempted": NUMBER, "cluster": pa.int32()},
}


def test_tables(entries: Sequence[Entry], words: Sequence[Word]) -> dict[str, pa.Table]:
    """`test_words` and `predictions`. Without a test corpus they have their columns, and no rows."""
    tested = [(entry, entry.test) for entry in entries if entry.test and entry.test.error[0] < 0]
    return {
        "test_words": _stacked(
            [(entry, word_columns(scores, words)) for entry, scores in tested],
            TEST_WORDS | dict.fromkeys(entries[-1].tune.cells, NUMBER),
        ),
        "predictions": _stacked(
            [(entry, prediction_columns(entry.verdicts, words)) for entry, _ in tested], PREDICTIONS
        ),
    }


def _stacked(parts: Sequence[tuple[Entry, dict[str, Any]]], kinds: dict[str, pa.DataType]) -> pa.Table:
    schema = pa.schema(ENTRY | kinds)
    tables = [schema.empty_table()]
    for entry, columns in parts:
        n_rows = len(columns["word"])
        columns |= {"role": [entry.role] * n_rows, "trial": [entry.trial] * n_rows}
        tables.append(pa.table({name: columns.get(name, [None] * n_rows) for name in schema.names}, schema=schema))
    return pa.concat_tables(tables)


def write_table(path: Path, table: pa.Table | pd.DataFrame) -> None:
    with replacing(path) as scratch:
        pq.write_table(pa.table(table), scratch)
