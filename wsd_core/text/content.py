"""The words of a context that say something about its target."""

from itertools import compress

import numpy as np

from wsd_core.arrays import Ints
from wsd_core.text.tags import POS_LETTERS, PartOfSpeech
from wsd_core.text.tokens import ContentWords, Tokens, numbered


def content_words(tokens: Tokens, *, pos: str) -> ContentWords:
    """The lemmas of the parts of speech in `pos`.

    Content words that came with an instance are kept just as given, whatever `pos` is.
    """
    wanted = np.zeros(len(PartOfSpeech), np.bool_)
    wanted[[PartOfSpeech.UNKNOWN, *(POS_LETTERS[letter] for letter in pos)]] = True
    places = np.flatnonzero(tokens.is_content & wanted.take(tokens.pos))
    row = _rows(places.searchsorted(tokens.offsets))
    head = tokens.heads.take(row)
    distance = np.where(head < 0, 1, np.abs(places - tokens.offsets.take(row) - head))
    lemma, lemmas = tokens.lemma.take(places), tokens.lemmas

    if given := tokens.given:
        renumbered, lemmas = numbered(lemmas + given.lemmas)
        kept = np.append(np.flatnonzero(~given.is_given[row]), len(row) + np.arange(len(given.lemma)))
        row = np.append(row, _rows(given.offsets))
        lemma = renumbered[np.append(lemma, len(tokens.lemmas) + given.lemma)]
        distance = np.append(distance, np.ones_like(given.lemma))
        kept = kept[np.argsort(row[kept], kind="stable")]
        row, lemma, distance = row[kept], lemma[kept], distance[kept]

    is_used = np.bincount(lemma, minlength=len(lemmas)) > 0
    return ContentWords(
        offsets=np.searchsorted(row, np.arange(len(tokens.offsets))).astype(np.int32),
        lemma=(is_used.cumsum(dtype=np.int32) - 1).take(lemma),
        distance=distance.astype(np.int32),
        lemmas=tuple(compress(lemmas, is_used.tolist())),
    )


def _rows(offsets: Ints) -> Ints:
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))
