"""Which files make up a corpus, and what part each plays."""

import logging
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wsd_core.corpus.decoding import NotTextError
from wsd_core.corpus.formats import conllu, format_of, table
from wsd_core.corpus.formats.reading import Format, Source
from wsd_core.corpus.model import Split
from wsd_core.corpus.results import is_tagged_lines, saved_results
from wsd_core.errors import WsdError

log = logging.getLogger(__name__)

# `train.v.xml` and `key.n.xml` are named for their target words.
_END_OF_NAME = r"(?![a-z]|[.-][nvar]\.)"
_SPLIT_NAME = re.compile(rf"(?<![a-z])(?:(train(?:ing)?)|test|eval(?:uation)?){_END_OF_NAME}")
_KEY_NAME = re.compile(rf"(?<![a-z])keys?{_END_OF_NAME}")
_WHAT_MARKS = (
    "A table names them in a column `word`, Senseval XML with <lexelt> and <head>, and CoNLL-U with Sense=NAME."
)
_NO_WORD_COLUMN = "Add a column `word`, with each row's target word in it."
_OR_INDUCE = "To look for a word in running text, use `wsd induce`."
_ANSWER_FOLDERS = {"baselines", "systems"}
_MOST_WARNINGS = 5


class DataFile(NamedTuple):
    path: Path
    format: Format
    split: Split | None


class KeyFile(NamedTuple):
    path: Path
    split: Split


class Layout(NamedTuple):
    data: list[DataFile]
    keys: list[KeyFile]
    unread: tuple[Path, ...] = ()
    """Files that look like data, but are no part of it."""


def split_named(relative: Path) -> Split | None:
    """The split that a file's name gives, or else the nearest folder's."""
    for name in reversed(relative.parts):
        if found := _SPLIT_NAME.findall(name.lower()):
            return "train" if found[-1] else "test"
    return None


def is_key(path: Path) -> bool:
    return _KEY_NAME.search(path.name.lower()) is not None


def arrange(folder: Path, formats: dict[Path, Format | None]) -> Layout:
    """Files of no format count only if they are named as keys. A key is the test split's unless named otherwise."""
    layout = Layout([], [])
    for path, kind in formats.items():
        split = split_named(path.relative_to(folder))
        if kind:
            layout.data.append(DataFile(path, kind, split))
        elif is_key(path):
            layout.keys.append(KeyFile(path, split or "test"))
    return layout


def visible_files(folder: Path) -> list[Path]:
    """At any depth, less hidden files."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return [path for path in paths if not any(part.startswith(".") for part in path.relative_to(folder).parts)]


def corpus_files(folder: Path) -> list[Path]:
    """Shallowest first, less systems' answers."""
    paths = sorted(visible_files(folder), key=lambda path: len(path.parts))
    return [path for path in paths if _ANSWER_FOLDERS.isdisjoint(path.relative_to(folder).parts)]


def folder_layout(folder: Path, encoding: str | None) -> Layout:
    """Beside a corpus's own files, tables are not read. Running text and our own results never are."""
    formats: dict[Path, Format | None] = {}
    refusals, paths = [], corpus_files(folder)
    results = saved_results(paths)
    for path in (path for path in paths if path not in results):
        try:
            kind = format_of(Source(path, encoding))
        except NotTextError as error:
            kind = None
            refusals.append(str(error))
        formats[path] = None if _is_running_text(Source(path, encoding), kind) else kind
    layout = arrange(folder, formats)
    if not layout.data:
        advice = " ".join([_WHAT_MARKS, _OR_INDUCE, *refusals[:1]])
        raise WsdError(f"{folder}: holds no file that marks target words. {advice}")
    own = (
        [file for file in layout.data if file.format.holds == "corpus"]
        or [file for file in layout.data if not is_tagged_lines(Source(file.path, encoding))]
        or layout.data
    )
    unread = [file.path for file in layout.data if file not in own] + sorted(results)
    return Layout(own, layout.keys, (*unread, *(path for path in formats if _is_lost(path, formats[path]))))


