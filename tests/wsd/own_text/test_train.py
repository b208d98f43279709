import numpy as np
import pandas as pd
import pytest

import wsd
from wsd_core.errors import WsdError


def by_length(contexts, cut=200):
    return [len(context.text) > cut for context in contexts]


def by_last_letter(contexts, training):
    letters = [ord(text[-2]) for text in contexts.texts[contexts.test]]
    return wsd.Weights.from_labels(np.array(letters, dtype=int) % len(training.senses), len(training.senses))


ONLY_ANSWERS = wsd.System("only-answers", [wsd.Stage("answers", by_last_letter, ["contexts", "training"])])


@pytest.fixture(scope="module")
def held_out(sample, tmp_path_factory):
    rows = pd.concat(sample[word] for word in ("crane", "pitch", "spring")).query("split == 'test'")
    path = tmp_path_factory.mktemp("held-out") / "lines.csv"
    rows[["id", "word", "text"]].to_csv(path, index=False)
    return path


@pytest.mark.parametrize(
    ("system", "setting"),
    [
        ("few-shot", {}),
        ("linear", {"topics": 0, "decay": 0.5}),
        ("knn", {"second_answer": "never", "tfidf": True}),
        ("bootstrap", {"per_sense": 2}),
        ("mfs", {}),
        ("hyperlex", {"p1": 2, "p5": 2}),
        ("senses", {}),
        (by_length, {"cut": 220}),
        (ONLY_ANSWERS, {}),
    ],
)
def test_a_tagger_answers_as_its_system_does_in_an_evaluation(held_out, tmp_path, system, setting):
    wsd.train("sample-tune", tmp_path / "tagger", system=system, setting=setting)
    tagged = wsd.tag(tmp_path / "tagger", held_out, system=None if isinstance(system, str) else system).set_index("id")
    expected = wsd.evaluate("sample-tune", system, setting).predictions.set_index("id")
    assert tagged.sense.to_dict() == expected.answer.str[0].to_dict()
    assert tagged.confidence.between(0, 1).all()
    assert tagged.confidence.nunique() > 50


@pytest.mark.parametrize("system", ["few-shot", "knn", "hyperlex"])
def test_a_lines_tag_does_not_depend_on_the_others(sample, tmp_path, system):
    wsd.train(sample["seal"].query("split == 'train'"), tmp_path / "tagger", system=system)
    rows, found = sample["seal"].query("split == 'test'")[["text"]], []
    for lines in (rows, rows[:2]):
        lines.to_csv(tmp_path / "new.csv", index=False)
        found.append(wsd.tag(tmp_path / "tagger", tmp_path / "new.csv")[:2])
    pd.testing.assert_frame_equal(*found)


def test_knn_gives_the_better_of_its_two_answers(held_out, tmp_path):
    wsd.train("sample-tune", tmp_path / "tagger", system="knn")
    expected = wsd.evaluate("sample-tune", "knn", {"second_answer": "never"}).predictions.set_index("id").answer.str[0]
    assert wsd.tag(tmp_path / "tagger", held_out).set_index("id").sense.to_dict() == expected.to_dict()


def test_a_corpus_without_a_split_is_learnt_whole_and_a_test_split_never(sample, tmp_path):
    rows = sample["crane"]
    assert wsd.train(rows.drop(columns="split"), tmp_path / "all").senses["size"].sum() == len(rows)
    senses = wsd.train(rows.assign(senses=rows.senses.where(rows.split == "train", "leak")), tmp_path / "split").senses
    assert senses.set_index("sense")["size"].to_dict() == rows.query("split == 'train'").senses.value_counts().to_dict()


def test_a_users_system_runs_only_when_named(held_out, tmp_path, caplog):
    wsd.train("sample-tune", tmp_path / "own", system=ONLY_ANSWERS)
    wsd.train("sample-tune", tmp_path / "linear", system="linear")
    assert wsd.tag(tmp_path / "own", held_out).equals(wsd.tag(tmp_path / "linear", held_out))
    assert "Name it with --system" in caplog.text


