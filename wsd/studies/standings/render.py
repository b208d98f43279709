"""The leaderboard as people read it: a table per benchmark, and what a reader must know to judge it."""

from pathlib import Path
from textwrap import fill
from typing import Literal

import pandas as pd

from sweep.reports.table import Table
from wsd.studies.standings.benchmarks import BENCHMARKS
from wsd.studies.standings.build import GAIN, PARTS
from wsd_core.evaluation.measures import MEASURES
from wsd_core.files import writing

type Style = Literal["text", "markdown", "latex"]

_PERCENT = {"tune_score": "tuning", "score": "score", "sd": "sd"}
_OF_CLUSTERS = (
    "No tag is used. Each system has its default setting, chosen on development sets, and induces senses on the "
    "benchmark's own text. Intervals resample words. The gain is over the better trivial baseline, paired by word."
)
_OF_ANSWERS = (
    "Each system has the setting that did best on the tuning corpus, and every one learns from the training tags. "
    "An inducer uses them to map its clusters to senses, and with 400 hubs a word, as hyperlex-plus may have, that "
    "is close to supervised learning. Our systems also see the test text, without its tags: the inducers find senses "
    "in it, and linear learns its topics from it. Intervals resample instances, and sd is the spread over seeds."
)
_OF_TIMES = (
    "The seconds are those of the whole run when it was last computed. Cached text and model outputs shorten them."
)


def render(board: pd.DataFrame, style: Style = "text") -> str:
    """The tables, and under them the citations and the reasons why systems were not run."""

    def prose(*lines: str) -> str:
        start = "% " if style == "latex" else ""
        return "\n".join(
            fill(
                line, 120, break_long_words=False, break_on_hyphens=False, initial_indent=start, subsequent_indent=start
            )
            for line in lines
        )

    numbers, notes = board["note"].factorize()
    board = board.assign(note=(board["status"] + [f" ({number + 1})" for number in numbers]).where(numbers >= 0))
    remarks, blocks, explained = {one.title: one.remark for one in BENCHMARKS}, [], set()
    for (title, name), rows in board.groupby(["track", "measure"], sort=False):
        measure = MEASURES[str(name)]
        protocol = _OF_CLUSTERS if measure.needs == "clusters" else _OF_ANSWERS
        caption = filter(None, [remarks.get(str(title)), None if protocol in explained else protocol])
        explained.add(protocol)
        heading = f"{'## ' * (style == 'markdown')}{title}: {measure.label}, in %"
        blocks += [prose(heading), getattr(_table(rows), style)(), prose(*caption)]
    footnotes = (f"{number}. {' '.join(note.split())}" for number, note in enumerate(notes, start=1))
    return "\n\n".join(filter(None, [*blocks, prose(_OF_TIMES), prose(*footnotes)]))


def _table(rows: pd.DataFrame) -> Table:
    def written(template: str, *columns: str) -> pd.Series[str]:
        values = 100 * rows[list(columns)].to_numpy()
        return pd.Series([template.format(*row) for row in values], rows.index).where(rows[columns[0]].notna())

    percent = _PERCENT | {name: MEASURES[name].label for name in PARTS}
    shown = rows.assign(
        interval=written("{:z.1f} to {:z.1f}", "low", "high"), gain=written("{:+z.1f} ({:+z.1f} to {:+z.1f})", *GAIN)
    )
    names = ["system", "sees", "pretrained", *_PERCENT, "interval", "gain", *PARTS, "senses", "seconds", "note"]
    frame = shown[names].rename(columns=percent | {"interval": "95% interval"}).dropna(axis="columns", how="all")
    return Table(frame, list(percent.values()), {"senses": ".1f", "seconds": ".1f"})


def write_reference(board: pd.DataFrame, folder: Path, *, force: bool = False) -> None:
    """leaderboard.md, to read, and leaderboard.csv, with fractions and each run's signature."""
    texts = {"csv": board.round(4).to_csv(index=False), "md": f"# Leaderboard\n\n{render(board, 'markdown')}\n"}
    for kind, text in texts.items():
        with writing(folder / f"leaderboard.{kind}", force=force, renewable=True) as scratch:
            scratch.write_text(text, encoding="utf-8")
