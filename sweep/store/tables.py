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
from sweep.spec.experiment import Experiment, Rules
from sweep.spec.objectives import cost, pareto_front
from sweep.spec.settings import Settings
from sweep.store.columns import column_values
from sweep.store.predictions import mean_earned, prediction_columns, word_columns
from wsd_core.evaluation.measures import Measure, stored_measure
from wsd_core.evaluation.significance import interval
from wsd_core.files import replacing

ROW_GROUP = 1_000_000


def trials_table(experiment: Experiment, corpus: str, scores: Scores) -> pd.DataFrame:
    main, *second = experiment.objectives
    figures = scores.summary()
    columns = {"trial": np.arange(len(scores.settings)), **column_values(experiment, scores.settings)}
    columns |= {"corpus": corpus, "score": figures[main.name]}
    if experiment.rules.seeds:
        columns["sd"] = scores.spread(main.name)
    columns |= figures
    if second:
        columns["pareto"] = pareto_front(*(cost(measure, figures[measure.name]) for measure in experiment.objectives))
    if experiment.race:
        columns |= {"words": scores.n_words, "dropped": scores.dropped}
    for name, part in (("error", 0), ("traceback", 1)):
        columns[name] = pd.array([*(failure[part] for failure in scores.failures), None], dtype="str").take(
            scores.error
        )
    return pd.DataFrame(columns)


def seeds_table(experiment: Experiment, corpus: str, scores: Scores, entries: Sequence[Entry]) -> pd.DataFrame:
    """Without `seeds` it has its columns, and no rows."""
    main, seeds = experiment.objectives[0], experiment.rules.seeds

    def block(phase: str, corpus: str, role: str | None, trials: Any, found: Scores, measure: Measure) -> pd.DataFrame:
        figures = {name: found.pooled_by_seed(name).ravel() for name in found.measures}
        columns = {"phase": phase, "corpus": corpus, "role": role, "trial": np.repeat(trials, len(seeds))}
        columns |= {"seed": np.tile(np.array(seeds, dtype=int), len(trials)), "score": figures[measure.name], **figures}
        marked = {"dropped": found.dropped.repeat(len(seeds))} if experiment.race else {}
        return pd.DataFrame(columns | marked).astype({"role": "str", "trial": "Int64"})

    trials = np.arange(len(scores.settings) if seeds else 0)
    blocks = [block("tune", corpus, None, trials, scores if seeds else scores.take(trials), main)]
    blocks += [
        block("test", entry.corpus.name, entry.role, [entry.trial], entry.test, entry.corpus.measure_for(main))
        for entry in entries
        if seeds and entry.setting is not None and entry.corpus and entry.test
    ]
    return pd.concat(blocks, ignore_index=True)


def write_words(path: Path, scores: Scores, is_raced: bool) -> None:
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
                **({"dropped": np.tile(scores.dropped, len(words))} if is_raced else {}),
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
    main = experiment.objectives[0]
    settings = Settings.of([experiment.default if entry.setting is None else entry.setting for entry in entries])
    parameters = pd.DataFrame(column_values(experiment, settings, nullable=True), index=range(len(entries)))
    parameters = parameters.iloc[[entry.setting is not None for entry in entries]]
    results = pd.DataFrame([_results(entry, main, experiment.rules) for entry in entries])
    # Measures that only some rows have would otherwise come last.
    last = ["hubs", "error", "traceback"]
    table = pd.concat(
        [results[["role", "trial"]], parameters, results.drop(columns=["role", "trial", *last]), results[last]], axis=1
    )
    table = table.astype({"trial": "Int64"} | dict.fromkeys(("corpus", "error", "traceback"), "str"))
    table["selected"] = False
    finalists = table[table.role.isin(["tuned", "finalist"])].dropna(subset="test_score")
    for (_, measure), rows in finalists.groupby(["corpus", "measure"]):
        best = cost(stored_measure(str(measure)), rows.test_score.to_numpy()).argmin()
        table.loc[rows.index[int(best)], "selected"] = True
    return table


