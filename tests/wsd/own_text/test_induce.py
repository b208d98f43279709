import gzip
import random
import shutil
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score

from sweep.run import sweep
from wsd.own_text.folder import subfolders
from wsd.own_text.groups import compare_groups
from wsd.own_text.induction import induce
from wsd.own_text.tagging import tag
from wsd_core.errors import WsdError
from wsd_core.induction.context_vectors import Bags
from wsd_core.mapping.clusters_to_senses import map_by_top_cluster
from wsd_core.stages import Display, Stage, System
from wsd_core.weights import Weights


def test_the_tables_hold_every_occurrence_in_input_order(crane, sample, texts):
    lines = pd.read_parquet(crane.page.parent / "occurrences.parquet")
    assert lines.text.tolist() == sample["crane"].text.tolist()
    assert lines.line.tolist() == list(range(1, 132, 2))
    assert set(lines.source) == {str(texts / "crane.txt")}
    assert {row.text[row.target_start : row.target_end].lower() for row in lines.itertuples()} == {"crane", "cranes"}
    # Each line has its own sense: most lines have the commonest gold sense of their induced one.
    shared = pd.crosstab(lines.sense.to_numpy(), sample["crane"].senses.to_numpy())
    assert shared.max(axis=1).sum() > 0.8 * len(lines)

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
    assert induce(tmp_path / "lemmas.parquet", out=tmp_path / "out", senses=2).senses["size"].tolist() == [6, 6]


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
    found = induce(tmp_path / "text.txt", word, language=language, keep_all=True).occurrences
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
        ({"language": "ru", "forms": {"crane": ["crane"]}}, "does not look like"),
        ({"system": "mfs"}, "induces no senses"),
        ({"senses": 99}, "--senses has 99"),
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
    with pytest.raises(WsdError, match="is part of the input"):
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


def test_archiving_moves_only_our_own_files(texts, tmp_path):
    out = tmp_path / "out"
    induce(texts, ["crane", "seal"], out)
    mine = [out / "notes.txt", out / "crane/tags.csv", out / "groups.parquet", out / "input.txt"]
    for path in mine:
        shutil.copy(texts / "crane.txt", path)
    induce(out / "input.txt", "crane", out)
    assert all(path.read_bytes() == (texts / "crane.txt").read_bytes() for path in mine)
    (archived,) = (tmp_path / "archive").iterdir()
    assert tag(archived, texts).word.nunique() == 2
    assert not (out / "index.html").exists()
    with pytest.raises(WsdError, match=r"groups\.parquet was not written by wsd induce"):
        induce(texts, "crane", out, by="file")
    with pytest.raises(WsdError, match="is part of the input"):
        induce(out / "../out/occurrences.parquet", out=out)
    assert len(list((tmp_path / "archive").iterdir())) == 1


def test_a_folder_of_the_first_release_is_archived_whole(texts, tmp_path):
    out = shutil.copytree(Path(__file__).parents[2] / "released/senses-1", tmp_path / "out")
    before = {path.name: path.read_bytes() for path in out.iterdir()}
    induce(texts, "seal", out)
    (archived,) = (tmp_path / "archive").iterdir()
    assert {path.name: path.read_bytes() for path in archived.iterdir()} == before


def test_the_order_of_the_file_changes_nothing(sample, tmp_path):
    def by_position(contexts):
        return [2 * place < len(contexts) for place in range(len(contexts))]

    rows, found = sample["crane"].sort_values("senses"), []
    for order in (rows, rows[::-1]):
        order.to_csv(tmp_path / "lines.csv", index=False)
        found.append(induce(tmp_path / "lines.csv", system=by_position).occurrences.set_index("id").sense[rows.id])
    assert found[0].equals(found[1])
    assert adjusted_rand_score(rows.senses, found[0]) < 0.1


