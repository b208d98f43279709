"""Writing a corpus in any format that has a writer, so that it reads back the same."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.formats import FORMATS, table
from wsd_core.corpus.model import Corpus
from wsd_core.errors import WsdError
from wsd_core.files import writing

if TYPE_CHECKING:
    from pandas import DataFrame


def export_corpus(
    source: str | Path | DataFrame | Corpus, out: Path | str, *, lemmas: bool = True, force: bool = False
) -> list[Path]:
    """Write a corpus as a table, or as Senseval XML with the test split's tags in a `.key` beside it.

    Args:
        source: Anything that `load_corpus` reads.
        out: The file to write. Its ending names the format: .csv, .tsv, .jsonl, .parquet or .xml.
        lemmas: Whether a table gets the analyser's content words beside the text.
        force: Whether to replace an existing file that has other content. A file of the corpus itself never is.

    Returns:
        The files written.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     [path.name for path in export_corpus("sample-tune", f"{folder}/nouns.csv", lemmas=False)]
    ['nouns.csv']
    """
    out = Path(out).expanduser()
    writers = {ending: kind.writer for kind in FORMATS if kind.writer for ending in kind.writer.endings}
    if not (writer := writers.get(out.suffix.lower())):
        raise WsdError(f"{out}: its ending names no format. Use {', '.join(writers)}.")
    corpus = load_corpus(source)
    paths = [out, *map(out.with_suffix, writer.beside)]
    with ExitStack() as stack:
        # A file that exists may be refused, so it must take its turn before a new one lands: the last in is first out.
        scratch = {
            path: stack.enter_context(writing(path, inputs=corpus.files, force=force))
            for path in sorted(paths, key=Path.exists)
        }
        writer.write(corpus, [scratch[path] for path in paths], lemmas)
    return paths


def corpus_frame(source: str | Path | DataFrame | Corpus, *, lemmas: bool = True) -> DataFrame:
    """Turn a corpus into the table that `export_corpus` writes, which `load_corpus` takes back.

    Args:
        source: Anything that `load_corpus` reads.
        lemmas: Whether to add the analyser's content words beside the text.

    Returns:
        A row per instance.

    >>> corpus_frame("sample-tune", lemmas=False)["split"].value_counts().to_dict()
    {'train': 132, 'test': 66}
    """
    return table.as_frame(load_corpus(source), lemmas)
