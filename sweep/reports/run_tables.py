"""The tables of a run's report. Where a run has several test corpora, `corpus` names one; the default is the first."""

from typing import Any

import numpy as np
import pandas as pd

from sweep.reports.comparison import DIFFERENCE, difference_table
from sweep.reports.table import Table
from sweep.store.folder import Run
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation.measures import Cells, stored_measure
from wsd_core.evaluation.significance import holm, paired_test


def selection_table(run: Run, corpus: str | None = None) -> Table:
    """The baselines and finalists, with the parameters in which they differ."""
    rows = selection_of(run, corpus)
    of_system = rows[rows["role"].isin(["default", "tuned", "finalist"])]
    differing = [name for name in run.info["parameters"] if of_system[name].nunique(dropna=False) > 1]
    scores = {"tune_score": "tuning score", "tune_sd": "tuning sd", "test_score": "test score", "test_sd": "test sd"}
    scores |= {"test_low": "95% low", "test_high": "95% high"}
    clusters = {"tune_hubs": "tuning clusters", "hubs": "test clusters"}
    figures = rows.filter([*scores, *clusters]).rename(columns=scores | clusters)
    figures["note"] = rows["error"].mask(rows["selected"], "selected on the test data")
    frame = pd.concat([rows[["role", "trial", *differing]], figures.dropna(axis=1, how="all")], axis=1)
    return Table(frame, scores.values(), dict.fromkeys(clusters.values(), ".1f"))


def differences_table(run: Run, corpus: str | None = None) -> Table:
    """The tuned setting less the default and each baseline, with a paired bootstrap test on a test corpus.

    Instances are resampled or, for a measure that exists only per word, words. A single word gives no test.
    """
    if not (tested := _test_corpus(run, corpus)):
        raise WsdError(f"{run.folder} was only tuned, so it has no answers to compare. Run it again with --test.")
    measure, rows = stored_measure(tested["measure"]), selection_of(run, corpus)
    scores = rows[rows["test_score"].notna() & (rows["role"] != "finalist")].set_index("role")["test_score"]
    filters = [("role", "!=", "finalist")]
    stored = run.read("predictions", filters=filters) if measure.by_instance else run.test_words
    stored = stored[stored["corpus"] == tested["name"]]
    if measure.by_instance:
        stored = stored.assign(total=stored["gold"].map(len).clip(upper=1))
    cells = {role: _cells(stored[(stored["role"] == role) & (stored["total"] > 0)]) for role in scores.index}

    found = []
    for role in sorted(set(cells) - {"tuned"}, key=lambda role: (role != "default", role)) if "tuned" in cells else ():
        test = paired_test(measure, cells["tuned"], cells[role], cells[role]["total"], run.info["seed"])
        found.append((role, scores[role], test.value, *(test[1:] if len(cells[role]["total"]) > 1 else [np.nan] * 3)))
    frame = pd.DataFrame(found, columns=["against", "its score", *DIFFERENCE])
    return difference_table(frame.assign(p_holm=holm(frame["p"].to_numpy(dtype=float))), ["its score"])


def words_table(run: Run, corpus: str | None = None) -> Table:
    """The score per word: on a test corpus or, for a run without one, on the tuning corpus."""
    tested, selection = _test_corpus(run, corpus), selection_of(run, corpus)
    score = "test_score" if tested else "tune_score"
    selection = selection[selection[score].notna()]
    shown = {row["role"]: row for _, row in selection.iterrows() if row["role"] != "finalist"}
    if selection["selected"].any():
        shown["selected"] = selection[selection["selected"]].iloc[0]
    if tested:
        stored = run.test_words[run.test_words["corpus"] == tested["name"]]
    else:
        # Only trials are stored per tuning word. A baseline need not be one.
        shown = {name: row for name, row in shown.items() if pd.notna(row["trial"])}
        stored = run.read("words", filters=[("trial", "in", [int(row["trial"]) for row in shown.values()])])

    sizes = ["train", "total"] if tested else ["total"]
    frame = stored.drop_duplicates("word").set_index("word")[sizes].rename(columns={"total": "test"})
    overall = frame.sum().to_dict()
    for name, row in shown.items():
        rows = stored[stored["role"] == row["role"]] if tested else stored
        if row["role"] == "finalist" or not tested:
            rows = rows[rows["trial"] == row["trial"]]
        frame[name] = word_scores(rows, tested["measure"] if tested else run.info["experiment"]["objective"])
        overall[name] = row[score]
    return Table(pd.concat([frame.reset_index(), pd.DataFrame([{"word": "all words", **overall}])]), list(shown))


def word_scores(rows: pd.DataFrame, measure: str) -> pd.Series[float]:
    """By word, from one setting's rows of `words` or `test_words`. A word without tags has no score."""
    rows = rows[rows["total"] > 0]
    return pd.Series(stored_measure(measure).by_word(_cells(rows), rows["total"].to_numpy()), rows["word"])


def selection_of(run: Run, corpus: str | None = None) -> pd.DataFrame:
    """The rows of `run.selection` for one test corpus, or all if the run has none."""
    tested = _test_corpus(run, corpus)
    return run.selection[run.selection["corpus"] == tested["name"]] if tested else run.selection


def _test_corpus(run: Run, name: str | None) -> dict[str, Any] | None:
    corpora = {corpus["name"]: corpus for corpus in run.info["data"]["test"]}
    if name is not None and name not in corpora:
        raise WsdError(f"{run.folder} was not tested on {name}. {alternatives(name, corpora)}")
    return corpora[name] if name else next(iter(corpora.values()), None)


def _cells(rows: pd.DataFrame) -> Cells:
    return {name: column.to_numpy(dtype=float) for name, column in rows.select_dtypes("number").items()}  # type: ignore[misc]
