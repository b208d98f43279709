"""The words that are looked for, and the test of whether a stretch of text is one of them."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from wsd_core.arrays import Array
from wsd_core.cache import cached_arrays, digest
from wsd_core.errors import WsdError, alternatives
from wsd_core.extraction.matcher import Matcher, match_key
from wsd_core.text.analyser import analyser_digest
from wsd_core.text.inflection import Forms, inflected_forms, named_word
from wsd_core.text.languages import SEGMENTERS
from wsd_core.text.segmenters import segment
from wsd_core.text.tags import POS_LETTERS, UNTAGGED, PartOfSpeech, TaggedToken, part_of_speech
from wsd_core.text.tokeniser import code_points
from wsd_core.text.usage import JUDGED, PARTICLES, Uses, can_be, has_later_particle

log = logging.getLogger(__name__)

_NO_LEMMA = (None, "", "<unknown>")


class Form(NamedTuple):
    word: str
    spelling: str
    uses: Uses | None = None
    """The parts of speech in which this spelling is the word. None is any."""
    particle: str | None = None
    """What must follow the object, where a phrasal verb is written in two pieces: "took it off"."""

    @property
    def name(self) -> str:
        return f"{self.spelling} … {self.particle}" if self.particle else self.spelling


class Hit(NamedTuple):
    form: Form
    start: int
    end: int


class Wanted:
    """`given` replaces the forms of some words. With `literal`, a spelling counts whatever its part of speech."""

    def __init__(self, words: Sequence[str], given: Mapping[str, Sequence[str]], language: str, literal: bool) -> None:
        _check(words, given)
        self.words, self.language, self._given = list(dict.fromkeys(words)), language, given
        self._key = lru_cache(2**16)(lambda spelling: match_key(spelling, language).casefold())
        inflected = _cached_forms([word for word in self.words if word not in given], language, literal)
        self.forms: list[Form] = []
        for word in self.words:
            own: dict[str, Form] = {}
            for spelling, uses in inflected.get(word, dict.fromkeys(given.get(word, ()))).items():
                own.setdefault(match_key(spelling, language), Form(word, spelling, uses))
            self.forms += own.values()
            if language == "en" and not literal and word not in given:
                self.forms += _separated(word, list(own.values()))
        self._has_warned = language in JUDGED

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher([form.spelling for form in self.forms], self.language)

    def fits(self, form: Form, text: str, start: int, end: int, tag: str = UNTAGGED) -> bool:
        """Whether a form that is spelt at `text[start:end]` is its word there."""
        if form.particle and not has_later_particle(text, end, form.particle):
            return False
        if form.uses is None:
            return True
        if tag != UNTAGGED:
            return part_of_speech(tag) in form.uses
        if not self._has_warned:
            self._has_warned = True
            log.warning("%s is taken in every part of speech: to tag this language, pass --analyser.", form.word)
        return can_be(form.uses, text, start, end, self.language)

    def may_be_in(self, text: str) -> bool:
        """A quick test, so that most text need not be tagged."""
        if self.language in SEGMENTERS:
            return self._stems.search(text) is not None
        return len(self.matcher.find(text, code_points(text)).form) > 0

    def hits(self, text: str, tokens: Sequence[TaggedToken] | None = None) -> list[Hit]:
        """By the text's own tokens, if it has any."""
        if tokens is None and self.language in SEGMENTERS:
            tokens = segment(text, self.language) if self.may_be_in(text) else ()
        if tokens is not None:
            return list(self._tagged_hits(text, tokens))
        matches = zip(*(column.tolist() for column in self.matcher.find(text, code_points(text))), strict=True)
        spelt = (Hit(self.forms[form], start, end) for form, start, end in matches)
        return [hit for hit in spelt if self.fits(hit.form, text, hit.start, hit.end)]

    @cached_property
    def _stems(self) -> re.Pattern[str]:
        """Japanese words change their ends, and する and くる even their starts."""
        stems = {form.spelling[0] if self.language == "ja" else form.spelling for form in self.forms}
        stems |= set("しさせきこ") if stems & set("すく") else set()
        return re.compile("|".join(map(re.escape, stems)), re.IGNORECASE)

    @cached_property
    def _by_key(self) -> dict[str, list[Form]]:
        """With an empty entry for each beginning of a key, at which a run of tokens may go on."""
        by_key = defaultdict(list)
        for form in self.forms:
            key = self._key(form.spelling)
            by_key[key].append(form)
            for length in range(1, len(key)):
                by_key.setdefault(key[:length], [])
        return dict(by_key)

    def _tagged_hits(self, text: str, tokens: Sequence[TaggedToken]) -> Iterator[Hit]:
        key, by_key, seen = self._key, self._by_key, set()
        for first, (start, end, tag, lemma) in enumerate(tokens):
            spelt = key(text[start:end])
            own = spelt if lemma in _NO_LEMMA else key(lemma)
            if spelt not in by_key and own not in by_key:
                continue
            forms = [(form, end) for form in self._of_token(spelt, None if lemma in _NO_LEMMA else own)]
            for beginning in dict.fromkeys((spelt, own)):
                forms += self._phrases(text, tokens, first, beginning)
            for form, stop in forms:
                if (form.word, start) not in seen and self.fits(form, text, start, stop, tag):
                    seen.add((form.word, start))
                    yield Hit(form if form.particle else form._replace(spelling=text[start:stop]), start, stop)

    def _of_token(self, spelt: str, lemma: str | None) -> Iterator[Form]:
        """The file's lemma decides, except for forms that the user gave."""
        by_spelling = self._by_key.get(spelt, [])
        yield from (form for form in by_spelling if lemma is None or form.word in self._given or " " in spelt)
        for form in self._by_key.get(lemma or "", []):
            # The lemma "found" is not find, though a form of find is spelt so.
            is_lemma = lemma == self._key(named_word(form.word, self.language)[0])
            if form.word not in self._given and (is_lemma or form.uses is None or form.particle):
                yield form

    def _phrases(self, text: str, tokens: Sequence[TaggedToken], last: int, key: str) -> Iterator[tuple[Form, int]]:
        """The forms that begin with `key` and go on past the token `last`, each with its end."""
        if key not in self._by_key:
            return
        for place in range(last + 1, len(tokens)):
            start, end, _, lemma = tokens[place]
            is_same_span, spelt = start < tokens[last].end, self._key(text[start:end])
            gap = " " * (start != tokens[last].end)
            for piece in dict.fromkeys(filter(None, ("" if is_same_span else spelt, self._key(lemma or "")))):
                yield from ((form, end) for form in self._by_key.get(key + gap + piece, []))
                yield from self._phrases(text, tokens, place, key + gap + piece)
            # A hyphen is passed over, and so is the second word of a contraction.
            if spelt and not is_same_span:
                return


