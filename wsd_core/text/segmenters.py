"""The words of languages that are written without spaces."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise

from wsd_core.errors import needs_extra
from wsd_core.text.tags import UNTAGGED, TaggedToken

type _Segmenter = Callable[[str], Iterator[TaggedToken]]

_JIEBA_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "d": "ADV"}
_JIEBA_TAGS |= dict.fromkeys(("nr", "ns", "nt", "nrt", "nrfg"), "PROPN") | {"vn": "NOUN", "an": "NOUN", "eng": "NOUN"}
_SUDACHI_TAGS = {"名詞": "NOUN", "動詞": "VERB", "形容詞": "ADJ", "形状詞": "ADJ", "副詞": "ADV"}
_SUDACHI_TAGS |= {"固有名詞": "PROPN", "数詞": "NUM"}
# Sudachi refuses a text of more than 48 kB.
_STRETCH = re.compile(r"[^。\n]{1,4000}。?|。")


def segment(text: str, language: str, whole: tuple[int, int] | None = None) -> tuple[TaggedToken, ...]:
    """The tokens of a text in one of `SEGMENTERS`. No token crosses an end of the span `whole`."""
    cuts = [0, *(whole or ()), len(text)]
    return tuple(
        token._replace(start=stretch.start() + token.start, end=stretch.start() + token.end)
        for start, end in pairwise(cuts)
        for stretch in _STRETCH.finditer(text, start, end)
        for token in _segmenter(language)(stretch[0])
        if stretch[0][token.start : token.end].strip()
    )


@cache
def _segmenter(language: str) -> _Segmenter:
    with needs_extra("languages", f"Finding the words of the language {language}"):
        if language == "zh":
            return _chinese()
        return _japanese() if language == "ja" else _by_icu(language)


def _chinese() -> _Segmenter:
    import rjieba

    @cache
    def parts(word: str) -> list[str]:
        """The dictionary lists many compounds, such as 苹果公司. One that is two longer words is cut into them."""
        halves = ([word[:cut], word[cut:]] for cut in range(2, len(word) - 1))
        return next((two for two in halves if all(map(rjieba.has_word, two))), [word])

    def tokens(text: str) -> Iterator[TaggedToken]:
        start = 0
        for word, tag in rjieba.tag(text):
            for part in parts(word):
                yield TaggedToken(start, start + len(part), _JIEBA_TAGS.get(tag) or _JIEBA_TAGS.get(tag[0], "X"))
                start += len(part)

    return tokens


def _japanese() -> _Segmenter:
    import sudachidict_small  # noqa: F401 - so that its absence is reported like that of the library
    from sudachipy import Dictionary

    tokeniser = Dictionary(dict="small").tokenizer("A")

    def tokens(text: str) -> Iterator[TaggedToken]:
        for word in tokeniser.tokenize(text):
            kind, subkind = word.part_of_speech()[:2]
            tag = _SUDACHI_TAGS.get(subkind) or _SUDACHI_TAGS.get(kind, "X")
            yield TaggedToken(word.begin(), word.end(), tag, word.dictionary_form())

    return tokens


def _by_icu(language: str) -> _Segmenter:
    from icu4py.breakers import WordBreaker

    def tokens(text: str) -> Iterator[TaggedToken]:
        # The library's own offsets count UTF-16 units.
        start = 0
        for word in WordBreaker(text, language):
            yield TaggedToken(start, start + len(word), UNTAGGED)
            start += len(word)

    return tokens