def _results(entry: Entry, objective: Measure, rules: Rules) -> dict[str, Any]:
    tune = _figures(entry.tune)
    test = _figures(entry.test) if entry.test else dict.fromkeys(tune, np.nan)
    measure = entry.corpus.measure_for(objective) if entry.corpus else objective
    low, high = _interval(entry, measure, rules.seed)
    spreads = {
        "tune_sd": entry.tune.spread(objective.name)[0],
        "test_sd": entry.test.spread(measure.name)[0] if entry.test else np.nan,
    }
    error, traceback = entry.tune.failure(0) or (entry.test and entry.test.failure(0)) or (None, None)
    return {
        "role": entry.role,
        "trial": entry.trial,
        "corpus": entry.corpus and entry.corpus.name,
        "measure": measure.name,
        "tune_score": tune[objective.name],
        "test_score": test[measure.name],
        "test_low": low,
        "test_high": high,
        **(spreads if rules.seeds else {}),
        **{f"tune_{name}": value for name, value in tune.items()},
        **{f"test_{name}": value for name, value in test.items() if name != "hubs"},
        "hubs": test["hubs"],
        "error": error,
        "traceback": traceback,
    }


def _figures(scores: Scores) -> dict[str, float]:
    return {name: float(values[0]) for name, values in scores.summary().items()}


def _interval(entry: Entry, measure: Measure, seed: int) -> tuple[float, float]:
    """Resampling instances, or words for a measure that exists only per word."""
    if entry.test is None or entry.test.error[0] >= 0:
        return np.nan, np.nan
    if not measure.by_instance:
        return interval(measure, entry.test.cells, entry.test.totals, seed)
    tagged = np.hstack([verdicts[0].tagged for verdicts in entry.verdicts]) > 0
    correct, attempted = np.hstack([mean_earned(verdicts) for verdicts in entry.verdicts])[:, tagged]
    return interval(measure, {"correct": correct, "attempted": attempted}, np.ones(len(correct)), seed)


TEXT, TEXTS, NUMBER, NUMBERS = pa.string(), pa.list_(pa.string()), pa.float64(), pa.list_(pa.float64())
ENTRY = {"role": TEXT, "trial": pa.int64(), "corpus": TEXT}
TEST_WORDS = {"word": TEXT, "train": pa.int64(), "total": pa.int64(), "precision": NUMBER}
PREDICTIONS = {
    **{"id": TEXT, "word": TEXT, "answer": TEXTS, "weights": NUMBERS, "gold": TEXTS, "gold_weights": NUMBERS},
    **{"correct": NUMBER, "attempted": NUMBER, "cluster": pa.int32(), "seed_clusters": pa.list_(pa.int32())},
}


def on_test(entries: Sequence[Entry]) -> dict[str, pa.Table]:
    """`test_words` and `predictions`. Without a test corpus they have their columns, and no rows."""
    cells = {name: NUMBER for entry in entries for name in (entry.test or entry.tune).cells}
    schemas = {"test_words": pa.schema(ENTRY | TEST_WORDS | cells), "predictions": pa.schema(ENTRY | PREDICTIONS)}
    parts = {name: [schema.empty_table()] for name, schema in schemas.items()}
    for entry in entries:
        if entry.corpus and entry.test and entry.test.error[0] < 0:
            found = word_columns(entry.test, entry.corpus.words), prediction_columns(entry.verdicts, entry.corpus.words)
            same = {"role": entry.role, "trial": entry.trial, "corpus": entry.corpus.name}
            for (name, schema), columns in zip(schemas.items(), found, strict=True):
                filled = {
                    key: pa.repeat(pa.scalar(same.get(key), schema.field(key).type), len(columns["word"]))
                    for key in schema.names
                    if key not in columns
                }
                parts[name].append(pa.table(columns | filled, schema=schema))
    return {name: pa.concat_tables(tables) for name, tables in parts.items()}
