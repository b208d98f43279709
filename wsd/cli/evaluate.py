"""wsd evaluate"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wsd.cli import options
from wsd_core.errors import WsdError


def evaluate(
    corpus: Annotated[str, Argument(help="A registered name such as s3ls:n, a folder, or a table.")],
    system: options.SystemName = None,
    assignments: options.Assignments = None,
    from_run: options.FromRun = None,
    base: options.Base = None,
    max_contexts: options.MaxContexts = None,
    min_contexts: Annotated[int | None, Option(metavar="N", min=0, help="A word with fewer gets one cluster.")] = None,
    seed: options.GivenSeed = None,
    answers: Annotated[Path | None, Option(metavar="FILE", help="Write the answers, in Senseval's format.")] = None,
    clusters: Annotated[Path | None, Option(metavar="FILE", help="Write the clusters, for SemEval's scorers.")] = None,
    force: options.Force = False,
    as_json: options.AsJson = False,
    language: options.Language = None,
    encoding: options.Encoding = None,
    stopwords: options.Stopwords = None,
    analyser: options.Analyser = None,
) -> None:
    """Score one setting of a system (default: hyperlex) on a corpus."""
    from sweep import evaluation

    if answers and clusters and answers.resolve() == clusters.resolve():
        raise WsdError(f"--answers and --clusters both name {answers}. Give each a file of its own.")
    result = evaluation.evaluate(
        corpus,
        system,
        options.parse(assignments),
        from_run=from_run,
        base=base,
        max_contexts=max_contexts,
        min_contexts=min_contexts,
        seed=seed,
        language=language,
        encoding=encoding,
        stopwords=stopwords,
        analyser=analyser,
    )
    if as_json:
        about = {"system": result.system, "corpus": result.corpus, "setting": result.setting}
        spreads = {"seeds": result.seeds, "sd": result.spreads} if result.spreads else {}
        print(json.dumps(about | result.scores | spreads | {"baselines": result.baselines}))
    else:
        from wsd.cli.summary import evaluation_summary

        print(evaluation_summary(result))
    if clusters:
        result.write_clusters(clusters, force=force)
    if answers:
        result.write_answers(answers, force=force)
