"""The tables of a run's report."""

import pandas as pd

from sweep.reports.table import Table
from sweep.store.folder import Run
from wsd_core.evaluation.measures import stored_measure


def selection_table(run: Run) -> Table:
    """The baselines and finalists, with the parameters in which they differ."""
    rows, is_tested = run.selection, bool(run.info["data"]["test"])
    differing = [name for name in run.info["parameters"] if rows[name].nunique() > 1]
    scores = {"tune_score": "tuning score"}
    if is_tested:
        scores |= {"test_score": "test score", "test_low": "95% low", "test_high": "95% high"}
    figures = rows[list(scores)].rename(columns=scores)
    figures["hubs"] = rows["hubs" if is_tested else "tune_hubs"]
    figures["note"] = rows["error"].mask(rows["selected"], "selected on the test data")
    frame = pd.concat([rows[["role", "trial", *differing]], figures.dropna(axis=1, how="all")], axis=1)
    return Table(frame, scores.values(), {"hubs": ".1f"})


def words_table(run: Run) -> Table:
    """The objective per word: on the test corpus or, for a run without one, on the tuning corpus."""
    objective, is_tested = run.info["experiment"]["objective"], bool(run.info["data"]["test"])
    selection = run.selection[run.selection["error"].isna()]
    shown = {row["role"]: row for _, row in selection.iterrows() if row["role"] != "finalist"}
    if selection["selected"].any():
        shown["selected"] = selection[selection["selected"]].iloc[0]
    if is_tested:
        stored = run.test_words
    else:
        # Only trials are stored per tuning word, and a baseline need not be one.
        shown = {name: row for name, row in shown.items() if pd.notna(row["trial"])}
        stored = run.read("words", filters=[("trial", "in", [int(row["trial"]) for row in shown.values()])])

    sizes = ["train", "total"] if is_tested else ["total"]
    frame = stored.drop_duplicates("word").set_index("word")[sizes].rename(columns={"total": "test"})
    overall = frame.sum().to_dict()
    for name, row in shown.items():
        rows = stored[stored["role"] == row["role"]] if is_tested else stored
        if pd.notna(row["trial"]):
            rows = rows[rows["trial"] == row["trial"]]
        frame[name] = word_scores(rows, objective)
        overall[name] = row["test_score" if is_tested else "tune_score"]
    return Table(pd.concat([frame.reset_index(), pd.DataFrame([{"word": "all words", **overall}])]), list(shown))


def word_scores(rows: pd.DataFrame, measure: str) -> pd.Series[float]:
    """By word, from one setting's rows of `words` or `test_words`. A word without tags has no score."""
    rows = rows[rows["total"] > 0].set_index("word")
    cells = {name: rows[name].to_numpy() for name in rows.columns}
    return pd.Series(stored_measure(measure).by_word(cells, cells["total"]), rows.index)
