"""Reading `--examples`: which rows teach a sense, which only repeat the model, and what the page calls each sense."""

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from wsd.own_text.corrections import Lines
from wsd.own_text.taggers import Tagger, checksums
from wsd_core.corpus.assembly import read_marked
from wsd_core.corpus.formats import format_of, table
from wsd_core.corpus.formats.cells import as_name
from wsd_core.corpus.formats.reading import Source
from wsd_core.corpus.model import Instance
from wsd_core.errors import WsdError
from wsd_core.extraction.find import search_sources
from wsd_core.extraction.sources import Marked
from wsd_core.induction.inventory import Decisions

log = logging.getLogger(__name__)

_FLAGS = dict.fromkeys(("yes", "true", "1"), True) | dict.fromkeys(("no", "false", "0", ""), False)


class Row(NamedTuple):
    """What a file says about a line, beside its tag. All but `place` are the columns of the page's export."""

    place: str
    checked: bool = False
    is_name: bool = False
    induced_sense: str = ""
    page_sense: str | None = None
    """The name that the page gave `induced_sense`. None where there is no such column."""
    renamed_senses: Mapping[str, str] = {}


class Examples(NamedTuple):
    """One word's."""

    instances: Sequence[Instance] = ()
    rows: Sequence[Row] = ()
    is_export: bool = False


class Lessons(NamedTuple):
    examples: Lines
    """The lines that teach a sense."""
    untagged: Lines
    """Those that only repeat the model's answer."""
    page_names: list[str] | None
    """From an export: what each of the model's senses is called."""
    settled: list[int]
    """The checksums of the lines that the user has seen to."""
    senseless: list[int]
    names: list[int]
    """Those among them that are to have no sense, and those that are proper names."""


def read_examples(
    given: str | Path | pd.DataFrame, taggers: Sequence[Tagger], encoding: str | None, text_column: str
) -> list[Examples]:
    """Each tagger's examples, with the word found in them."""
    words, (language, _, analyser, literal) = [tagger.word for tagger in taggers], taggers[0].analysis
    path, frame = (Path("DataFrame"), given) if isinstance(given, pd.DataFrame) else (Path(given), None)
    source = Source(path, encoding, text_column, words[0] if len(words) == 1 else None, frame=frame)
    kind = None if str(path) == "-" else format_of(source)
    reading = kind and read_marked(source, kind)
    instances = reading.instances if reading else ()
    columns = source.columns if kind is table.FORMAT else set()
    is_export = not columns.isdisjoint(("checked", "page_sense"))
    if is_export or "is_name" in columns:
        rows = [_row(f"{path}, {where}", cells) for where, cells in source.rows()]
    else:
        rows = [Row(reading.place(index)) for index in range(len(instances))] if reading else []
    said = [index for index, one in enumerate(instances) if one.senses or rows[index].is_name or is_export]
    if not said:
        raise WsdError(f"{path}: has no tagged example. Give a table with the columns `text` and `sense`.")
    instances, rows = [instances[index] for index in said], [rows[index] for index in said]
    forms = {tagger.word: tagger.forms for tagger in taggers if tagger.forms}
    matched = search_sources(
        [Marked(str(path), instances)], words, language, forms=forms, analyser=analyser, literal=literal
    ).occurrences.values()
    used = {one.line - 1: one.instance for own in matched for one in own}
    if not used:
        raise WsdError(f"{path}: has no tagged example of {', '.join(words)}. Check its `word` column.")
    if unused := [index for index in range(len(rows)) if index not in used]:
        first = f"{instances[unused[0]].word!r} ({rows[unused[0]].place})"
        log.warning("Examples whose `word` the model lacks are not used: %d, such as %s.", len(unused), first)
    if unmarked := [one.text for one in used.values() if one.text and one.head is None]:
        log.warning("Examples without their word count for less: %d, such as %r.", len(unmarked), unmarked[0][:60])
    return [Examples([one.instance for one in own], [rows[one.line - 1] for one in own], is_export) for own in matched]


