"""Sense-tagged corpora from untagged text: two unrelated words become the two senses of one.

The idea is from Gale, Church and Yarowsky (1992) and Schütze (1992).
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from wsd_core.corpus.contexts import Contexts
from wsd_core.corpus.model import Corpus, Instance
from wsd_core.errors import WsdError
from wsd_core.extraction.find import Found, search_sources
from wsd_core.extraction.masking import Mask
from wsd_core.extraction.pairing import count_nouns, nearest_in_frequency, unrelated_pairs
from wsd_core.extraction.sources import Text, read_sources
from wsd_core.text.annotation import annotate
from wsd_core.text.content import content_words
from wsd_core.text.language_check import check_language
from wsd_core.text.languages import require_known

FEWEST_CONTEXTS = 10
"""Per sense."""
_CANDIDATES_PER_PAIR = 6
_FEWEST_CANDIDATES = 40


class PseudowordCorpora(NamedTuple):
    """They share no word. Half of each sense's contexts are for training, and half for testing."""

    tune: Corpus
    test: Corpus


def pseudoword_corpora(
    sources: Sequence[Path],
    *,
    words: int = 10,
    max_contexts: int = 200,
    language: str = "en",
    encoding: str | None = None,
    stopwords: frozenset[str] | None = None,
    text_column: str = "text",
    seed: int = 0,
) -> PseudowordCorpora:
    """Up to `words` pseudowords for each corpus, each with up to `max_contexts` contexts per sense."""
    require_known(language)
    if words < 1 or max_contexts < FEWEST_CONTEXTS:
        raise WsdError(f"Ask for at least 1 word (--words) and {FEWEST_CONTEXTS} contexts (--max-contexts).")
    for source in sources:
        if str(source) == "-" or Path(source).is_fifo():
            raise WsdError(f"{source}: is a pipe, but the text must be read twice. Save it to a file first.")

    def texts() -> Iterator[Text]:
        return (source.as_text() for source in read_sources(sources, encoding, text_column))

    counts = {word: n for word, n in count_nouns(texts(), language, stopwords).items() if n >= FEWEST_CONTEXTS}
    how_many = max(_FEWEST_CANDIDATES, 2 * words * _CANDIDATES_PER_PAIR)
    candidates = nearest_in_frequency(counts, 2 * max_contexts, how_many, language)
    found = search_sources(texts(), candidates, language, max_contexts=max_contexts, seed=seed, distinct=True)
    # A repeated paragraph must not be both trained and tested on.
    instances = {
        word: tuple({occurrence.instance.text: occurrence.instance for occurrence in kept}.values())
        for word, kept in found.occurrences.items()
    }
    check_language([instance.text for kept in instances.values() for instance in kept], language)
    contexts = {
        word: content_words(annotate(Contexts(word, kept, 0, 0, language, stopwords)), pos="n")
        for word, kept in instances.items()
        if len(kept) >= FEWEST_CONTEXTS
    }
    pairs = unrelated_pairs(contexts, found.seen)[: 2 * words]
    if len(pairs) < 2:
        raise WsdError(
            f"The text is too small: it gives {len(pairs)} of the 2 pairs of unrelated words needed, each "
            f"word in {FEWEST_CONTEXTS} or more paragraphs. Give more text, or text on more topics."
        )

    def corpus(name: str, first: int) -> Corpus:
        merged = [
            instance
            for number in range(first, len(pairs), 2)
            for instance in _merged(f"pseudoword{number + 1}", pairs[number], instances, found, language, seed)
        ]
        return Corpus(name, tuple(merged), language, stopwords)

    # Dealt in turn, so that neither corpus gets the easier pairs.
    return PseudowordCorpora(corpus("tune", 0), corpus("test", 1))


def _merged(
    name: str,
    pair: tuple[str, str],
    instances: dict[str, tuple[Instance, ...]],
    found: Found,
    language: str,
    seed: int,
) -> list[Instance]:
    random = Random(f"{seed} {name}")
    masks = [Mask(name, [word, *found.forms[word]], language) for word in pair]
    merged = []
    for word, mask, other in zip(pair, masks, reversed(masks), strict=True):
        # A paragraph that holds both words has no one sense.
        kept = [mask.applied(instance) for instance in instances[word] if not other.occurs_in(instance.text)]
        random.shuffle(kept)
        merged += [instance._replace(split="test" if n % 2 else "train") for n, instance in enumerate(kept)]
    random.shuffle(merged)
    return [instance._replace(id=f"{name}.{n}", document=None) for n, instance in enumerate(merged, 1)]