def _is_running_text(source: Source, kind: Format | None) -> bool:
    return kind is None or kind.holds == "text" or (kind is conllu.FORMAT and not conllu.has_senses(source))


def _is_lost(path: Path, kind: Format | None) -> bool:
    """Whether a file that is passed over may be a part of the corpus, damaged."""
    return kind is None and path.suffix.lower() == ".xml" and split_named(Path(path.name)) is not None


def file_layout(source: Source) -> Layout:
    """One file, with the key of the same name beside it."""
    path, kind = source.path, format_of(source)
    if kind is None:
        # Whatever a file is named, a header can still make it a table.
        try:
            next(source.rows(), None)
        except WsdError:
            raise unmarked(path) from None
    kind = kind or table.FORMAT
    beside = dict.fromkeys([path.with_suffix(".key"), path.with_name(f"{path.name}.key")])
    keys = [KeyFile(key, "test") for key in beside if kind.holds == "corpus" and key.is_file()]
    return Layout([DataFile(path, kind, None)], keys)


def unmarked(path: Path, kind: Format | None = None) -> WsdError:
    advice = _NO_WORD_COLUMN if kind is table.FORMAT else _WHAT_MARKS
    return WsdError(f"{path}: marks no target word. {advice} {_OR_INDUCE}")


def text_files(
    paths: Iterable[Path | str], encoding: str | None = None, text_column: str = "text"
) -> list[tuple[Source, Format | None]]:
    """The files in which to look for words, each once and with its format. Plain text has none."""
    files = (file for path in paths for file in _text_files(Source(Path(path), encoding, text_column)))
    return list({source.path.resolve(): (source, kind) for source, kind in files}.values())


def _text_files(named: Source) -> list[tuple[Source, Format | None]]:
    # A pipe can be read only once, so there is no looking ahead for its format.
    if str(named.path) == "-" or named.path.is_fifo():
        return [(named, None)]
    if not named.path.is_dir():
        return [(named, format_of(named))]
    files, refusals, paths = [], [], visible_files(named.path)
    results = saved_results(paths)
    for source in (replace(named, path=path) for path in paths if path not in results):
        try:
            if (kind := format_of(source)) is table.FORMAT and is_tagged_lines(source):
                results.add(source.path)
            else:
                files.append((source, kind))
        except NotTextError as error:
            refusals.append(str(error))
    if results:
        said = f"results of wsd, which are not searched unless you name them: {len(results)}, such as {min(results)}."
        if not files:
            raise WsdError(f"{named.path}: holds no text but {said}")
        log.info("%s: %s", named.path, said)
    if not files:
        raise WsdError(f"{named.path}: holds no text. {refusals[0] if refusals else 'Name a folder of text files.'}")
    for refusal in refusals[:_MOST_WARNINGS]:
        log.warning("Passing over %s", refusal)
    if len(refusals) > _MOST_WARNINGS:
        log.warning("Passing over %d more files that hold no text.", len(refusals) - _MOST_WARNINGS)
    has_corpus = any(kind and kind.holds == "corpus" and not _is_running_text(source, kind) for source, kind in files)
    kept = [(source, kind) for source, kind in files if _is_text(source, kind, has_corpus)] or files
    if len(kept) < len(files):
        first = next(source.path for source, kind in files if not _is_text(source, kind, has_corpus))
        what = "a corpus's keys and notes" if has_corpus else "tables without a text column"
        log.info(
            "%s: files taken for %s, and not searched: %d, such as %s.",
            named.path,
            what,
            len(files) - len(kept),
            first.name,
        )
    return kept


def _is_text(source: Source, kind: Format | None, has_corpus: bool) -> bool:
    """Whether a folder's file is to be searched."""
    if kind is table.FORMAT:
        return not source.columns.isdisjoint(source.text_columns) or not source.columns
    return not has_corpus or (kind is not None and kind.holds != "text")
