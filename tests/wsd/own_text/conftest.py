from importlib.resources import files

import pandas as pd
import pytest

from wsd.own_text.induction import induce


@pytest.fixture(scope="session")
def sample():
    folder = files("wsd_core.corpus.datasets") / "sample"
    table = pd.concat([pd.read_csv(folder / name, sep="\t") for name in ("tune.tsv", "test.tsv")])
    return {word.removesuffix(".n"): rows for word, rows in table.groupby("word")}


@pytest.fixture(scope="session")
def texts(sample, tmp_path_factory):
    """A folder with a plain file per sample word. Paragraph i is on line 2i + 1."""
    folder = tmp_path_factory.mktemp("texts")
    for word, rows in sample.items():
        (folder / f"{word}.txt").write_text("\n\n".join(rows.text) + "\n", encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def crane(texts, tmp_path_factory):
    return induce(texts / "crane.txt", "crane", tmp_path_factory.mktemp("crane"))
