"""The words of a context that say something about its target."""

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
    places = np.flatnonzero(tokens.is_content & wanted[tokens.pos])
    row = _rows(tokens.offsets)[places]
    head = tokens.heads[row]
    distance = np.where(head < 0, 1, np.abs(places - tokens.offsets[row] - head))
    lemma, lemmas = tokens.lemma[places], tokens.lemmas
    kept = np.arange(len(places))

    if given := tokens.given:
        renumbered, lemmas = numbered(lemmas + given.lemmas)
        kept = np.append(kept[~given.is_given[row]], len(row) + np.arange(len(given.lemma)))
        row = np.append(row, _rows(given.offsets))
        lemma = renumbered[np.append(lemma, len(tokens.lemmas) + given.lemma)]
        distance = np.append(distance, np.ones_like(given.lemma))
        kept = kept[np.argsort(row[kept], kind="stable")]

    is_used = np.bincount(lemma[kept], minlength=len(lemmas)) > 0
    return ContentWords(
        offsets=np.searchsorted(row[kept], np.arange(len(tokens.offsets))).astype(np.int32),
        lemma=(is_used.cumsum(dtype=np.int32) - 1)[lemma[kept]],
        distance=distance[kept].astype(np.int32),
        lemmas=tuple(lemmas[number] for number in np.flatnonzero(is_used).tolist()),
    )


def _rows(offsets: Ints) -> Ints:
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))