def test_the_commands_use_a_runs_tuned_setting(held_out, wsd_command, tmp_path):
    grid = {"k": [5], "second_answer": ["never"]}
    run = wsd.sweep(
        {"system": "knn", "tune": "sample-tune", "test": "sample-tune", "grid": grid}, out=tmp_path / "run", workers=0
    )
    assert "crane.n: 44 examples" in wsd_command("train", "sample-tune", "--from-run", "run", "--out", "tagger").stdout
    wsd_command("tag", "tagger", held_out, "--out", "tags.parquet")
    expected = wsd.evaluate("sample-tune", from_run=run.folder).predictions.set_index("id").answer.str[0]
    assert pd.read_parquet(tmp_path / "tags.parquet").set_index("id").sense.to_dict() == expected.to_dict()


def test_one_example_of_one_sense_is_a_tagger(texts, tmp_path):
    wsd.train(pd.DataFrame({"word": ["crane"], "text": ["A crane."], "sense": ["only one"]}), tmp_path / "tagger")
    assert set(wsd.tag(tmp_path / "tagger", texts).sense) == {"only one"}


def test_untagged_text_makes_up_for_few_examples(sample, texts, tmp_path):
    rows, right = sample["pitch"], []
    for base in (None, texts / "pitch.txt"):
        wsd.train(rows.groupby("senses").head(3).drop(columns="split"), tmp_path / "tagger", base=base)
        right.append(np.mean(wsd.tag(tmp_path / "tagger", texts / "pitch.txt").sense.to_numpy() == rows.senses))
    assert right[1] > right[0] + 0.05


def test_an_encoders_tagger_answers_as_in_an_evaluation(sample, tmp_path):
    rows, setting = sample["bass"], {"encoder": "sentence-transformers/all-MiniLM-L6-v2", "backend": "cpu", "layer": 2}
    try:
        expected = wsd.evaluate(rows, "contextual-supervised", setting).predictions.set_index("id").answer.str[0]
    except WsdError as error:
        pytest.skip(str(error))
    wsd.train(rows, tmp_path / "tagger", system="contextual-supervised", setting=setting)
    rows.query("split == 'test'").to_csv(tmp_path / "new.csv", index=False)
    assert wsd.tag(tmp_path / "tagger", tmp_path / "new.csv").set_index("id").sense.to_dict() == expected.to_dict()


def test_a_spacy_pipeline_serves_induce_train_and_tag(sample, texts, tmp_path):
    nlp = pytest.importorskip("spacy", reason="needs the extra spacy").blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "NOUN"})
    ruler.add([[{"LOWER": {"IN": ["bird", "birds", "flock", "nest", "zorp"]}}]], {"LEMMA": "fowl"})
    nlp.to_disk(analyser := str(tmp_path / "pipeline"))
    (tmp_path / "new.txt").write_text("The zorp of the crane.")
    induced = wsd.induce(texts / "crane.txt", "crane", tmp_path / "induced", senses=2, analyser=analyser)
    assert "fowl" in set(induced.senses.sense)
    assert wsd.tag(tmp_path / "induced", tmp_path / "new.txt").sense.tolist() == ["fowl"]
    sample["crane"].groupby("senses").head(3).to_csv(tmp_path / "few.csv", index=False)
    assert wsd.tag(tmp_path / "induced", tmp_path / "new.txt", examples=tmp_path / "few.csv").sense.tolist() == ["bird"]
    examples = pd.DataFrame({"word": "crane", "text": ["A crane nest.", "A crane hook."], "sense": ["b", "a"]})
    for system in ("linear", "knn"):
        wsd.train(
            examples,
            tmp_path / "trained",
            system=system,
            analyser=analyser,
            setting={"k": 1, "second_answer": "never"} if system == "knn" else {},
        )
        (tmp_path / "new.txt").write_text("A crane zorp.")
        assert wsd.tag(tmp_path / "trained", tmp_path / "new.txt").sense.tolist() == ["b"]


def test_nothing_of_the_users_is_replaced(crane, sample, tmp_path):
    with pytest.raises(WsdError, match="holds other files"):
        wsd.train("sample-tune", crane.page.parent)
    with pytest.raises(WsdError, match="no tagged instance"):
        wsd.train(sample["crane"].drop(columns="senses"), tmp_path / "tagger")
    wsd.train(sample["crane"], tmp_path / "tagger")
    sample["seal"].to_csv(tmp_path / "tagger/seal.csv", index=False)
    wsd.train(tmp_path / "tagger/seal.csv", tmp_path / "tagger")
    assert (tmp_path / "tagger/seal.csv").exists()
    (archived,) = (tmp_path / "archive").iterdir()
    assert {path.name for path in archived.iterdir()} == {"training.json", "model.json", "model.npz"}
