import subprocess
import sys
from collections import Counter

import pandas as pd
import pytest

from tests.corpus_files import read_instances
from wsd_core.corpus.datasets.catalogue import DATASETS
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.errors import WsdError


def summary(corpus):
    return {(instance.word, instance.split, instance.id): instance.senses for instance in corpus.instances}


def test_a_folder_whose_splits_share_ids_and_whose_test_file_has_placeholders(write, senseval, tmp_path):
    write("corpora/train/a.xml", senseval({"bank.n": {"1": "x"}, "train.v": {"1": "t"}}))
    write("corpora/test/train.v.xml", senseval({"bank.n": {"1": "dummy", "2": "dummy"}, "train.v": {"1": "dummy"}}))
    write("answers+misc/key", "bank 1 y z\r\ntrain 1 u\r\nbank 9 y\r\n")
    write("README", "Some notes.")
    write("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    corpus = load_corpus(tmp_path)
    assert summary(corpus) == {
        ("bank.n", "train", "1"): ("x",),
        ("bank.n", "test", "1"): ("y", "z"),
        ("bank.n", "base", "2"): (),
        ("train.v", "train", "1"): ("t",),
        ("train.v", "test", "1"): ("u",),
    }
    assert "name no instance: 1, such as 9" in corpus.notes[0]
    assert "base text only: 1, such as 2" in corpus.notes[1]
    assert {instance.word for instance in load_corpus(f"{tmp_path}:v").instances} == {"train.v"}


def test_a_key_never_lends_another_words_tags(write, senseval, tmp_path):
    write("test.xml", senseval({"colourless.a": {"colorless.1": None}, "bank.n": {"1": None}}))
    write("test.key", "colorless colorless.1 pale\njava 1 island\n")
    assert list(summary(load_corpus(tmp_path)).values()) == [("pale",), ()]


def test_training_tags_may_come_from_a_key_too(write, senseval, tmp_path):
    for split in ("train", "test"):
        write(f"x.{split}", senseval({"bank.n": {"1": None}}))
        write(f"x.{split}.key", f"bank.n 1 {split}-tag\n")
    assert all(instance.senses == (f"{instance.split}-tag",) for instance in load_corpus(tmp_path).instances)


def test_a_key_with_several_lines_or_graded_weights_is_read_whole(write, senseval):
    path = write("a.xml", senseval({"bank.n": dict.fromkeys("1234")}))
    key = write("a.key", "bank.n 1 x\nbank.n 2 y/2 x/5\nbank.n 1 y x\nbank.n 3 x/4\nbank.n 3 z/1\nbank.n 4 x/3 y\n")
    corpus = load_corpus(path, stopwords=(stop_list := write("stop.txt", "the")))
    assert [(instance.senses, instance.weights) for instance in corpus.instances] == [
        (("x", "y"), ()),
        (("y", "x"), (2, 5)),
        (("x", "z"), (4, 1)),
        (("x", "y"), ()),
    ]
    assert corpus.files == (path, key, stop_list)


def test_keys_that_disagree(write, senseval, tmp_path):
    write("test.xml", senseval({"bank.n": {"1": None}}))
    write("a.key", "bank.n 1 x\n")
    write("b.key", "bank.n 1 y\n")
    with pytest.raises(WsdError, match=r"b\.key, line 1: 1 has other tags than in .*a\.key"):
        load_corpus(tmp_path)


def test_a_second_release_of_a_file_is_read_once_but_other_text_under_its_ids_is_refused(write, senseval, tmp_path):
    markup = senseval({"bank.n": {"1": "x"}})
    write("test.xml", markup)
    write("original/test.xml", markup.replace("The", "[p] The"))
    corpus = load_corpus(tmp_path)
    assert len(corpus.instances) == 1
    assert "original/test.xml repeats" in corpus.notes[0]
    write("original/test.xml", markup.replace("The", "Another"))
    with pytest.raises(WsdError, match="second instance with the id 1"):
        load_corpus(tmp_path)


def test_a_missing_key_is_told(write, senseval, tmp_path):
    write("train.xml", senseval({"bank.n": {"1": "x"}}))
    write("test.xml", senseval({"bank.n": {"2": None}}))
    assert "key missing" in load_corpus(tmp_path).notes[0]


def test_a_corpus_without_a_split_gets_a_seeded_stratified_one():
    senses = ["x"] * 30 + ["y"] * 6 + ["z", None]
    frame = pd.DataFrame({"word": "bank", "text": "t", "senses": senses})
    corpus = load_corpus(frame, seed=4)
    assert Counter((instance.senses, instance.split) for instance in corpus.instances) == {
        (("x",), "train"): 20,
        (("x",), "test"): 10,
        (("y",), "train"): 4,
        (("y",), "test"): 2,
        (("z",), "train"): 1,
        ((), "base"): 1,
    }
    assert "stratified, seed 4" in corpus.notes[0] and not corpus.has_split
    assert load_corpus(frame, seed=5).instances != corpus.instances
    with_another_word = pd.concat([frame.assign(word="java"), frame])
    assert load_corpus(with_another_word, seed=4).instances[len(frame) :] == corpus.instances


def test_words_that_differ_only_in_case_are_pointed_out():
    corpus = load_corpus(pd.DataFrame({"word": ["bank", "Bank"], "text": "t", "senses": "x", "split": "test"}))
    assert corpus.notes == ("DataFrame: 'bank' and 'Bank' are taken as two target words.",)


def test_language_and_stop_words(write, senseval):
    path = write("a.xml", senseval({"banco": {"1": "x"}}).replace("english", "sp"))
    assert load_corpus(path).language == "es"
    corpus = load_corpus(load_corpus(path), language="ca", stopwords=write("stop.txt", "El la"))
    assert (corpus.language, corpus.stopwords) == ("ca", {"el", "la"})


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("s2sl", "Did you mean s2ls"),
        ("s2ls:x", "Use :n, :v, :a or :r"),
        ("sample-tune:v", "has no instances"),
        ("", "no such file"),
        ("s3ls:n", "not installed.*make data"),
        ("s2ls", "only half there.*evaluation.xml is missing"),
        ([1], "this is a list"),
    ],
)
def test_wrong_sources(write, tmp_path, monkeypatch, source, message):
    monkeypatch.setenv("WSD_DATA", str(tmp_path))
    write("senseval2-english-ls/eng-lex-sample.training.xml", "")
    with pytest.raises(WsdError, match=message):
        load_corpus(source)


