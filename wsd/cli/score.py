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
        Option(help="Which of an instance's clusters counts. official: as in each measure's own scheduler."),
    ] = "official",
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
    if not clusters and (mapping_key or choose != "official"):
        raise WsdError("--mapping-key and --choose are for induced clusters. Add --clusters.")
    if clusters:
        scores = score_clusters(answers, key, mapping_key=mapping_key, choose=choose, encoding=encoding)
    else:
        scores = score_answers(answers, key, grain=grain, sensemap=sensemap, encoding=encoding)
    if as_json:
        print(json.dumps(scores.to_json()))
        return

    from wsd.cli.score_tables import totals_table, words_table

    tables = [words_table(scores), totals_table(scores)] if by_word else [totals_table(scores)]
    print("\n\n".join(getattr(table, style)() for table in tables))
