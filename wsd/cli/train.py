"""wsd train"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wsd.cli import options


def train(
    corpus: Annotated[str, Argument(metavar="CORPUS", help="A tagged corpus: a dataset's name, a file or a folder.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the tagger goes.")],
    system: options.SystemName = None,
    assignments: options.Assignments = None,
    from_run: options.FromRun = None,
    base: options.Base = None,
    max_contexts: options.MaxContexts = None,
    language: options.Language = None,
    analyser: options.Analyser = None,
    encoding: options.Encoding = None,
    stopwords: options.Stopwords = None,
    seed: options.GivenSeed = None,
) -> None:
    """Learn the senses of a tagged corpus, and save a tagger for wsd tag."""
    from wsd.own_text import training

    trained = training.train(
        corpus,
        out,
        system=system,
        setting=options.parse(assignments),
        from_run=from_run,
        base=base,
        max_contexts=max_contexts,
        language=language,
        analyser=analyser,
        encoding=encoding,
        stopwords=stopwords,
        seed=seed,
    )
    for word, senses in trained.senses.groupby("word", sort=False):
        sizes = ", ".join(f"{sense} {size:,.0f}" for sense, size in zip(senses["sense"], senses["size"], strict=True))
        print(f"{word}: {senses['size'].sum():,.0f} examples. Senses: {sizes}.")
    print(f"\nTrained {trained.system}. To use it: wsd tag {trained.folder} FILE...")
