"""What the analyser adds to a corpus that is exported: content words, and targets that are not marked."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count

from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.model import Corpus
from wsd_core.text.analyser import analyse
from wsd_core.text.content import content_words
from wsd_core.text.tokens import Tokens


def default_lemmas(corpus: Corpus) -> list[list[str]]:
    return _per_instance(corpus, lambda tokens: content_words(tokens, pos="n").lists())


def target_spans(corpus: Corpus) -> list[tuple[int, int] | None]:
    def spans(tokens: Tokens) -> Iterable[tuple[int, int] | None]:
        for first, head in zip(tokens.offsets, tokens.heads, strict=False):
            yield (int(tokens.start[first + head]), int(tokens.end[first + head])) if head >= 0 else None

    return _per_instance(corpus, spans)


def _per_instance[T](corpus: Corpus, per_context: Callable[[Tokens], Iterable[T]]) -> list[T]:
    """The values of each word's contexts, back in the corpus's order."""
    words = [word.contexts for word in split_by_word(corpus)]
    values = {
        contexts.word: dict(zip(contexts.positions, per_context(tokens), strict=True))
        for contexts, tokens in zip(words, analyse(words), strict=True)
    }
    places: dict[str, count[int]] = defaultdict(count)
    return [values[instance.word][next(places[instance.word])] for instance in corpus.instances]
