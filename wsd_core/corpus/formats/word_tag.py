"""Text with a tag after each word: `banks/NNS`, `banks_NNS`, or with a lemma too, `banks/NNS/bank`."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from wsd_core.corpus.decoding import open_text
from wsd_core.corpus.formats.reading import Format, Passage, Reading, Source
from wsd_core.corpus.formats.sentences import LONGEST_PARAGRAPH, SENTENCE_ENDS, Sentence, Token, as_passage
from wsd_core.text.tags import pos_letter

_MARKS = "/_|"
_SHAPES = [
    re.compile(rf"(?P<form>.+)[{mark}](?P<tag>[^\d{mark}][^{mark}]{{0,20}}){lemma}")
    for mark in _MARKS
    for lemma in (rf"[{mark}](?P<lemma>[^{mark}]+)", "(?P<lemma>)")
]
# The Penn Treebank puts brackets around phrases, and a row of = between paragraphs.
_NO_TOKEN = re.compile(r"[\[\]]|=+")


def _shape(source: Source) -> re.Pattern[str] | None:
    """How nearly all of the first words are tagged, if they are."""
    if sum(map(source.start[:500].count, _MARKS)) < len(source.start[:500].split()) / 4:
        return None
    words = [word for word in source.start[:20_000].split() if not _NO_TOKEN.fullmatch(word)][:300]
    for shape in _SHAPES:
        tags = [token["tag"] for token in map(shape.fullmatch, words) if token]
        # Chinese corpora have the tags n and v.
        known = sum(bool(pos_letter(tag.upper())) or tag in ("n", "v") for tag in tags)
        if len(tags) >= max(2, 0.9 * len(words)) and known >= 0.1 * len(tags):
            return shape
    return None


def _sentences(source: Source, shape: re.Pattern[str]) -> Iterator[Sentence]:
    """Each line is a sentence, unless the sentences' full stops show that the lines are wrapped."""

    @lru_cache(maxsize=2**16)
    def token(word: str) -> Token:
        word = unicodedata.normalize("NFC", word)
        if not (parts := shape.fullmatch(word)):
            return word, "", None, " "
        return parts["form"].replace("\\/", "/"), parts["tag"].upper(), parts["lemma"] or None, " "

    def tokens_of(line: str) -> list[Token]:
        return [token(word) for word in line.split() if word[0] not in "[]=" or not _NO_TOKEN.fullmatch(word)]

    sample = [[form in SENTENCE_ENDS for form, *_ in tokens_of(line)] for line in source.start.split("\n")[:200]]
    is_wrapped = any(map(any, sample)) and 2 * sum(any(ends[-2:]) for ends in sample) < sum(map(bool, sample))
    sentence = Sentence(1, [])
    with open_text(source.path, source.encoding) as lines:
        for number, line in enumerate(lines, 1):
            tokens = tokens_of(line)
            for place, each in enumerate(tokens, 1):
                sentence = sentence if sentence.tokens else Sentence(number, [])
                sentence.tokens.append(each)
                is_divided = is_wrapped or len(tokens) > LONGEST_PARAGRAPH
                is_last = place == len(tokens) and not is_wrapped
                if is_last or (is_divided and each[0] in SENTENCE_ENDS) or len(sentence.tokens) == LONGEST_PARAGRAPH:
                    yield sentence
                    sentence = Sentence(number, [])
    if sentence.tokens:
        yield sentence


def _passages(source: Source) -> Iterator[Passage]:
    if shape := _shape(source):
        yield from map(as_passage, _sentences(source, shape))


FORMAT = Format(
    "word/TAG", lambda source: bool(_shape(source)), lambda source: Reading(passages=_passages(source)), holds="text"
)
