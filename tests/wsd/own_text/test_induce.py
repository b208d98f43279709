import gzip
import random
import shutil
import sys

import networkx as nx
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from sweep.run import sweep
from wsd.own_text.folder import subfolders
from wsd.own_text.induction import induce
from wsd_core.errors import WsdError


def test_the_tables_hold_every_occurrence_in_input_order(crane, sample, texts):
    lines = pd.read_parquet(crane.page.parent / "occurrences.parquet")
    assert lines.text.tolist() == sample["crane"].text.tolist()
    assert lines.line.tolist() == list(range(1, 132, 2))
    assert set(lines.source) == {str(texts / "crane.txt")}
    assert {row.text[row.target_start : row.target_end].lower() for row in lines.itertuples()} == {"crane", "cranes"}
    assert adjusted_rand_score(sample["crane"].senses, lines.sense.fillna("")) > 0.6

    senses = pd.read_parquet(crane.page.parent / "senses.parquet").set_index("sense")
    assert senses["size"].to_dict() == lines.sense.value_counts().to_dict()
    assert {"flock", "nest"} <= set(senses.words["bird"])
    assert set(senses.examples["bird"]) <= set(lines.text[lines.sense == "bird"])


def test_the_graph_gives_words_their_senses(crane):
    graph = nx.read_graphml(crane.page.parent / "graph.graphml")
    assert graph.nodes["flock"]["sense"] == "bird" != graph.nodes["steel"]["sense"]
    assert graph.has_edge("bird", "flock")


def test_the_command_reports_forms_and_lists_the_words_that_it_cannot_do(wsd_command, texts, tmp_path):
    (tmp_path / "words.txt").write_text("\ufeffseal\r\n\r\n# rare\r\njoystick\r\nzeppelin\r\ncrane\r\n")
    arguments = "--words", "words.txt", "--forms", "crane=crane", "--senses", 3, "--out", "out"
    said = wsd_command("induce", texts, *arguments).stdout
    assert "lemmas of nouns" in said
    assert "Forms: crane 46." in said
    assert "joystick is too rare: 1 of the 10" in said
    assert "zeppelin never occurs" in said
    assert len(pd.read_parquet(tmp_path / "out/seal/senses.parquet")) == 3
    assert 'href="crane/senses.html"' in (tmp_path / "out/index.html").read_text()


def test_a_line_without_evidence_gets_no_sense(texts, tmp_path):
    (tmp_path / "more.txt.gz").write_bytes(gzip.compress(b"It was a crane.\n"))
    last = induce([texts / "crane.txt", tmp_path / "more.txt.gz"], "crane").occurrences.iloc[-1]
    assert (last.text, pd.isna(last.sense), last.confidence) == ("It was a crane.", True, 0)


def test_tags_in_the_input_change_nothing(crane, sample, tmp_path):
    sample["crane"].to_csv(tmp_path / "tagged.csv", index=False)
    found = induce(tmp_path / "tagged.csv", "crane").occurrences
    assert found.id.tolist() == sample["crane"].id.tolist()
    assert found.sense.equals(crane.occurrences.sense)


def test_a_phrase_is_a_target_and_no_evidence_for_itself(texts, tmp_path):
    (tmp_path / "text.txt").write_text((texts / "crane.txt").read_text().replace(" crane", " tower crane"))
    found = induce(tmp_path / "text.txt", "tower crane")
    assert set(found.forms["tower crane"]) == {"tower crane", "tower cranes"}
    assert "bird" in set(found.senses.sense)
    assert not {"tower", "crane"} & set(found.senses.words.explode())


def test_a_sweeps_tuned_setting_can_be_used(texts, tmp_path):
    experiment = {"system": "senses", "tune": "sample-tune", "objective": "ari", "grid": {"senses": [1, 4]}}
    sweep(experiment, out=tmp_path / "run", workers=0)
    assert len(induce(texts, "crane", from_run=tmp_path / "run").senses) == 4


