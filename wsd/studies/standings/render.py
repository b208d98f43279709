"""The leaderboard as people read it."""

from pathlib import Path
from typing import Literal

import pandas as pd

from sweep.reports.table import Table
from wsd_core.files import replacing

_HEADINGS = {
    "track": "test",
    "system": "system",
    "sees": "sees",
    "pretrained": "pretrained",
    "tune_score": "tuning",
    "score": "score",
    "interval": "95%",
    "paired_f": "paired F",
    "v_measure": "V",
    "senses": "senses",
    "seconds": "seconds",
    "remark": "note",
}
_SCORES = "Scores are recall in %, for the setting that did best on the tuning corpus."
_CLUSTER_SCORES = (
    "On SemEval-2010, settings are tuned by adjusted Rand index, "
    "and the score is the geometric mean of paired F-score and V-measure."
)


def render(board: pd.DataFrame, style: Literal["text", "markdown", "latex"] = "text") -> str:
    """The table, and under it the citations and the reasons why systems were not run."""
    numbers, notes = board.note.factorize()
    low, high = ((100 * board[end]).map("{:.1f}".format) for end in ("low", "high"))
    shown = board.assign(
        interval=(low + "-" + high).where(board.low.notna()),
        remark=(board.status + [f" ({number + 1})" for number in numbers]).where(numbers >= 0),
    )
    table = Table(
        shown[list(_HEADINGS)].rename(columns=_HEADINGS).dropna(axis="columns", how="all"),
        percent=("tuning", "score", "paired F", "V"),
        formats={"senses": ".1f", "seconds": ".1f"},
    )
    lines = [_SCORES, _CLUSTER_SCORES] if board.paired_f.notna().any() else [_SCORES]
    lines += ["", *(f"{number}. {' '.join(note.split())}" for number, note in enumerate(notes, start=1))]
    prefix = "% " if style == "latex" else ""
    return "\n".join([getattr(table, style)(), "", *(line and prefix + line for line in lines)]).rstrip()


def write_reference(board: pd.DataFrame, folder: Path) -> None:
    """leaderboard.md, to read, and leaderboard.csv, with fractions and each run's signature."""
    with replacing(folder / "leaderboard.csv") as scratch:
        board.round(4).to_csv(scratch, index=False)
    with replacing(folder / "leaderboard.md") as scratch:
        scratch.write_text(f"# Leaderboard\n\n{render(board, 'markdown')}\n", encoding="utf-8")
