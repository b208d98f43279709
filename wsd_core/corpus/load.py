"""From a name, a path or a DataFrame to a corpus."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from wsd_core.corpus import registry
from wsd_core.corpus.decoding import read_text
from wsd_core.corpus.folders import Layout, is_key, read_layout, survey
from wsd_core.corpus.formats import format_of, read_file
from wsd_core.corpus.model import Corpus, Instance
from wsd_core.corpus.splitting import settle_splits
from wsd_core.corpus.table_files import frame_rows
from wsd_core.corpus.tables import read_table
from wsd_core.errors import WsdError, alternatives

if TYPE_CHECKING:
    from pandas import DataFrame


def load_corpus(
    source: "str | Path | DataFrame | Corpus",
    *,
    language: str | None = None,
    encoding: str | None = None,
    stopwords: Path | None = None,
    seed: int = 0,
) -> Corpus:
    """Read a registered dataset, a folder, a file or a DataFrame."""
    if isinstance(source, Corpus):
        corpus = source
    else:
        own_language = "en"
        if isinstance(source, str | Path):
            name = str(source)
            match = re.fullmatch(r"(.+):([nvar])", name)
            place, pos = match.groups() if match else (name, None)
            if isinstance(source, str) and place in registry.DATASETS:
                dataset = registry.find(place)
                files = registry.files_of(dataset)
                if registry.status(place) != "installed":
                    raise WsdError(f"{place} is not installed. Run `make data` or `wsd data fetch {place}`.")
                data = {path: dataset.format for path in files if not is_key(path)}
                layout = Layout(registry.folder_of(dataset), data, list(filter(is_key, files)))
                encoding_, own_language = dataset.encoding, dataset.language
            elif Path(place).is_dir():
                layout, encoding_ = survey(Path(place), encoding), encoding
            elif Path(place).exists() and (kind := format_of(Path(place), encoding)):
                layout, encoding_ = Layout(Path(place), {Path(place): kind}, []), encoding
            else:
                raise WsdError(f"{place} is no corpus. {alternatives(place, registry.DATASETS)}")
            reading = read_layout(layout, encoding_, pos)
        else:
            name, reading = "DataFrame", read_table("DataFrame", frame_rows(source))
        instances, notes = settle_splits(reading.instances, reading.has_split, seed)
        corpus = Corpus(name, tuple(instances), own_language, notes=tuple(notes))
    if stopwords is not None:
        corpus = replace(corpus, stopwords=frozenset(read_text(stopwords, encoding).lower().split()))
    return replace(corpus, language=language or corpus.language)


def read_instances(
    path: Path | str, *, encoding: str | None = None, text_column: str = "text", word: str | None = None
) -> list[Instance] | None:
    """One corpus file's instances in file order, or None for plain text."""
    kind = None if str(path) == "-" else format_of(Path(path), encoding)
    return (
        kind and read_file(Path(path), kind, encoding=encoding, text_column=text_column, word=word).instances
    )
