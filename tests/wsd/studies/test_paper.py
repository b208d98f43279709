"""The reproduction's machinery, on the sample. `wsd paper` itself never uses the sample."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from sweep.engine.plan import run_setting
from sweep.evaluation import evaluate
from sweep.executors import open_executor
from sweep.store.folder import open_run
from wsd.studies.reproduction.build import CAPTIONS, reproduce
from wsd.studies.reproduction.paper_tables import PUBLISHED
from wsd.studies.reproduction.side_experiments import WITHOUT_TEST_CONTEXTS, best_by_word, held_out
from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.errors import WsdError
from wsd_core.systems.hyperlex import HYPERLEX


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("paper")


@pytest.fixture(scope="module")
def paper(out):
    with open_executor(0) as executor:
        return reproduce(load_corpus("sample-tune"), load_corpus("sample-test"), out, executor)


def test_the_tables_hold_each_grids_tuned_setting(paper, out):
    first, second, overview = (pd.read_csv(out / f"{name}.csv") for name in ("table1", "table2", "overview"))
    for grid, run in paper.runs.items():
        assert dict(zip(first.parameter, first[f"{grid} ours"], strict=True)).items() <= run.tuned_setting.items()
        ours = evaluate("sample-test", from_run=run.folder)
        expected = [*ours.words.precision, ours.scores["precision"], run.trials.precision.max()]
        assert second[f"{grid} ours"].tolist() == pytest.approx(expected, abs=1e-6)
        at_theirs = evaluate("sample-test", setting=PUBLISHED["best"][grid]).scores["precision"]
        expected = [PUBLISHED["precision"]["test"][grid] / 100, at_theirs, ours.scores["precision"]]
        assert overview[overview.setting == grid].S3LS.tolist() == pytest.approx(expected, abs=1e-6)
    assert first.set_index("parameter")["p6700 range"]["p6"] == "0.6-0.95"
    assert {f"{name}.{kind}" for name in CAPTIONS for kind in ("md", "tex")} | {"figure2.pdf", "figure2.png"} <= {
        path.name for path in out.iterdir()
    }


def test_the_tables_replace_no_file_of_the_users(paper, tmp_path):
    (tmp_path / "overview.md").write_text("my notes")
    with pytest.raises(WsdError, match="--force"):
        paper.write_tables(tmp_path)
    assert (tmp_path / "overview.md").read_text() == "my notes"
    paper.write_tables(tmp_path, force=True)
    assert "hubs" in (tmp_path / "overview.md").read_text("utf-8")


def test_the_variants_graph_is_that_of_a_corpus_without_test_contexts():
    corpus = held_out(load_corpus("sample-test"))
    smaller = replace(corpus, instances=tuple(one for one in corpus.instances if one.split != "test"))

    def edges(system, corpus):
        found = run_setting(system, split_by_word(corpus), HYPERLEX.setting({"p1": 1}), ["graph"])
        return [
            [
                (counts.lemmas[counts.vertices[u]], counts.lemmas[counts.vertices[v]], w)
                for u, v, w in zip(*counts.edges, strict=True)
            ]
            for counts in (outputs["graph"].counts for outputs in found)
        ]

    assert edges(WITHOUT_TEST_CONTEXTS, corpus) == edges(HYPERLEX, smaller) != edges(HYPERLEX, corpus)


def test_tuning_per_word_sees_all_the_text_and_no_test_tag():
    corpus = load_corpus("sample-test")
    held = {one.id: one for one in held_out(corpus).instances}
    assert len(held) == len(corpus.instances)
    for one in corpus.instances:
        assert (held[one.id].split == "base") == (one.split == "test") == (not held[one.id].senses)
    assert {(word.contexts.n_train, word.contexts.n_test) for word in split_by_word(held_out(corpus))} == {(29, 15)}


def test_each_word_is_tested_with_its_own_best_setting(paper, out):
    run, corpus = open_run(out / "held-out"), load_corpus("sample-test")
    most, correct = run.words.groupby("word").correct.max(), 0
    for word, setting in best_by_word(run).items():
        assert evaluate(held_out(corpus), setting=setting).words.set_index("word").correct[word] == most[word]
        correct += evaluate(corpus, setting=setting).words.set_index("word").correct[word]
    assert paper.tables["per-word"].frame.precision.iloc[-1] == pytest.approx(correct / 66)


def test_the_command_needs_the_real_corpora(wsd_command, tmp_path):
    done = wsd_command("paper", "--workers", 0, env={"WSD_DATA": tmp_path / "none"}, fails=True)
    assert "make data" in done.stderr
    assert not (tmp_path / "results").exists()


def test_the_reference_table_agrees_with_what_we_compute_today(real_data):
    """If this fails after a deliberate change, run `wsd paper --reference results/reference`."""
    real_data("senseval2-english-ls")
    folder = Path(__file__).parents[3] / "results/reference"
    settings = pd.read_csv(folder / "table1.csv", index_col="parameter")
    committed = pd.read_csv(folder / "table2.csv", index_col="word").loc["all of S2LS"]
    corpus = load_corpus("s2ls:n")
    today = {"mfs": evaluate(corpus, "mfs"), "default": evaluate(corpus)}
    today |= {grid: evaluate(corpus, setting=settings[f"{grid} ours"].to_dict()) for grid in PUBLISHED["best"]}
    for name, found in today.items():
        assert committed[f"{name} ours"] == pytest.approx(found.scores["precision"], abs=1e-6), name
    assert 100 * today["mfs"].scores["precision"] == pytest.approx(PUBLISHED["precision"]["tune"]["mfs"], abs=0.05)
