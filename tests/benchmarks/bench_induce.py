"""wsd induce with no settings: its agreement with the tags of ten words, and its time beside scikit-learn's.

`python -m tests.benchmarks.bench_induce [SYSTEM]` prints the agreement alone, for any system.
"""

import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from sweep.engine.plan import run_setting
from tests.benchmarks.timing import Comparison, seconds
from wsd.own_text.induction import induce
from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.datasets.export import export_corpus
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.datasets.registry import status
from wsd_core.systems.senses import SENSES

CORPORA = ("coarsewsd", "line", "interest", "hard", "serve", "russe")


def agreement(corpus, system="senses"):
    """Per word: the adjusted Rand index and the number of senses. Lines without evidence are one more cluster."""
    with tempfile.TemporaryDirectory() as folder:
        (table,) = export_corpus(corpus, Path(folder) / "text.jsonl", lemmas=False)
        found = induce(table, system=system, language=corpus.language).occurrences
    gold = {(instance.word, instance.id): instance.senses[0] for instance in corpus.instances}
    return {
        word: (adjusted_rand_score([gold[word, id_] for id_ in rows.id], rows.sense.fillna("")), rows.sense.nunique())
        for word, rows in found.groupby("word")
    }


def only_main_senses(corpus):
    """Each word used in one sense, its most frequent."""
    counts = Counter((instance.word, instance.senses[0]) for instance in corpus.instances)
    main = dict(sorted(counts, key=counts.get))
    return replace(corpus, instances=tuple(one for one in corpus.instances if one.senses[0] == main[one.word]))


def print_agreement(system="senses"):
    indexes = []
    for corpus in map(load_corpus, CORPORA):
        alone = agreement(only_main_senses(corpus), system)
        for word, (index, n_senses) in agreement(corpus, system).items():
            print(f"{word:12} ARI {index:.2f} with {n_senses} senses; its main sense alone shows {alone[word][1]}")
            indexes.append(index)
    print(f"{'mean':12} ARI {np.mean(indexes):.2f}")


def with_scikit_learn(lemma_lists):
    """The usual recipe: latent semantic analysis, then k-means with the best silhouette from 2 to 8."""
    steps = TfidfVectorizer(analyzer=list, min_df=2), TruncatedSVD(20, random_state=0), Normalizer()
    vectors = make_pipeline(*steps).fit_transform(lemma_lists)
    partitions = [KMeans(k, random_state=0).fit_predict(vectors) for k in range(2, 9)]
    return max(partitions, key=lambda labels: silhouette_score(vectors, labels, sample_size=1000, random_state=0))


def run():
    if any(status(name) != "installed" for name in CORPORA):
        print(f"bench_induce needs these corpora under $WSD_DATA: {', '.join(CORPORA)}")
        return
    print_agreement()
    words, setting = split_by_word(load_corpus("line")), SENSES.setting({})
    (given,) = run_setting(SENSES, words, setting, ["words"])
    lemma_lists = given["words"].lists()
    yield Comparison(
        "senses of line, from its content words",
        "scikit-learn: LSA, k-means, silhouette",
        seconds(lambda: with_scikit_learn(lemma_lists)),
        seconds(lambda: run_setting(SENSES, words, setting, ["clusters"], given)),
        goal=2,
    )


if __name__ == "__main__":
    print_agreement(*sys.argv[1:])
