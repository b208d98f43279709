import shutil

import numpy as np
import pandas as pd
import pytest

from tests.benchmarks.bench_tagging import accuracies, lines_of
from wsd.own_text.induction import induce
from wsd.own_text.tagging import tag
from wsd_core.errors import WsdError


@pytest.fixture(scope="module")
def pitch(sample):
    return sample["pitch"].assign(gold=sample["pitch"].senses).reset_index(drop=True)


@pytest.fixture(scope="module")
def model(texts, tmp_path_factory):

    def made(senses_of):
        folder = tmp_path_factory.mktemp("model")
        return folder, induce(texts / "pitch.txt", "pitch", folder, system=senses_of).occurrences

    return made


@pytest.fixture
def tagged(texts, tmp_path):
    def run(folder, examples):
        examples.to_csv(tmp_path / "examples.csv", index=False)
        return tag(folder, texts / "pitch.txt", examples=tmp_path / "examples.csv")

    return run


def clustered_as(pitch, labels):
    label_of = dict(zip(pitch.text, labels, strict=True))

    def known(contexts):
        return [label_of[context.text] for context in contexts]

    return known


def share_right(found, wanted):
    return np.mean(np.asarray(found) == np.asarray(wanted))


@pytest.mark.parametrize("senses", [1, 2, 8])
def test_an_inventory_splits_and_merges_the_induced_senses(pitch, texts, tagged, tmp_path, senses):
    induced = induce(texts / "pitch.txt", "pitch", tmp_path / "model", senses=senses).occurrences
    examples = pitch.groupby("gold").head(3)
    found = tagged(tmp_path / "model", examples[["text", "senses"]])
    assert set(found.sense) == set(pitch.gold)
    assert share_right(found.sense.drop(examples.index), pitch.gold.drop(examples.index)) > 0.7
    assert found.induced_sense.equals(induced.sense)
    assert found.sense[examples.index].tolist() == examples.gold.tolist()
    assert set(found.confidence[examples.index]) == {1}


def test_a_model_without_its_tables_still_learns(pitch, model, tagged, tmp_path):
    folder, _ = model(clustered_as(pitch, pitch.gold))
    for name in ("model.json", "model.npz"):
        shutil.copy(folder / name, tmp_path)
    assert share_right(tagged(tmp_path, pitch.groupby("gold").head(2)[["text", "senses"]]).sense, pitch.gold) > 0.9


def test_an_export_with_renamed_and_merged_senses_changes_no_line(pitch, model, tagged):
    folder, lines = model(clustered_as(pitch, pitch.gold))
    first, second, third, _ = lines.sense.unique()
    export = lines.assign(sense=lines.sense.replace({first: "a, b", second: "one sense", third: "one sense"}))
    found = tagged(folder, export.assign(checked=False, induced_sense=lines.sense, page_sense=export.sense))
    assert found[["sense", "confidence"]].equals(export[["sense", "confidence"]])


@pytest.mark.parametrize("as_export", [True, False])
def test_a_few_lines_add_a_sense_and_the_others_stay(pitch, model, tagged, as_export):
    largest, *_, smallest = pitch.gold.value_counts().index
    folder, lines = model(clustered_as(pitch, pitch.gold.replace(smallest, largest)))
    is_new = pitch.gold == smallest
    moved = pitch.index[is_new][:4]
    export = lines.assign(checked=lines.index.isin(moved), sense=lines.sense.mask(lines.index.isin(moved), "added"))
    found = tagged(folder, export if as_export else export.loc[moved, ["text", "sense"]])
    assert (found.sense[is_new].drop(moved) == "added").mean() > 0.5
    assert share_right(found.sense[~is_new], lines.sense[~is_new]) > 0.9
    assert found.sense[found.sense != "added"].equals(lines.sense[found.sense != "added"])


def test_moved_lines_take_their_like_along(pitch, model, tagged):
    first, second, *_ = pitch.gold.value_counts().index
    strays = pitch.index[pitch.gold == second][:6]
    folder, lines = model(clustered_as(pitch, pitch.gold.mask(pitch.index.isin(strays), first)))
    right = lines.sense[pitch.gold == second].iloc[-1]
    found = tagged(folder, lines.loc[strays[:3], ["text"]].assign(sense=right))
    assert (found.sense[strays[3:]] == right).sum() >= 2
    changed = found.sense != lines.sense
    assert set(zip(lines.sense[changed], found.sense[changed], strict=True)) == {(lines.sense[strays[0]], right)}
    assert changed.sum() <= 8


def test_typical_lines_rename_their_sense(texts, tmp_path):
    induced = induce(texts / "pitch.txt", "pitch", tmp_path / "model", senses=4)
    name, best = induced.senses.loc[0, ["sense", "examples"]]
    found = tag(tmp_path / "model", texts / "pitch.txt", examples=pd.DataFrame({"text": best, "sense": "mine"}))
    has_sense = induced.occurrences.sense.notna()
    assert found.sense[has_sense].equals(induced.occurrences.sense[has_sense].replace(name, "mine"))


def test_examples_need_tags(crane, texts, tmp_path):
    (tmp_path / "examples.csv").write_text("text\nA crane.\n")
    with pytest.raises(WsdError, match="no tagged example"):
        tag(crane.page.parent, texts, examples=tmp_path / "examples.csv")


def test_real_examples_beat_logistic_regression_and_the_induced_senses(real_data, tmp_path):
    real_data("line-hard-serve-interest")
    ((_, train, test),) = lines_of("line")
    for row in accuracies(train.sample(900, random_state=0), test.sample(400, random_state=0), [3, None], tmp_path):
        assert min(row["wsd train"], row["--examples"]) > max(row["tf-idf + LR"], row["induced alone"])
        assert row["its AUC"] > 0.7


@pytest.fixture
def java(real_data, tmp_path):
    real_data("coarsewsd20")
    train = next(train for word, train, _ in lines_of("coarsewsd") if word.startswith("java"))[::6]
    train.drop(columns="sense").to_csv(tmp_path / "java.csv", index=False)
    return train.reset_index(drop=True)


def test_an_added_sense_stays_near_its_examples(java, tmp_path):
    lines = induce(tmp_path / "java.csv", out=tmp_path / "model").occurrences
    examples = lines[lines.text.str.contains("script")][:4]
    examples = examples.assign(induced_sense=examples.sense, page_sense=examples.sense, sense="script", checked="yes")
    found = tag(tmp_path / "model", tmp_path / "java.csv", examples=examples)
    assert 4 <= (found.sense == "script").sum() < 0.15 * (lines.sense == examples.induced_sense.iloc[0]).sum()


def test_an_added_sense_takes_the_lines_that_truly_have_it(java, tmp_path):
    induce(tmp_path / "java.csv", out=tmp_path / "model", senses=1)
    is_new = java.sense == java.sense.value_counts().index[-1]
    examples = java[is_new].sample(8, random_state=0).assign(sense="added", checked="yes")
    found = tag(tmp_path / "model", tmp_path / "java.csv", examples=examples)
    assert share_right(found.sense == "added", is_new) > (~is_new).mean() + 0.15