def test_the_seed_reaches_the_system(texts):
    def by_seed(contexts, seed=0):
        return random.Random(seed).choices("ab", k=len(contexts))

    def by_global_state(contexts):
        return random.choices("ab", k=len(contexts))

    for system in (by_seed, by_global_state):
        first, again, other = (induce(texts, "crane", system=system, seed=seed).occurrences for seed in (1, 1, 2))
        assert first.equals(again)
        assert adjusted_rand_score(first.sense, other.sense) < 0.5


def test_a_run_brings_its_language_and_stop_words(texts, tmp_path):
    (tmp_path / "stop.txt").write_text("and of")
    experiment = {"system": "senses", "tune": "sample-tune", "objective": "ari", "grid": {"senses": [2]}}
    sweep(experiment, stopwords=tmp_path / "stop.txt", language="eu", out=tmp_path / "run", workers=0)
    (tmp_path / "stop.txt").unlink()
    found = induce(texts, "crane", from_run=tmp_path / "run")
    assert "eu" in found.rule.replace("(", " ").split()
    assert "the" in set(found.senses.words.explode())
    assert not {"and", "of"} & set(found.senses.words.explode())


def test_repeats_and_names_are_set_aside(crane, texts, tmp_path):
    footer = "Crane photograph {}: all rights reserved. Subscribe to our newsletter for offers and news of each bird."
    people = "The poet Hart Crane wrote a sonnet.", "A novel by Stephen Crane sold well.", "She thanked Mr. Crane."
    (tmp_path / "web.txt").write_text("\n\n".join([*people, *map(footer.format, range(40))]))
    sources = [texts / "crane.txt", tmp_path / "web.txt"]
    found = induce(sources, "crane", tmp_path / "out")
    aside = found.occurrences.dropna(subset="set_aside")
    assert aside.text[aside.set_aside == "name"].tolist()[:3] == list(people)
    assert len(aside) >= 42
    assert aside.sense.isna().equals(aside.set_aside == "name")
    assert found.occurrences.sense.equals(tag(tmp_path / "out", sources).sense)
    by_file = compare_groups(found.occurrences, "file").groups
    assert by_file.groupby("sense")["size"].sum().to_dict() == found.senses.set_index("sense")["size"].to_dict()
    assert "newsletter" not in set(found.senses.words.explode())
    assert found.senses.share.sum() > 0.9
    assert tag(tmp_path / "out", tmp_path / "web.txt").set_aside[:3].tolist() == ["name"] * 3
    assert "newsletter" in set(induce(sources, "crane", keep_all=True).senses.words.explode())


@pytest.mark.parametrize("options", ["--senses 1", "--system hyperlex --set p1=500"])
def test_a_word_may_show_one_sense(texts, tmp_path, wsd_command, options):
    said = wsd_command("induce", texts, "--word", "crane", *options.split(), "--out", "out").stdout
    assert "The text shows one sense" in said
    tagged = tag(tmp_path / "out", texts)
    assert tagged.sense.value_counts().tolist() == [len(tagged)]


def test_a_system_may_name_its_senses_by_words_of_its_own(texts):
    def sides(contexts):
        return np.array([int("bird" in text) for text in contexts.texts])

    system = System(
        "namer",
        [
            Stage("sides", sides, ["contexts"]),
            Stage("clusters", lambda sides: Weights.from_labels(sides, 2), ["sides"]),
            Stage("names", lambda sides: Bags.of(("hoist", "heron"), csr_array(np.eye(2)[sides])), ["sides"]),
            Stage("answers", map_by_top_cluster, ["clusters", "training"]),
        ],
        display=Display(naming="names"),
    )
    found = induce(texts, "crane", system=system)
    assert found.senses.substitutes.tolist() == [["hoist"], ["heron"]]
    assert (found.occurrences.sense == "heron").equals(found.occurrences.text.str.contains("bird"))


def test_subfolders_stay_inside_and_apart():
    names = list(subfolders(["Bank", "bank", "../up", "..", "a/b", "a b", "index.html"]).values())
    assert len({name.casefold() for name in names} - {"index.html"}) == 7
    assert not any("/" in name or name.startswith(".") for name in names)