def _row(place: str, cells: Mapping[str, object]) -> Row:
    def flag(column: str) -> bool:
        if (written := as_name(cells.get(column))).lower() not in _FLAGS:
            raise WsdError(f"{place}: `{column}` has {written[:40]!r}. Write yes or no, 1 or 0, or true or false.")
        return _FLAGS[written.lower()]

    try:
        renamed = {was: str(now) for was, now in json.loads(as_name(cells.get("renamed_senses")) or "{}").items()}
    except ValueError, AttributeError:
        raise WsdError(f"{place}: `renamed_senses` is not as the page wrote it. Empty that cell.") from None
    page_sense = as_name(cells["page_sense"]) if "page_sense" in cells else None
    return Row(place, flag("checked"), flag("is_name"), as_name(cells.get("induced_sense")), page_sense, renamed)


def lessons(tagger: Tagger, given: Examples, induced: Decisions) -> Lessons:
    """`induced` is what the model says of the given lines."""
    page_names = _page_names(tagger, given.rows) if given.is_export else None
    keys, answers = checksums(given.instances).tolist(), [*(page_names or tagger.names), ""]
    said: list[tuple[int, Instance, bool]] = []
    for index, (one, row, sense) in enumerate(zip(given.instances, given.rows, induced.sense.tolist(), strict=True)):
        tag = one.senses[0] if one.senses else ""
        is_ours = row.page_sense is not None and row.induced_sense in (*tagger.names, "")
        is_unchanged = tag.casefold() == (row.page_sense or "" if is_ours else tag and answers[sense]).casefold()
        if row.is_name and (is_unchanged or not tag):
            said.append((index, one._replace(senses=(), weights=()), True))
        elif row.checked or not is_unchanged or not given.is_export:
            said.append((index, one, False))
    places = [given.rows[index].place for index, *_ in said]
    warn_of_conflicts([one for _, one, _ in said], places, "The later one holds.")
    last = {keys[index]: (index, one, is_name) for index, one, is_name in said}
    teaches = np.isin(np.arange(len(keys)), [index for index, one, _ in last.values() if one.senses])
    lines = Lines(given.instances, induced)
    return Lessons(
        lines.where(teaches),
        lines.where(np.array([key not in last for key in keys], np.bool_)),
        page_names,
        list(last),
        [key for key, (_, one, _) in last.items() if not one.senses],
        [key for key, (*_, is_name) in last.items() if is_name],
    )


def _page_names(tagger: Tagger, rows: Sequence[Row]) -> list[str]:
    """Only what the export states. No number of moved lines renames a sense."""
    listed = {was: now for row in rows for was, now in row.renamed_senses.items()}
    first: dict[str, Row] = {}
    for row in rows:
        if row.induced_sense and row.page_sense:
            other = first.setdefault(row.induced_sense, row)
            if other.page_sense != row.page_sense:
                raise WsdError(
                    f"{row.place}: `page_sense` calls the sense {row.induced_sense} {row.page_sense}, but "
                    f"{other.place} calls it {other.page_sense}. Give all its rows one name. "
                    "To move a line, change its `sense`."
                )
            listed[row.induced_sense] = row.page_sense
    if foreign := sorted(listed.keys() - set(tagger.names)):
        log.warning("%s: the model has no sense %s. Is the export from another?", tagger.word, ", ".join(foreign))
    names = [listed.get(name, name) for name in tagger.names]
    for was, now in zip(tagger.names, names, strict=True):
        if was != now:
            change = "merged into" if names.count(now) > 1 else "renamed"
            log.info("%s: the sense %s is %s %s, as on the page.", tagger.word, was, change, now)
    return names


def warn_of_conflicts(instances: Sequence[Instance], places: Sequence[str], outcome: str) -> None:
    """Of examples that give one line different senses."""
    first: dict[int, int] = {}
    pairs = [(first.setdefault(key, index), index) for index, key in enumerate(checksums(instances).tolist())]
    if conflicts := [pair for pair in pairs if set(instances[pair[0]].senses) != set(instances[pair[1]].senses)]:
        one, other = (f"{' '.join(instances[index].senses) or 'no sense'} ({places[index]})" for index in conflicts[0])
        more = f" There are {len(conflicts) - 1} more such pairs." * (len(conflicts) > 1)
        log.warning("%s: one line is tagged both %s and %s. %s%s", instances[0].word, one, other, outcome, more)