def _cached_forms(words: list[str], language: str, literal: bool) -> dict[str, Forms]:
    """Reading a dictionary backwards takes longer than searching a book."""

    def compute() -> dict[str, Array]:
        forms = inflected_forms(words, language, literal=literal)
        return {"json": np.frombuffer(json.dumps(forms, default=sorted).encode(), np.uint8)}

    if not words:
        return {}
    stored = cached_arrays("forms", digest(words, literal, analyser_digest(language)), compute)
    return {
        word: {form: uses and frozenset(map(PartOfSpeech, uses)) for form, uses in forms.items()}
        for word, forms in json.loads(stored["json"].tobytes()).items()
    }


def _separated(word: str, forms: list[Form]) -> Iterator[Form]:
    _, *rest = forms[0].spelling.lower().split()
    if len(rest) == 1 and rest[0] in PARTICLES and POS_LETTERS[named_word(word, "en")[1] or "v"] == PartOfSpeech.VERB:
        yield from (Form(word, form.spelling.split()[0], frozenset({PartOfSpeech.VERB}), rest[0]) for form in forms)


def _check(words: Sequence[str], given: Mapping[str, Sequence[str]]) -> None:
    for word, spellings in given.items():
        if word not in words:
            raise WsdError(f"Forms are given for {word}, which is not looked for. {alternatives(word, words)}")
        if isinstance(spellings, str) or not spellings:
            raise WsdError(f"The forms of {word} are {spellings!r}. Give a list of at least one.")
    for spelling in (*words, *(form for spellings in given.values() for form in spellings)):
        if not any(map(str.isalnum, spelling)):
            raise WsdError(f"Cannot look for {spelling!r}, which has no letter. Give a word.")