def test_a_registered_corpus_loads_no_heavy_library():
    code = "import sys, wsd_core.corpus.datasets.load as l; l.load_corpus('sample-tune'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "pandas", "pyarrow", "chardet"} & set(modules)


@pytest.mark.parametrize(
    ("name", "words", "train", "test"),
    [
        ("s2ls", 73, 8611, 4328),
        ("s2ls:n", 29, 3512, 1754),
        ("s3ls", 57, 7860, 3944),
        ("s3ls:n", 20, 3593, 1807),
        ("s2ls-es", 39, 4480, 2225),
        ("line", 1, 2764, 1382),
        ("hard", 1, 2889, 1444),
        ("serve", 1, 2919, 1459),
        ("interest", 1, 1579, 789),
        ("semeval2010", 100, 0, 8915),
        ("semeval2013", 50, 0, 4664),
        ("semcor-wsi-dev", 1271, 0, 15308),
        ("semcor-wsi-test", 1287, 0, 15445),
        ("russe-bts", 30, 0, 3491),
        ("russe", 4, 0, 439),
        ("coarsewsd", 2, 5611, 2384),
        ("sample-tune", 3, 132, 66),
        ("sample-test", 3, 132, 66),
    ],
)
def test_published_counts(real_data, name, words, train, test):
    dataset = DATASETS[name.partition(":")[0]]
    if dataset.folder:
        real_data(dataset.folder)
    instances = load_corpus(name).instances
    splits = Counter(instance.split for instance in instances)
    assert (len({instance.word for instance in instances}), splits["train"], splits["test"]) == (words, train, test)
    assert ":" in name or sum(dataset.counts) == len(instances) - dataset.untagged
    assert sum(not instance.senses for instance in instances) == dataset.untagged


@pytest.mark.parametrize("name", ["s2ls:n", "s3ls:n", "s2ls-es", "semeval2010", "semeval2013", "russe", "coarsewsd"])
def test_a_datasets_folder_reads_as_its_name_does(real_data, name):
    bare, colon, pos = name.partition(":")
    by_path, by_name = load_corpus(f"{real_data(DATASETS[bare].folder)}{colon}{pos}"), load_corpus(name)
    assert (set(by_path.instances), by_path.language) == (set(by_name.instances), by_name.language)


def test_the_first_release_of_senseval2_gains_no_words_from_its_markup(real_data):
    folder = real_data("senseval2-english-ls/original")
    first = read_instances(folder / "eng-lex-samp.evaluation.xml")
    cleaned = read_instances(folder.parent / "eng-lex-sample.evaluation.xml")
    gained = Counter(word for instance in first for word in instance.text.split() if word.strip("[/]123").isalpha())
    gained -= Counter(word for instance in cleaned for word in instance.text.split())
    assert not [word for word in gained if word.startswith("[") and word.endswith("]")]
