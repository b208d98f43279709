"""The tables that `wsd score` prints."""

from collections.abc import Mapping

import pandas as pd

from sweep.reports.table import Table
from wsd_core.evaluation.scorecard import Figures, Scores

_PARTS_OF_SPEECH = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}
_COUNTS = {"correct": ".2f", "attempted": ".2f", "total": "d", "clusters": ".1f"}


def totals_table(scores: Scores) -> Table:
    """All words, then each part of speech if there are several, then the baselines."""
    parts = scores.parts_of_speech
    by_pos = {_PARTS_OF_SPEECH[pos]: part for pos, part in parts.items() if part["total"] < scores["total"]}
    baselines = {name.replace("_", " "): figures for name, figures in scores.baselines.items()}
    return _table("", {"all": scores.overall} | by_pos | baselines, sideways=bool(baselines))


def words_table(scores: Scores) -> Table:
    return _table("word", scores.words)


def _table(heading: str, rows: Mapping[str, Figures], sideways: bool = False) -> Table:
    frame = pd.DataFrame([{heading: name, **figures} for name, figures in rows.items()])
    return Table(frame, percent=set(frame.columns) - {heading, *_COUNTS}, formats=_COUNTS, sideways=sideways)
