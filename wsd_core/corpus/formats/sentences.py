"""From a tagger's sentences to passages."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, groupby, repeat
from operator import add
from pathlib import Path
from typing import NamedTuple

from wsd_core.corpus.formats.columns import Columns
from wsd_core.corpus.formats.reading import Passage
from wsd_core.text.tags import TaggedToken, pos_letter

log = logging.getLogger(__name__)

LONGEST_PARAGRAPH = 500
"""In tokens. A longer paragraph is read sentence by sentence."""
SENTENCE_ENDS = frozenset(".!?…。！？")
_TAGS_TO_JUDGE_BY = 200

type Token = tuple[str, str, str | None, str]
"""Its form, its tag (empty if it has none), its lemma, and the space that follows it."""


class Sentence(NamedTuple):
    line: int
    tokens: list[Token]
    paragraph: int = 0
    """Tells its paragraph from the others in the file. 0 where none is marked."""
    document: str | None = None
    columns: Columns = ()


def paragraphs(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """The sentences, with those of a marked paragraph joined."""
    for paragraph, group in groupby(sentences, lambda sentence: sentence.paragraph):
        if not paragraph:
            yield from group
            continue
        parts = list(group)
        tokens = list(chain.from_iterable(part.tokens for part in parts))
        yield from [parts[0]._replace(tokens=tokens)] if len(tokens) <= LONGEST_PARAGRAPH else parts


def as_passage(sentence: Sentence) -> Passage:
    forms, tags, lemmas, spaces = zip(*sentence.tokens, strict=True)
    text, tokens = joined_tokens(forms, tags, lemmas, spaces)
    return Passage(text, sentence.line, tokens if any(tags) or any(lemmas) else None, *sentence[3:])


def joined_tokens(
    forms: Sequence[str], tags: Sequence[str], lemmas: Sequence[str | None], spaces: Sequence[str] | None = None
) -> tuple[str, tuple[TaggedToken, ...]]:
    """The text that the forms make, by default with a space between each two, and its tokens.

    With `spaces`, a token without a form shares the span of the one before it, as `le` does in French `du`.
    """
    spaced = list(map(add, forms, spaces or repeat(" "), strict=False))
    starts = list(accumulate(map(len, spaced[:-1]), initial=0))
    ends = list(map(add, starts, map(len, forms), strict=True))
    if spaces and "" in forms:
        for place in range(1, len(forms)):
            if not forms[place]:
                starts[place], ends[place] = starts[place - 1], ends[place - 1]
    # Twice as fast as calling the class, whose constructor is written in Python.
    tokens = tuple(map(tuple.__new__, repeat(TaggedToken), zip(starts, ends, tags, lemmas, strict=True)))
    return "".join(spaced)[: ends[-1]], tokens


def with_usable_tags(path: Path, passages: Iterable[Passage]) -> Iterator[Passage]:
    """A tag set in which we find no noun would leave no content word, so only the lemmas are kept of it."""
    rest, first, tags = iter(passages), [], []
    for passage in rest:
        first.append(passage)
        tags += [token.tag for token in passage.tokens or () if token.tag]
        if max(len(tags), len(first)) >= _TAGS_TO_JUDGE_BY:
            break
    if len(tags) < _TAGS_TO_JUDGE_BY or "n" in map(pos_letter, tags):
        yield from chain(first, rest)
        return
    log.warning(
        "%s: its tags, such as %s, are of no known tag set, so only its words and lemmas are used.", path, tags[0]
    )
    for passage in chain(first, rest):
        yield passage._replace(tokens=passage.tokens and tuple(token._replace(tag="") for token in passage.tokens))
