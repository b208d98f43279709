import json
from pathlib import Path

import pytest
from sklearn.metrics import adjusted_rand_score

from sweep.evaluation import evaluate
from sweep.reports.comparison import compare
from sweep.store.folder import open_run
from wsd import corpus_frame, score_clusters
from wsd_core.errors import WsdError


@pytest.fixture
def answers(tmp_path):
    """answers(name, n) is a file that gets the first n of 100 instances right. Its words have 25 each."""

    def write(name, n_right, n_lines=100):
        lines = (f"w{n // 25} {n} {'right' if n < n_right else 'wrong'}\n" for n in range(n_lines))
        (tmp_path / name).write_text("".join(lines))
        return tmp_path / name

    return write


def test_answer_files(answers):
    found = compare([answers("a", 75), answers("b", 50), answers("c", 74)], key=answers("key", 100))
    assert found.systems.score.tolist() == [0.75, 0.5, 0.74]
    pairs = found.pairs.set_index(["first", "second"])
    assert pairs.difference.to_dict() == pytest.approx({("a", "b"): 0.25, ("a", "c"): 0.01, ("b", "c"): -0.24})
    assert pairs.p_holm["a", "b"] == 3 * pairs.p["a", "b"] < 0.001
    assert pairs.p["a", "c"] > 0.3
    # Paired, since their own intervals are some 17 points wide.
    assert 0 <= pairs.low["a", "c"] < pairs.high["a", "c"] < 0.05


def test_a_gain_on_one_word_is_not_significant_by_word(answers):
    found = compare([answers("a", 75), answers("b", 50)], key=answers("key", 100), by="word")
    assert found.pairs.difference[0] == 0.25
    assert found.pairs.p[0] > 0.2


def test_abstaining_lowers_recall_but_not_precision(answers):
    files, key = [answers("a", 40, n_lines=40), answers("b", 50)], answers("key", 100)
    assert compare(files, key=key).systems.score.tolist() == [0.4, 0.5]
    assert compare(files, key=key, measure="precision").systems.score.tolist() == [1, 0.5]


def test_grain(answers, tmp_path):
    (tmp_path / "sensemap").write_text("right 2 wrong\n")
    files, key = [answers("a", 0), answers("b", 50)], answers("key", 100)
    found = compare(files, key=key, grain="mixed", sensemap=tmp_path / "sensemap")
    assert found.systems.score.tolist() == [0.5, 0.75]


def test_a_run_is_its_tuned_setting(grid_run, tmp_path):
    evaluate("sample-test", from_run=grid_run.folder).write_answers(tmp_path / "own")
    found = compare([grid_run, f"{grid_run.folder}:mfs", tmp_path / "own"])
    selection = grid_run.selection.set_index("role")
    assert found.systems.system.tolist() == ["grid", "grid:mfs", "own"]
    assert found.systems.tried.fillna(0).tolist() == [12, 1, 0]
    assert found.systems.score.tolist() == pytest.approx(selection.test_score[["tuned", "mfs", "tuned"]].tolist())
    assert found.pairs.p[1] == 1


def test_a_clustering_measure(make_run):
    run = make_run("ari", objective="ari", grid={"p1": 1, "p5": [1, 3]})
    found = compare([run, f"{run.folder}:default"], measure="ari")
    expected = run.selection.set_index("role").test_score[["tuned", "default"]]
    assert (found.by, found.systems.score.tolist()) == ("word", pytest.approx(expected.tolist()))


def test_only_shared_instances_count(grid_run, tmp_path, caplog):
    rows = grid_run.predictions.query("role == 'tuned'")[:30]
    lines = [f"{row.word} {row.id} {' '.join(row.gold)}\n" for row in rows.itertuples()]
    key = tmp_path / "key"
    key.write_text("".join([*lines, "other.n 1 x\n"]))
    found = compare([grid_run, key], key=key)
    assert (found.instances, found.systems.score.tolist()) == (30, [rows.correct.mean(), 1])
    assert "only the 30" in caplog.text

    key.write_text(f"{rows.word.iloc[0]} {rows.id.iloc[0]} another-sense\n")
    with pytest.raises(WsdError, match="same corpus"):
        compare([grid_run, key], key=key)


def test_bad_input(answers, grid_run, make_run):
    a, key = answers("a", 1), answers("key", 100)
    for sources, options, message in [
        ([a], {"key": key}, "at least two"),
        ([a, a], {}, "--key"),
        ([a, a], {"key": key, "measure": "recal"}, "Did you mean recall"),
        ([a, a], {"key": key, "measure": "ari", "by": "instance"}, "only per word"),
        ([a, a], {"key": answers("one-word", 9, n_lines=9), "by": "word"}, "one word"),
        ([a, grid_run], {"key": key}, "shares no test instance"),
        ([a, grid_run], {}, "answers none"),
        ([grid_run, make_run("untested", test=None)], {}, "--test"),
    ]:
        with pytest.raises(WsdError, match=message):
            compare(sources, **options)


