"""The paragraphs of a tree of elements, as HTML and TEI have them."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any, NamedTuple

from wsd_core.corpus.formats.reading import Passage
from wsd_core.corpus.formats.sentences import LONGEST_PARAGRAPH
from wsd_core.text.tags import TaggedToken

type Element = Any
"""One of lxml's, with its namespace taken off its name."""

_SPACES = re.compile(r"\s+")
_LOOSE_TOKEN = re.compile(r"\w+(?:[-'’\xad]\w+)*|\S")
_LINE_END_HYPHEN = re.compile(r"(?<=\w)[-‐¬⸗\xad] ?$")
_FIRST_IDEOGRAPH = "⺀"


class Vocabulary(NamedTuple):
    """What the elements of a markup language do to the text. Any other element leaves it as it is."""

    blocks: Container[str]
    """Each is a paragraph, or holds some."""
    spaces: Container[str]
    """Each parts two words, such as a line break."""
    is_no_text: Callable[[Element], bool]
    analyses: Callable[[Element], Sequence[tuple[str, str | None]]] = lambda element: ()
    """The tag and the lemma of an element that is a token, or of each word in it."""


def paragraphs(root: Element, vocabulary: Vocabulary) -> Iterator[Passage]:
    from lxml import etree

    paragraph, line = _Paragraph(), 1
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        name, is_start = element.tag, event == "start"
        line = max(line, element.sourceline or 0)
        if name in vocabulary.blocks or (name == "s" and len(paragraph.tokens) > LONGEST_PARAGRAPH / 2):
            yield from paragraph.finished()
            paragraph = _Paragraph()
        elif name in vocabulary.spaces and (is_start or len(element) or element.text):
            paragraph.part_words(element)
        if not is_start:
            paragraph.add(element.tail if element is not root else None, line)
        elif vocabulary.is_no_text(element):
            walk.skip_subtree()
        elif analyses := vocabulary.analyses(element):
            paragraph.add_token(element, analyses, line)
            walk.skip_subtree()
        else:
            paragraph.add(element.text, line)
    yield from paragraph.finished()


class _Paragraph:
    """Text with single spaces, and the tokens that are marked in it."""

    def __init__(self) -> None:
        self.text, self.line = "", 0
        self.tokens: list[TaggedToken] = []
        self._is_joined = False
        """Whether what comes next goes on without a space."""

    def add(self, text: str | None, line: int) -> None:
        if not text:
            return
        spaced = " " if text.isspace() else _SPACES.sub(" ", unicodedata.normalize("NFC", text))
        if self._is_joined or self.text[-1:] in ("", " "):
            spaced = spaced.lstrip()
        if spaced:
            self.line = self.line or line + text.count("\n", 0, len(text) - len(text.lstrip()))
            self.text += spaced
            self._is_joined = False

    def part_words(self, element: Element) -> None:
        """A printed line that ends in a hyphen, or in TEI's `break="no"`, ends within a word.

        A plain hyphen may belong to the word. It keeps its line end, so that the finder mends it as in plain text.
        """
        is_hyphenated = element.tag == "lb" and _LINE_END_HYPHEN.search(self.text[-3:])
        is_unbroken = element.get("break") == "no"
        if (is_hyphenated or is_unbroken) and not self.tokens:
            text, self._is_joined = self.text.rstrip(), True
            is_open = not is_unbroken and text.endswith(("-", "‐"))
            self.text = f"{text}\n" if is_open else _LINE_END_HYPHEN.sub("", text).rstrip()
        else:
            self.add(" ", self.line)

    def add_token(self, element: Element, analyses: Sequence[tuple[str, str | None]], line: int) -> None:
        written, join = "".join(element.itertext()) if len(element) else element.text or "", element.get("join")
        form = unicodedata.normalize("NFC", ("" if len(element) else " ").join(written.split()))
        edges = self.text[-1:] + form[:1]
        if join in ("left", "both"):
            self.text = self.text.rstrip()
        elif len(edges) == 2 and edges.isalnum() and max(edges) < _FIRST_IDEOGRAPH and not self._is_joined:
            self.text += " "
        if form:
            start, self.line = len(self.text), self.line or line
            self.text += form
            self.tokens += [TaggedToken(start, len(self.text), tag, lemma) for tag, lemma in analyses]
        self._is_joined = join in ("right", "both")
        # The British National Corpus keeps the space after a word inside its element.
        if written[-1:].isspace():
            self.add(" ", line)

    def finished(self) -> Iterator[Passage]:
        if text := self.text.rstrip():
            is_tagged = any(token.tag or token.lemma for token in self.tokens)
            yield Passage(text, self.line, tuple(self._all_tokens()) if is_tagged else None)

    def _all_tokens(self) -> Iterator[TaggedToken]:
        """With the words that stand between the marked ones, untagged."""
        done = 0
        for token in [*self.tokens, None]:
            until = len(self.text) if token is None else token.start
            if until > done + 1 or self.text[done:until].strip():
                yield from (TaggedToken(*loose.span(), "") for loose in _LOOSE_TOKEN.finditer(self.text, done, until))
            if token:
                yield token
                done = token.end
