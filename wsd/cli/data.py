"""`wsd data`: installing, listing and exporting corpora."""

import logging
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from wsd.cli.options import Encoding, Language, Seed, Stopwords

log = logging.getLogger(__name__)

Mend = Annotated[bool, Option("--force", help="Replace the files of a damaged copy, and keep them beside the new.")]

app = typer.Typer(help="Install, list and export corpora.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def fetch(
    names: Annotated[list[str] | None, Argument(metavar="[NAME]...", help="Default: s2ls and s3ls.")] = None,
    force: Mend = False,
) -> None:
    """Download datasets from their pinned public copies, and check them."""
    from wsd_core.corpus.datasets.installing import fetch
    from wsd_core.corpus.datasets.registry import DEFAULT_NAMES

    for folder in fetch(names or DEFAULT_NAMES, force=force):
        print(folder)


@app.command("list")
def list_() -> None:
    """Show the registered datasets, and which of them are installed."""
    from tabulate import tabulate

    from wsd_core.corpus.datasets.registry import data_folder, list_datasets

    log.info("Datasets lie under %s; $WSD_DATA chooses another folder.", data_folder())
    print(tabulate(list_datasets().drop(columns="credit").to_dict("records"), headers="keys", intfmt=","))


@app.command("import")
def import_(
    name: Annotated[str, Argument(metavar="NAME", help="A registered dataset, such as s2ls.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="Where its archives were unpacked.")],
    force: Mend = False,
) -> None:
    """Install a dataset from your own copy, and check its counts."""
    from wsd_core.corpus.datasets.installing import import_dataset

    print(import_dataset(name, folder, force=force))


@app.command()
def export(
    corpus: Annotated[str, Argument(metavar="CORPUS", help="A registered name, a folder or a file.")],
    out: Annotated[Path, Option(metavar="FILE", help="A .csv, .tsv, .jsonl, .parquet or .xml file.")],
    lemmas: Annotated[bool, Option(help="Give a table the analyser's content words beside the text.")] = True,
    force: Annotated[
        bool, Option("--force", help="Replace an existing file, unless it is part of the corpus.")
    ] = False,
    language: Language = None,
    encoding: Encoding = None,
    stopwords: Stopwords = None,
    seed: Seed = 0,
) -> None:
    """Write a corpus as a table, or as Senseval XML with a key."""
    from wsd_core.corpus.datasets.export import export_corpus
    from wsd_core.corpus.datasets.load import load_corpus

    loaded = load_corpus(corpus, language=language, encoding=encoding, stopwords=stopwords, seed=seed)
    for note in loaded.notes:
        log.info("%s", note)
    for path in export_corpus(loaded, out, lemmas=lemmas, force=force):
        print(path)
