"""wsd train and wsd tag --examples beside tf-idf with logistic regression: accuracy on held-out lines, and speed.

`python -m tests.benchmarks.bench_tagging [DRAWS]` prints the accuracies alone.
"""

import pickle
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

import wsd
from tests.benchmarks.timing import Comparison, run_wsd, seconds
from wsd_core.corpus.datasets.registry import status

CORPORA = ("coarsewsd", "line", "hard", "serve", "interest")
WITH_SCIKIT_LEARN = """
import pickle, sys, pandas as pd
table = pd.read_csv(sys.argv[2])
with open(sys.argv[1], "rb") as file:
    pipeline = pickle.load(file)
chances = pipeline.predict_proba(table.text)
table.assign(sense=pipeline.classes_[chances.argmax(axis=1)], confidence=chances.max(axis=1)).to_parquet(sys.argv[3])
"""


def lines_of(name):
    """Per word: its training lines and its held-out lines, as plain text without the corpus's own tokens."""
    table = pd.DataFrame(
        [(one.id, one.word, one.text, *one.head, one.senses[0], one.split) for one in wsd.load_corpus(name).instances],
        columns=["id", "word", "text", "target_start", "target_end", "sense", "split"],
    )
    for word, rows in table.groupby("word"):
        train, test = (rows[rows.split == split].drop(columns="split") for split in ("train", "test"))
        yield word, train, test[~test.text.isin(train.text)]


def plain_classifier(examples):
    return make_pipeline(TfidfVectorizer(), LogisticRegression(max_iter=1000)).fit(examples.text, examples.sense)


def accuracies(train, test, sizes, folder):
    """A row per draw of examples. The other training lines are untagged text, for our systems alone."""
    untagged, new, given = (Path(folder, f"{name}.parquet") for name in ("untagged", "new", "examples"))
    train.drop(columns="sense").to_parquet(untagged)
    test.drop(columns="sense").to_parquet(new)
    wsd.induce(untagged, out=Path(folder, "induced"))
    for seed, size in enumerate(sizes):
        examples = train.sample(frac=1, random_state=seed).groupby("sense").head(size or len(train))
        examples.to_parquet(given)
        wsd.train(train.assign(sense=examples.sense), Path(folder, "trained"))
        trained = wsd.tag(Path(folder, "trained"), new)
        corrected = wsd.tag(Path(folder, "induced"), new, examples=given)
        # The induced senses alone: each takes the commonest name among its examples, or else the commonest of all.
        induced = wsd.tag(Path(folder, "induced"), given).sense.to_numpy()
        names = examples.sense.groupby(induced).agg(lambda tags: tags.value_counts().index[0])
        answers = {
            "wsd train": trained.sense,
            "--examples": corrected.sense,
            "tf-idf + LR": plain_classifier(examples).predict(test.text),
            "induced alone": corrected.induced_sense.map(names).fillna(examples.sense.value_counts().index[0]),
            "commonest": [train.sense.value_counts().index[0]] * len(test),
        }
        right = {name: np.asarray(own) == test.sense.to_numpy() for name, own in answers.items()}
        yield (
            {"examples": f"{size} a sense" if size else "all"}
            | {name: own.mean() for name, own in right.items()}
            | {
                "confidence": trained.confidence.mean(),
                "its AUC": roc_auc_score(right["wsd train"], trained.confidence),
            }
        )


def print_accuracies(draws=5):
    rows = []
    for word, train, test in (one for name in CORPORA for one in lines_of(name)):
        with tempfile.TemporaryDirectory() as folder:
            rows += [{"word": word} | row for row in accuracies(train, test, [3] * int(draws) + [None], folder)]
    print((100 * pd.DataFrame(rows).groupby(["examples", "word"], sort=False).mean()).sort_index().round(1).to_string())


def speeds(folder):
    ((_, train, _),) = lines_of("line")
    new = pd.concat(part for _, *parts in lines_of("line") for part in parts).drop(columns="sense")
    model, pipeline, text, out = (Path(folder, name) for name in ("model", "pipeline.pickle", "new.csv", "out.parquet"))
    wsd.train(train, model)
    pipeline.write_bytes(pickle.dumps(plain_classifier(train)))

    def with_scikit_learn():
        with mock.patch.object(sys, "argv", ["", pipeline, text, out]):
            exec(WITH_SCIKIT_LEARN, {})

    for copies in (1, 10):
        pd.concat([new.assign(id=new.id + f".{copy}") for copy in range(copies)]).to_csv(text, index=False)
        job, peer = f"tagging {copies * len(new):,} lines", "tf-idf and logistic regression"
        yield Comparison(
            f"{job}, whole command",
            peer,
            seconds(
                lambda: subprocess.run([sys.executable, "-c", WITH_SCIKIT_LEARN, pipeline, text, out], check=True), 1
            ),
            seconds(lambda: run_wsd("tag", model, text, "--out", out, "--force"), 1),
            goal=1,
        )
        yield Comparison(
            f"{job}, in Python",
            peer,
            seconds(with_scikit_learn),
            seconds(lambda: wsd.tag(model, text, out=out, force=True)),
            goal=1,
        )


def run():
    if any(status(name) != "installed" for name in CORPORA):
        print(f"bench_tagging needs these corpora under $WSD_DATA: {', '.join(CORPORA)}")
        return
    print_accuracies()
    with tempfile.TemporaryDirectory() as folder:
        yield from speeds(folder)


if __name__ == "__main__":
    print_accuracies(*sys.argv[1:])