def test_formats(answers):
    found = compare([answers("my_best", 75), answers("b", 50)], key=answers("key", 100))
    assert "+25.0" in found.text()
    assert "| my_best " in found.markdown()
    assert found.latex().count(r"\begin{tabular}") == 2
    assert r"my\_best" in found.latex()


def test_the_command(answers, wsd_command):
    done = wsd_command("compare", answers("a", 75), answers("b", 50), "--key", answers("key", 100), "--json")
    found = json.loads(done.stdout)
    assert (found["pairs"][0]["difference"], found["systems"][0]["tried"]) == (0.25, None)


@pytest.fixture(scope="module")
def untagged(tmp_path_factory):
    """The sample as an induction benchmark: no training split."""
    path = tmp_path_factory.mktemp("corpus") / "untagged.parquet"
    corpus_frame("sample-test").assign(split="test").to_parquet(path)
    return path


@pytest.fixture(scope="module")
def seeded_run(make_run, untagged):
    return make_run("seeded", system="random", objective="b_cubed", seeds=[1, 2, 3], test=["sample-test", untagged])


def test_one_of_several_test_corpora_is_chosen(seeded_run, grid_run):
    with pytest.raises(WsdError, match="Choose one with --corpus"):
        compare([seeded_run, f"{seeded_run.folder}:mfs"])
    with pytest.raises(WsdError, match="Did you mean sample-test"):
        compare([seeded_run, grid_run], corpus="sample-tset")
    assert compare([seeded_run, grid_run]).instances == 66


@pytest.mark.parametrize("measure", ["recall", "precision", "b_cubed"])
def test_a_run_with_seeds_has_the_figure_of_its_own_tables(seeded_run, grid_run, measure):
    tuned = seeded_run.selection.query("role == 'tuned' and corpus == 'sample-test'").iloc[0]
    assert compare([seeded_run, grid_run], measure=measure).systems.score[0] == pytest.approx(tuned[f"test_{measure}"])


def test_a_function_is_averaged_over_the_seeds_too(seeded_run):
    sources = [seeded_run, "one-cluster"]
    ours, named = (compare(sources, measure=given, corpus="sample-test") for given in (adjusted_rand_score, "ari"))
    assert ours.systems.score.tolist() == pytest.approx(named.systems.score.tolist())
    assert ours.baselines.system.tolist() == ["random"]


def test_a_users_measure_is_named_as_in_an_experiment(make_run, answers):
    name = "sklearn.metrics:adjusted_rand_score"
    files, key = [answers("a", 60), answers("b", 30)], answers("key", 60)
    assert compare(files, key=key, measure=name).systems.equals(compare(files, key=key, measure="ari").systems)

    def count(gold, clusters):
        return len(set(clusters))

    count.__module__ = "gone"
    run = make_run("own", objective=count, grid={"p1": 1, "p5": [1, 3]})
    found = compare([run, f"{run.folder}:default"], measure="gone:count")
    assert found.systems.score[0] == pytest.approx(run.selection.set_index("role").test_score["tuned"])
    with pytest.raises(WsdError, match="gone"):
        compare(files, key=key, measure="gone:count")


def test_without_training_tags_runs_are_compared_by_their_clusters(seeded_run):
    sources, corpus = [seeded_run, f"{seeded_run.folder}:one-cluster"], seeded_run.info["data"]["test"][1]["name"]
    found = compare(sources, corpus=corpus)
    expected = seeded_run.selection.set_index(["corpus", "role"]).test_score[corpus][["tuned", "one-cluster"]]
    assert (found.measure, found.systems.score.tolist()) == ("b_cubed", pytest.approx(expected.tolist()))
    with pytest.raises(WsdError, match="no training tags"):
        compare(sources, corpus=corpus, measure="recall")


@pytest.mark.parametrize(("text", "message"), [("", "holds no answers"), ("w0 0 cluster.1\n", "If they are clusters")])
def test_files_that_can_only_score_zero_are_refused(answers, tmp_path, text, message):
    (tmp_path / "empty").write_text(text)
    with pytest.raises(WsdError, match=message):
        compare([tmp_path / "empty", tmp_path / "empty"], key=answers("key", 100))


def test_the_trivial_clusterings_stand_beside_a_clustering_measure(answers):
    files, key = [answers("a", 60), answers("b", 30)], answers("key", 60)
    found = compare(files, key=key, measure="fuzzy_b_cubed")
    beside = score_clusters(files[0], key, graded=True).baselines
    assert found.baselines.score.tolist() == [beside[name]["fuzzy_b_cubed"] for name in ("one_cluster", "random")]
    assert len(found.pairs) == 1
    assert "one-cluster" in found.text()
    assert compare(files, key=key).baselines.empty


def test_a_released_run_is_compared_as_it_was_scored():
    run = open_run(Path(__file__).parents[2] / "released/run-1")
    found = compare([run, f"{run.folder}:mfs"])
    assert found.systems.score.tolist() == pytest.approx(
        run.selection.set_index("role").test_recall[["tuned", "mfs"]].tolist()
    )
    assert compare([run, f"{run.folder}:one-cluster"], measure="ari").systems.score[1] == 0
