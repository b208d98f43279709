"""Vertical files, as TreeTagger, the Corpus Workbench and Sketch Engine have them.

Each token has a line, with its tag and lemma after tabs. Lines such as `<doc year="1990">` and `<s>` give the
structure. Text that is not tokenised yet has a paragraph on each line between them.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from wsd_core.corpus.decoding import open_text
from wsd_core.corpus.formats.columns import Columns, attribute_columns
from wsd_core.corpus.formats.markup import attributes, plain_text, unescape
from wsd_core.corpus.formats.reading import Format, Passage, Reading, Source
from wsd_core.corpus.formats.sentences import LONGEST_PARAGRAPH, SENTENCE_ENDS, Sentence, Token, as_passage, paragraphs
from wsd_core.corpus.tables import column_name
from wsd_core.text.tags import pos_letter

_STRUCTURE = re.compile(r"<(?:(/?)([A-Za-z][\w:.-]*)((?:\s.*?)??)(/?)|[!?].*)>")
_SENTENCES = {"s", "sentence", "sent"}
_PARAGRAPHS = {"p", "paragraph", "par", "head", "u", "sp"}
_DOCUMENTS = {"doc", "document", "text", "article", "file"}
_NO_LEMMA = {"", "_", "<unknown>", "@card@", "@ord@"}
_LEMMA_WITH_POS = re.compile(r"(?<=.)-[a-z]$")


def _sample(source: Source) -> list[list[str]]:
    """The fields of the first lines that are no structure."""
    lines = map(str.strip, source.start.split("\n")[:2000])
    return [line.split("\t") for line in lines if line and not _STRUCTURE.fullmatch(line)]


def _recognise(source: Source) -> bool:
    if source.is_named(".vrt", ".vert", ".vertical"):
        return True
    if (first := _STRUCTURE.match(source.markup.partition("\n")[0])) and first[2] in ("doc", "DOC") and first[3]:
        return True
    rows = _sample(source)
    tokens = [row for row in rows if " " not in "".join(row[:3])]
    if not rows or len(tokens) < 0.9 * len(rows) or any(row[0].startswith("<") and ">" in row[0] for row in rows):
        return False
    _, tag, _ = _places(tokens)
    # Without tags, it takes full stops to tell a text from a list of words.
    return tag is not None or (len(rows) > 3 and any(row[0] in SENTENCE_ENDS for row in rows))


def _places(rows: Sequence[list[str]]) -> tuple[int, int | None, int | None]:
    """Which fields hold the form, the tag and the lemma. Their order differs from one tool to the next."""

    def share(place: int, test: Callable[[str, str], object]) -> float:
        return sum(len(row) > place and bool(test(row[place], row[min(form, len(row) - 1)])) for row in rows) / len(
            rows
        )

    form, width = 0, max(map(len, rows), default=0)
    # Numbers or ids may come first.
    while form < width - 1 and share(form, lambda field, _: any(map(str.isdigit, field))) > 0.9:
        form += 1
    others = range(form + 1, width)
    alike = {
        place: share(place, lambda field, word: field.lstrip("|")[:2].lower() == word[:2].lower()) for place in others
    }
    # Some tools give the form again in lower case, which a lemma is not throughout.
    copies = {place for place in others if share(place, lambda field, word: field.lower() == word.lower()) == 1}
    lemma = min((place for place in others if alike[place] >= 0.5), key=copies.__contains__, default=None)
    known = {place: share(place, lambda field, _: pos_letter(field)) for place in others if alike[place] < 0.5}
    tag = max(known, key=known.__getitem__, default=None)
    if tag is not None and not known[tag] and lemma is None:
        tag = None
    return form, tag, lemma


def _token_reader(rows: list[list[str]]) -> Callable[[str], Token]:
    form, tag, lemma = _places(rows)
    lemmas = [row[lemma] for row in rows if lemma is not None and len(row) > lemma]
    has_pos = sum(bool(_LEMMA_WITH_POS.search(each)) for each in lemmas) > len(lemmas) / 2

    @lru_cache(maxsize=2**16)
    def token(line: str) -> Token:
        fields = dict(enumerate(unescape(unicodedata.normalize("NFC", line)).split("\t")))
        spelling, named, own = (fields.get(-1 if place is None else place, "").strip() for place in (form, tag, lemma))
        own = (_LEMMA_WITH_POS.sub("", own) if has_pos else own).strip("|").partition("|")[0]
        return spelling or fields[0], "" if named == "_" else named, None if own in _NO_LEMMA else own, " "

    return token


class _Structure:
    """The elements that are open, and what their attributes say of the text within."""

    def __init__(self) -> None:
        self.paragraph, self.in_sentence = 0, False
        self.document: str | None = None
        self.columns: Columns = ()
        self._open: dict[str, dict[str, str]] = {}

    def ends_sentence(self, name: str, is_closing: bool, has_tokens: bool) -> bool:
        """Any other element, such as `<name>`, stands within a sentence."""
        if name in _SENTENCES or name in _PARAGRAPHS or name in _DOCUMENTS:
            return True
        return name in self._open if is_closing else not (self.in_sentence or has_tokens)

    def enter_or_leave(self, name: str, is_closing: bool, written: str, line: int) -> None:
        self.in_sentence = name in _SENTENCES and not is_closing
        if name in _SENTENCES:
            return
        self.paragraph = line if name in _PARAGRAPHS and not is_closing else 0
        if not self._open.pop(name, None) and not written:
            return
        if not is_closing:
            self._open[name] = {column_name(key): value for key, value in attributes(written).items()}
        said = {key: value for own in self._open.values() for key, value in own.items() if key not in ("id", "n")}
        self.columns = attribute_columns(said)
        self.document = next((own.get("id") for name, own in reversed(self._open.items()) if name in _DOCUMENTS), None)


def _sentences(lines: Iterable[str], token: Callable[[str], Token]) -> Iterator[Sentence]:
    """Where `<s>` marks none, a sentence ends at a blank line or a full stop."""
    structure, tokens, first = _Structure(), list[Token](), 0
    for number, line in enumerate(map(str.strip, lines), 1):
        element = _STRUCTURE.fullmatch(line) if line[:1] == "<" else None
        is_closing, name = (bool(element[1]), (element[2] or "").lower()) if element else (False, "")
        if element and (element[4] or not name):
            if name == "g" and tokens:
                tokens[-1] = (*tokens[-1][:3], "")
            continue
        if element:
            ends = structure.ends_sentence(name, is_closing, bool(tokens))
        elif line:
            first = first if tokens else number
            is_prose = " " in line and "\t" not in line
            tokens.append((unicodedata.normalize("NFC", plain_text(line)), "", None, " ") if is_prose else token(line))
            is_whole = is_prose or tokens[-1][0] in SENTENCE_ENDS
            ends = (is_whole and not structure.in_sentence) or len(tokens) >= LONGEST_PARAGRAPH
        else:
            ends = not structure.in_sentence
        if ends and tokens:
            yield Sentence(first, tokens, structure.paragraph, structure.document, structure.columns)
            tokens = []
        if ends and element:
            structure.enter_or_leave(name, is_closing, element[3], number)
    if tokens:
        yield Sentence(first, tokens, structure.paragraph, structure.document, structure.columns)


def _passages(source: Source) -> Iterator[Passage]:
    with open_text(source.path, source.encoding) as lines:
        yield from map(as_passage, paragraphs(_sentences(lines, _token_reader(_sample(source)))))


FORMAT = Format("vertical", _recognise, lambda source: Reading(passages=_passages(source)), holds="text")