def test_given_lemmas_need_no_text(tmp_path):
    lemmas = [["loan", "cash"], ["river", "mud"]] * 6
    pd.DataFrame({"word": "bank", "lemmas": lemmas}).to_parquet(tmp_path / "lemmas.parquet")
    assert induce(tmp_path / "lemmas.parquet", out=tmp_path / "out").senses["size"].tolist() == [6, 6]


@pytest.mark.parametrize(
    ("language", "word", "frame", "topics"),
    [
        ("de", "Bank", "Bei der Bank waren {}.", ["Geld Konto Kredit Kunde Zinsen", "Park Baum Sonne Wiese Holz"]),
        ("ro", "broască", "Lângă broasca sunt {}.", ["lac baltă stuf insecte noroi", "ușă cheie clanță poartă lacăt"]),
    ],
)
def test_other_languages(tmp_path, language, word, frame, topics):
    chance = random.Random(0)
    lines = [frame.format(", ".join(chance.sample(topic.split(), 3))) for topic in topics * 15]
    (tmp_path / "text.txt").write_text("\n\n".join(lines), encoding="utf-8")
    found = induce(tmp_path / "text.txt", word, language=language).occurrences
    assert adjusted_rand_score([0, 1] * 15, found.sense) == 1


def test_another_systems_clusters_merge_down(texts, sample):
    run = {"system": "hyperlex", "setting": {"p1": 1, "p2": 2, "p3": 0.5, "p5": 1}}
    slivers = induce(texts / "crane.txt", "crane", **run).occurrences
    merged = induce(texts / "crane.txt", "crane", senses=2, **run).occurrences
    assert slivers.sense.nunique() > 4
    assert merged.sense.nunique() == 2
    assert (merged.groupby(slivers.sense).sense.nunique() == 1).all()
    assert adjusted_rand_score(sample["crane"].senses, merged.sense.fillna("")) > 0.4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"words": "zeppelin"}, "zeppelin never occurs"),
        ({"language": "xx"}, "Unknown language"),
        ({"language": "ru", "forms": {"crane": ["crane"]}}, "does not look like"),
        ({"system": "mfs"}, "induces no senses"),
        ({"senses": 99}, "--senses has 99"),
        ({"system": "hyperlex", "setting": {"p1": 500}}, "finds no sense"),
    ],
)
def test_bad_input_is_explained_and_nothing_written(texts, tmp_path, arguments, message):
    with pytest.raises(WsdError, match=message):
        induce(texts / "crane.txt", **{"words": "crane", "out": tmp_path / "out"} | arguments)
    assert not (tmp_path / "out").exists()


def test_earlier_results_are_archived_and_survive_a_failure(texts, tmp_path):
    out = tmp_path / "out"
    first = induce(texts, "crane", out).page.read_bytes()
    with pytest.raises(WsdError):
        induce(texts, "zeppelin", out)
    assert (out / "senses.html").read_bytes() == first
    induce(texts, "seal", out)
    (archived,) = (tmp_path / "archive").iterdir()
    assert (archived / "senses.html").read_bytes() == first
    with pytest.raises(WsdError, match="would be read as text"):
        induce(tmp_path, "seal", out)


def test_a_folder_that_is_not_ours_is_left_alone(texts, tmp_path):
    (tmp_path / "senses.html").write_text("mine")
    with pytest.raises(WsdError, match="holds other files"):
        induce(texts, "crane", tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS allows no such name")
def test_a_file_name_that_is_not_text(texts, tmp_path):
    file = shutil.copy(texts / "crane.txt", tmp_path / "caf\udce9.txt")
    assert induce(file, "crane", tmp_path / "out").occurrences.source[0].endswith("caf\ufffd.txt")


def test_subfolders_stay_inside_and_apart():
    names = list(subfolders(["Bank", "bank", "../up", "..", "a/b", "a b", "index.html"]).values())
    assert len({name.casefold() for name in names} - {"index.html"}) == 7
    assert not any("/" in name or name.startswith(".") for name in names)
