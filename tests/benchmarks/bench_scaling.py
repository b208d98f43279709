"""Every command's function on an input, and on one ten times its size in each direction; and the command itself.

The inputs are S2LS's paragraphs dealt out to made-up words, so that no larger input repeats a smaller one.
"""

import itertools
import logging
import os
import random
import tempfile
from pathlib import Path
from unittest.mock import patch

import pandas as pd

import wsd
from tests.benchmarks.timing import Comparison, run_wsd, seconds

SHAPES = {"small": (4, 300, 1), "words": (40, 300, 1), "contexts a word": (4, 3000, 1), "context length": (4, 300, 10)}


def write_inputs(folder, n_words, n_contexts, n_joined):
    instances = list(wsd.load_corpus("s2ls").instances)
    random.Random(0).shuffle(instances)
    source, rows = iter(instances), []
    for word, number in itertools.product(range(n_words), range(n_contexts)):
        parts, name = list(itertools.islice(source, n_joined)), f"zq{chr(97 + word // 26)}{chr(97 + word % 26)}"
        text = f"{name} " + " ".join(" ".join(part.text.split()) for part in parts)
        split = "train" if number % 3 else "test"
        rows.append({"id": f"{name}.{number}", "word": name, "text": text, "split": split, "senses": parts[0].word[0]})
    table = pd.DataFrame(rows)
    table.to_csv(folder / "corpus.csv", index=False)
    table.query("split == 'test'")[["word", "id", "senses"]].to_csv(folder / "key", sep=" ", header=False, index=False)
    (folder / "text.txt").write_text("\n".join(table.text), encoding="utf-8")
    (folder / "words.txt").write_text("\n".join(table.word.unique()))
    return list(table.word.unique())


def jobs(folder, words):
    """By name: the function's call, and the command's arguments. Later ones read what earlier ones wrote."""
    corpus, text, key, run, model = (folder / name for name in ("corpus.csv", "text.txt", "key", "run", "model"))
    outs = (folder / f"out{number}" for number in itertools.count())
    both = {"tune": corpus, "test": corpus}
    yield (
        "sweep p180",
        lambda: wsd.sweep("p180", **both, out=run, workers=0, fresh=True),
        (*("sweep", "p180", "--tune", corpus, "--test", corpus, "--out", run, "--fresh"),),
    )
    for system in ("hyperlex", "hyperlex-plus", "louvain", "knn", "bootstrap", "linear"):
        yield (
            f"evaluate {system}",
            lambda name=system: wsd.evaluate(corpus, name),
            ("evaluate", corpus, "--system", system),
        )
    yield "score", lambda: wsd.score_answers(key, key), ("score", key, key)
    yield "score --clusters", lambda: wsd.score_clusters(key, key), ("score", key, key, "--clusters")
    yield "compare", lambda: wsd.compare([run, f"{run}:mfs"]), ("compare", run, f"{run}:mfs")
    yield "report", lambda: wsd.report(run), ("report", run)
    yield (
        "induce",
        lambda: wsd.induce(text, words, model),
        ("induce", text, "--words", folder / "words.txt", "--out", model),
    )
    yield "tag", lambda: wsd.tag(model, text), ("tag", model, text)
    yield (
        "data export",
        lambda: wsd.export_corpus(corpus, f"{next(outs)}.parquet"),
        (*("data", "export", corpus, "--out", folder / "exported.parquet"),),
    )
    yield (
        "data pseudowords",
        lambda: wsd.make_pseudowords([text], next(outs)),
        (*("data", "pseudowords", text, "--out", folder / "pseudo"),),
    )


def run():
    logging.disable(logging.WARNING)
    small = {}
    for shape, sizes in SHAPES.items():
        with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, WSD_CACHE=f"{folder}/cache"):
            for name, call, arguments in jobs(Path(folder), write_inputs(Path(folder), *sizes)):
                # The command goes first, so it pays for analysing the text, and the function is warm.
                by_command = seconds(lambda: run_wsd(*arguments), repeats=1)  # noqa: B023
                taken = seconds(call, repeats=3 if shape == "small" else 1)
                if shape == "small":
                    small[name] = taken, by_command
                else:
                    note = f"the command: {by_command:.1f} s, and {small[name][1]:.1f} s on the small input"
                    yield Comparison(
                        f"{name}, 10x the {shape}", "10 small runs", 10 * small[name][0], taken, None, note
                    )
    logging.disable(logging.NOTSET)
