"""wsd data pseudowords"""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from wsd.cli.options import Encoding, Force, Language, Seed, Stopwords


def pseudowords(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Untagged text: files, folders or tables.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the two tables and the experiment go.")],
    words: Annotated[int, Option(metavar="N", help="Pseudowords in each corpus, at most.")] = 10,
    max_contexts: Annotated[int, Option(metavar="N", help="Contexts per sense, at most.")] = 200,
    language: Language = None,
    encoding: Encoding = None,
    stopwords: Stopwords = None,
    text_column: Annotated[str, Option(metavar="NAME", help="A table's column of text.")] = "text",
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Make tuning and test corpora from untagged text, by merging unrelated words."""
    from wsd.studies.pseudowords import make_pseudowords

    made = make_pseudowords(
        files,
        out,
        words=words,
        max_contexts=max_contexts,
        language=language or "en",
        encoding=encoding,
        stopwords=stopwords,
        text_column=text_column,
        seed=seed,
        force=force,
    )
    for (corpus, word), senses in made.senses.groupby(["corpus", "word"], sort=False):
        parts = (f"{sense} ({count})" for sense, count in zip(senses.sense, senses.contexts, strict=True))
        echo(f"{corpus}  {word} = {' + '.join(parts)}")
    command = ["wsd", "sweep", str(made.experiment), *(["--stopwords", str(stopwords)] if stopwords else [])]
    echo(f"\nNext, run:\n{shlex.join(command)}")
