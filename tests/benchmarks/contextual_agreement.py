"""How well `wsd induce --system contextual` agrees with the senses of four words, on 300 contexts each.

Run: python -m tests.benchmarks.contextual_agreement
"""

import random
from dataclasses import replace

from tests.benchmarks.bench_induce import agreement
from wsd_core.corpus.datasets.load import load_corpus


def sampled(corpus, size=300):
    kept = []
    for word in sorted({instance.word for instance in corpus.instances}):
        kept += random.Random(0).sample([one for one in corpus.instances if one.word == word], size)
    return replace(corpus, instances=tuple(instance._replace(split="test") for instance in kept))


if __name__ == "__main__":
    scores = {}
    for name in ("coarsewsd", "line", "interest"):
        scores |= agreement(sampled(load_corpus(name)), "contextual")
    print(*(f"{word}: ARI {index:.2f}, {senses} senses" for word, (index, senses) in scores.items()), sep="\n")
    print(f"mean: {sum(index for index, _ in scores.values()) / len(scores):.2f}")
