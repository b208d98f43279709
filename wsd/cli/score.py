"""`wsd score`: anyone's answer file against a key."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from wsd.cli.options import AsJson, Encoding
from wsd_core.errors import WsdError

Grain = Annotated[Literal["fine", "coarse", "mixed"], Option(help="How close to a gold sense an answer must be.")]
SensemapFile = Annotated[
    Path | None, Option(metavar="FILE", help="The sense hierarchy, for the coarse and mixed grains.")
]
Style = Annotated[Literal["text", "markdown", "latex"], Option("--format", help="How to print tables.")]

_PARTS_OF_SPEECH = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}
_COUNTS = {"correct": ".2f", "attempted": ".2f", "total": "d", "clusters": ".1f"}


def score(
    answers: Annotated[Path, Argument(metavar="ANSWERS", help="Lines of: word instance label[/weight] ...")],
    key: Annotated[Path, Argument(metavar="KEY", help="The gold senses, in the same format.")],
    grain: Grain = "fine",
    sensemap: SensemapFile = None,
    clusters: Annotated[bool, Option("--clusters", help="The labels are induced clusters.")] = False,
    mapping_key: Annotated[
        Path | None,
        Option(metavar="FILE", help="Map clusters to senses on these instances, and score that too."),
    ] = None,
    choose: Annotated[
        Literal["official", "heaviest", "first"],
        Option(help="Which of an instance's clusters counts. official: as in each measure's own scorer."),
    ] = "official",
    graded: Annotated[
        bool, Option("--graded", help="Add the fuzzy measures. A key with weights gets them anyway.")
    ] = False,
    by_word: Annotated[bool, Option("--by-word", help="Also print a row for each word.")] = False,
    style: Style = "text",
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Score an answer file as the official Senseval and SemEval programs do."""
    from wsd_core.evaluation.semeval import score_clusters
    from wsd_core.evaluation.senseval import score_answers

    if clusters and grain != "fine":
        raise WsdError(f"Clusters are scored at the fine grain only. Leave out --grain {grain}.")
    if not clusters and (mapping_key or graded or choose != "official"):
        raise WsdError("--mapping-key, --choose and --graded are for induced clusters. Add --clusters.")
    if clusters:
        scores = score_clusters(answers, key, mapping_key=mapping_key, choose=choose, graded=graded, encoding=encoding)
    else:
        scores = score_answers(answers, key, grain=grain, sensemap=sensemap, encoding=encoding)
    if as_json:
        print(json.dumps(scores.to_json()))
        return

    parts = scores.parts_of_speech.items()
    by_pos = {_PARTS_OF_SPEECH[pos]: part for pos, part in parts if part["total"] < scores["total"]}
    baselines = {name.replace("_", " "): figures for name, figures in scores.baselines.items()}
    if by_word:
        print(_table("word", scores.words, style), end="\n\n")
    print(_table("", {"all": scores.overall} | by_pos | baselines, style, sideways=clusters))


def _table(heading: str, rows: dict[str, dict[str, float]], style: str, sideways: bool = False) -> str:
    import pandas as pd

    from sweep.reports.table import Table

    frame = pd.DataFrame([{heading: name, **figures} for name, figures in rows.items()])
    return getattr(Table(frame, set(frame.columns) - {heading, *_COUNTS}, _COUNTS, sideways), style)()
