"""wsd evaluate"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wsd.cli import options
from wsd.cli.options import parse


def evaluate(
    corpus: Annotated[str, Argument(help="A registered name such as s3ls:n, a folder, or a table.")],
    system: options.SystemName = None,
    assignments: options.Assignments = None,
    from_run: options.FromRun = None,
    base: options.Base = None,
    max_contexts: options.MaxContexts = None,
    seed: options.Seed = 0,
    answers: Annotated[Path | None, Option(metavar="FILE", help="Write the answers, in Senseval's format.")] = None,
    as_json: options.AsJson = False,
    language: options.Language = None,
    encoding: options.Encoding = None,
    stopwords: options.Stopwords = None,
) -> None:
    """Score one setting of a system (default: hyperlex) on a corpus."""
    from sweep import evaluation

    result = evaluation.evaluate(
        corpus,
        system,
        parse(assignments),
        from_run=from_run,
        base=base,
        max_contexts=max_contexts,
        seed=seed,
        language=language,
        encoding=encoding,
        stopwords=stopwords,
    )
    if answers:
        result.write_answers(answers)
    if as_json:
        print(json.dumps({"system": result.system, "corpus": result.corpus, "setting": result.setting} | result.scores))
    else:
        from wsd.cli.summary import evaluation_summary

        print(evaluation_summary(result))
