import io
import json
import shutil
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from wsd.own_text.induction import induce
from wsd.own_text.tagging import tag
from wsd_core.errors import WsdError
from wsd_core.mapping.clusters_to_senses import map_by_top_cluster
from wsd_core.stages import Stage, System
from wsd_core.text.languages import stop_words
from wsd_core.weights import Weights

NEW = "The crane built a nest in the marsh.\n\n=A crane lifted steel onto the ship.\n\nIt was a crane.\n"


def by_birds(contexts):
    return [bool({"bird", "flock", "nest", "marsh"} & set(context.lemmas)) for context in contexts]


class Median(NamedTuple):
    length: float

    def sides(self, texts):
        return Weights.from_labels(np.array([int(len(text) > self.length) for text in texts]), 2)


def median_length(contexts) -> Median:
    return Median(np.median([len(text) for text in contexts.texts]))


BY_LENGTH = System(
    "by-length",
    [
        Stage("model", median_length, ["contexts"]),
        Stage("clusters", lambda model, contexts: model.sides(contexts.texts), ["model", "contexts"]),
        Stage("answers", map_by_top_cluster, ["clusters", "training"]),
    ],
)


@pytest.fixture
def new(tmp_path):
    (tmp_path / "new.txt").write_text(NEW)
    return tmp_path / "new.txt"


@pytest.mark.parametrize(
    "run",
    [
        {},
        {"senses": 4, "forms": {"crane": ["crane"]}, "setting": {"pos": "nva"}},
        {"system": "hyperlex", "setting": {"p1": 2, "p5": 2}},
        {"system": "hyperlex-plus", "senses": 3},
        {"system": "louvain"},
        {"system": "chinese-whispers", "senses": 2},
        {"system": by_birds},
        {"system": BY_LENGTH},
    ],
)
def test_the_inductions_own_text_gets_its_own_senses(texts, tmp_path, run):
    (tmp_path / "stop.txt").write_text(" ".join([*stop_words("en"), "site"]))
    induced = induce(texts, "crane", tmp_path / "out", stopwords=tmp_path / "stop.txt", **run).occurrences
    assert induced.sense.nunique() > 1
    pd.testing.assert_frame_equal(tag(tmp_path / "out", texts), induced)


def test_the_command_tags_standard_input_and_keeps_formulas_as_text(crane, wsd_command):
    said = wsd_command("tag", crane.page.parent, "-", stdin=NEW).stdout
    table = pd.read_csv(io.StringIO(said), sep="\t")
    bird, machine, neither = table.sense.fillna("")
    assert (bird, neither) == ("bird", "") and machine in set(crane.senses.sense) - {"bird"}
    assert table.text[1].startswith("'=A crane")


def test_a_system_without_a_model_tags_new_text_by_its_words(texts, new, tmp_path):
    induce(texts, "crane", tmp_path / "out", system=by_birds)
    first, second, third = tag(tmp_path / "out", new).sense
    assert first == "bird" != second
    assert pd.isna(third)


def test_a_users_own_model_runs_only_when_named(texts, new, tmp_path):
    induce(texts, "crane", tmp_path / "out", system=BY_LENGTH)
    assert tag(tmp_path / "out", new, system=BY_LENGTH).sense.value_counts().tolist() == [3]
    assert pd.isna(tag(tmp_path / "out", new).sense[2])
    with pytest.raises(WsdError, match="made with by-length"):
        tag(tmp_path / "out", new, system="hyperlex")


def test_no_output_replaces_an_input(crane, new, tmp_path):
    model = shutil.copytree(crane.page.parent, tmp_path / "model")
    lines, examples = tmp_path / "lines.csv", tmp_path / "examples.csv"
    for path in (lines, examples):
        tag(model, new, out=path)
    (tmp_path / "link.csv").symlink_to(lines)
    for out in (tmp_path / "model/../lines.csv", tmp_path / "link.csv", examples, model / "occurrences.parquet"):
        before = out.read_bytes()
        with pytest.raises(WsdError, match="is part of the input"):
            tag(model, lines, examples=examples, out=out, force=True)
        assert out.read_bytes() == before


def test_many_words_come_in_input_order(texts, tmp_path):
    induce(texts, ["seal", "crane"], tmp_path / "out")
    (tmp_path / "new.txt").write_text("A crane in its nest.\n\nA seal on the beach.\n\nA crane on a ship.\n")
    assert tag(tmp_path / "out", tmp_path / "new.txt").word.tolist() == ["crane", "seal", "crane"]
    assert tag(tmp_path / "out/seal", tmp_path / "new.txt").line.tolist() == [3]


def test_text_without_the_word_gives_an_empty_table(crane, texts):
    table = tag(crane.page.parent, texts / "bass.txt")
    assert table.empty
    assert table.dtypes.equals(crane.occurrences.dtypes)


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.jsonl", "t.parquet"])
def test_a_file_is_replaced_only_by_force(crane, new, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(WsdError, match="--force"):
        tag(crane.page.parent, new, out=tmp_path / name)
    assert (tmp_path / name).read_text() == "mine"
    first = tag(crane.page.parent, new, out=tmp_path / name, force=True)
    again = tag(crane.page.parent, tmp_path / name)
    assert again[["id", "sense", "text"]].equals(first[["id", "sense", "text"]])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "has version 3"),
        (
            {"learnt": {"system": "planted:run", "is_built_in": True, "setting": {}, "outputs": {"model": {}}}},
            "no system named",
        ),
        ({"sense_of_label": {"npz": "x"}}, "damaged"),
    ],
)
def test_a_foreign_model_is_refused_and_imports_nothing(crane, new, tmp_path, monkeypatch, change, message):
    folder = shutil.copytree(crane.page.parent, tmp_path / "model")
    (folder / "model.json").write_text(json.dumps(json.loads((folder / "model.json").read_text()) | change))
    (tmp_path / "planted.py").write_text("open('imported', 'w')")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(WsdError, match=message):
        tag(folder, new)
    assert not (tmp_path / "imported").exists()


def test_pickled_arrays_are_refused(crane, new, tmp_path):
    folder = shutil.copytree(crane.page.parent, tmp_path / "model")
    np.savez(folder / "model.npz", array_0=np.array([print], dtype=object))
    with pytest.raises(WsdError, match=r"damaged.*allow_pickle"):
        tag(folder, new)
