"""What the page's export, and other files of examples, are taken to say."""

import pandas as pd
import pytest

from wsd import induce, load_corpus, tag, train
from wsd_core.errors import WsdError

NAMES = ["She joined Pitch Partners in May.", "They read the Kansas Pitch every week.", "He is at Pitch Studios."]


@pytest.fixture(scope="module")
def induced(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    (folder / "text.txt").write_text("\n\n".join([*sample["pitch"].text, *NAMES]), encoding="utf-8")
    return induce(folder / "text.txt", "pitch", folder / "model", senses=4)


@pytest.fixture
def export(induced):
    lines = induced.occurrences
    is_name = (lines.set_aside == "name").map({True: "yes", False: "no"})
    return lines.assign(checked="no", is_name=is_name, induced_sense=lines.sense, page_sense=lines.sense)


@pytest.fixture
def tagged(induced, tmp_path, caplog):
    caplog.set_level("INFO")

    def run(examples):
        examples.to_csv(tmp_path / "examples.csv", index=False)
        folder = induced.page.parent
        return tag(folder, folder.parent / "text.txt", examples=tmp_path / "examples.csv")

    return run


@pytest.mark.parametrize("checked", ["yes", "no", "1", "0", "TRUE"])
@pytest.mark.parametrize("is_new", [True, False])
def test_moving_typical_lines_neither_renames_nor_merges(induced, export, tagged, checked, is_new):
    (first, best), (second, _), *_ = induced.senses[["sense", "examples"]].to_numpy()
    moved = export[export.text.isin(best)].assign(sense="mine" if is_new else second, checked=checked)
    found = tagged(moved)
    assert found.sense[moved.index].equals(moved.sense)
    assert (found.sense[export.sense == first] == first).mean() > 0.6
    assert set(found.sense.dropna()) == {*induced.senses.sense, *moved.sense}


def test_an_export_states_renames_and_merges_even_of_senses_that_it_does_not_show(induced, export, tagged, caplog):
    first, second, third, _ = induced.senses.sense
    row = export[export.sense == first].head(1)
    found = tagged(row.assign(sense=second, page_sense=second, renamed_senses=f'{{"{third}": "mine"}}'))
    assert found.sense.equals(export.sense.replace({first: second, third: "mine"}))
    assert f"{first} is merged into {second}" in caplog.text and f"{third} is renamed mine" in caplog.text
    with pytest.raises(WsdError, match=r"line 3: `page_sense` calls .*line 2"):
        tagged(pd.concat([row, row.assign(page_sense="mine")]))


def test_only_the_users_own_lines_enter_or_leave_the_names(induced, export, tagged):
    first, second, third = export.index[-3:]
    usual = induced.senses.sense[0]
    export.loc[first, ["sense", "checked", "is_name"]] = [usual, "yes", "no"]
    export.loc[second, ["checked", "is_name"]] = ["yes", "no"]
    export.loc[0, ["sense", "checked", "is_name"]] = [None, "yes", "yes"]
    export.loc[1, ["sense", "checked"]] = [None, "yes"]
    export.loc[2, "sense"] = None
    rows = [first, second, third, 0, 1, 2]
    for examples in (export, export.loc[[first, second, 0, 1, 2]]):
        found = tagged(examples).loc[rows, ["sense", "set_aside"]].fillna("").to_numpy().tolist()
        assert found == [[usual, ""], ["", ""], ["", "name"], ["", "name"], ["", ""], ["", ""]]


def test_a_flag_in_another_language_is_refused_by_line(export, tagged):
    export.loc[1, "checked"] = "FALSCH"
    with pytest.raises(WsdError, match=r"examples\.csv, line 3: `checked` has 'FALSCH'"):
        tagged(export)


def test_the_models_names_and_word_match_in_any_case(induced, export, tagged, caplog):
    rows = export.dropna(subset="sense").groupby("sense").head(1)[["text", "sense"]][:3]
    examples = rows.assign(sense=rows.sense.str.title(), word=["pitch", "PITCH", "pitches"])
    found = tagged(examples)
    assert found.sense.equals(export.sense)
    assert found.confidence[rows.index[:2]].tolist() == [1, 1]
    assert "not used: 1, such as 'pitches'" in caplog.text and "line 4" in caplog.text


def test_conflicting_examples_are_both_named(induced, export, tagged, caplog, tmp_path):
    first, second, *_ = induced.senses.sense
    examples = pd.DataFrame({"word": "pitch", "text": export.text[0], "sense": [first, second]})
    assert tagged(examples).sense[0] == second
    path = tmp_path / "examples.csv"
    assert f"both {first} ({path}, line 2) and {second} ({path}, line 3)" in caplog.text
    train(examples, tmp_path / "tagger")
    assert f"both {first} (pitch.1) and {second} (pitch.2)" in caplog.text


def test_training_takes_a_word_in_any_case_and_says_what_is_amiss(tmp_path, caplog):
    examples = pd.DataFrame({"word": ["Pitch", "pitch", "PITCH"], "text": NAMES, "sense": "firm"})
    assert train(examples, tmp_path / "tagger").senses.to_numpy().tolist() == [["pitch", "firm", 3]]
    assert "only one sense, which every line will get: pitch" in caplog.text
    examples.drop(columns="word").to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(WsdError, match="Add a column `word`"):
        train(tmp_path / "a.csv", tmp_path / "tagger")


def test_results_inside_an_input_folder_are_not_its_text(sample, tmp_path, caplog):
    caplog.set_level("INFO")
    sample["crane"][["word", "text"]].assign(cluster=1).to_csv(tmp_path / "text.csv", index=False)
    for _ in range(2):
        first = induce(tmp_path / "text.csv", "crane", tmp_path / "out").occurrences
    for name in ("tags.csv", "tags.jsonl", "tags.parquet"):
        assert len(tag(tmp_path / "out", tmp_path)) == len(first)
        tag(tmp_path / "out", tmp_path / "text.csv", out=tmp_path / name)
    assert induce(tmp_path, "crane").occurrences.equals(first)
    assert "results of wsd, which are not searched" in caplog.text
    assert len(load_corpus(tmp_path).instances) == len(first)
    (tmp_path / "out/mine.txt").write_text("A crane of my own.")
    assert len(tag(tmp_path / "out", tmp_path)) == len(first) + 1
    with pytest.raises(WsdError, match="left out on reading"):
        induce(tmp_path, "crane", by="cluster")
