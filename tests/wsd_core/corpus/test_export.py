import csv
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wsd_core.corpus.contexts import split_by_word
from wsd_core.corpus.datasets.export import corpus_frame, export_corpus
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.formats.cells import composed
from wsd_core.corpus.keys import read_key
from wsd_core.corpus.model import Corpus, Instance, TaggedToken
from wsd_core.errors import WsdError
from wsd_core.text.analyser import analyse
from wsd_core.text.content import content_words

TABLES = [".csv", ".tsv", ".jsonl", ".parquet"]
PIECES = [
    "=1+1",
    "'",
    "-",
    "@",
    '"',
    ",",
    ";",
    "\t",
    "\n",
    " ",
    "[p]",
    "[]",
    "<b>",
    "&amp;",
    "NA",
    "01",
    "é",
    "\\",
    "/",
]
texts = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
names = texts.map(str.strip).filter(bool)
labels = names.filter(lambda name: len(name.split()) == 1)


@st.composite
def corpora(draw, is_xml):
    instances = []
    for number, split in enumerate(["train", "test", "base"]):
        before, after = draw(texts), draw(texts)
        senses = (
            () if split == "base" else draw(st.lists(labels if is_xml else names, min_size=1, max_size=2, unique=True))
        )
        instances.append(
            Instance(
                id=f"{draw(names)}{number}",
                word="hot dog",
                text=composed(f"{before}dog{after}"),
                split=split,
                senses=tuple(senses),
                head=(len(before), len(before) + 3),
                columns=(("genre", draw(st.none() | names.filter(lambda name: name[-1] != "1"))), ("year", number)),
                weights=(0.5, 3.0)[: len(senses)] if split == "test" else (),
                document=draw(st.none() | names),
                lemmas=None if is_xml else draw(st.none() | st.lists(names, max_size=2).map(tuple)),
            )
        )
    return Corpus("awkward", tuple(instances), "de")


def analysed(corpus):
    """Per word: every context's content words, and its target's place among the tokens."""
    words = [word.contexts for word in split_by_word(corpus)]
    return [
        sorted(zip(contexts.positions, content_words(tokens, pos="n").lists(), tokens.heads.tolist(), strict=True))
        for contexts, tokens in zip(words, analyse(words), strict=True)
    ]


@pytest.mark.parametrize("ending", [*TABLES, ".xml"])
@settings(max_examples=40)
@given(data=st.data())
def test_awkward_text_reads_back_exactly(tmp_path_factory, ending, data):
    corpus = data.draw(corpora(is_xml=ending == ".xml"))
    out = tmp_path_factory.getbasetemp() / f"train{ending}"
    export_corpus(corpus, out, lemmas=False, force=True)
    assert replace(load_corpus(out), name=corpus.name, files=()) == corpus
    if ending == ".xml":
        assert len(ElementTree.parse(out).findall("lexelt/instance")) == 3


@pytest.mark.parametrize("ending", [*TABLES, ".xml"])
def test_the_sample_reads_back_to_the_same_words_and_targets(tmp_path, ending):
    corpus = load_corpus("sample-tune")
    again = load_corpus(export_corpus(corpus, tmp_path / f"a{ending}")[0])
    assert [instance[:5] for instance in again.instances] == [instance[:5] for instance in corpus.instances]
    assert all((instance.lemmas is None) == (ending == ".xml") for instance in again.instances)
    assert analysed(again) == analysed(corpus)


@pytest.mark.parametrize("ending", [*TABLES, ".xml"])
def test_a_taggers_tokens_read_back(tmp_path, ending):
    tokens = TaggedToken(0, 1, '"'), TaggedToken(2, 7, "NNS", "bank")
    instance = Instance("1", "bank.n", "< banks", "test", ("x",), (2, 7), tokens=tokens)
    export_corpus(Corpus("tagged", (instance,)), tmp_path / f"a{ending}", lemmas=False)
    assert load_corpus(tmp_path / f"a{ending}").instances == (instance,)


def test_a_frame_reads_back():
    corpus = load_corpus("sample-test")
    assert load_corpus(corpus_frame(corpus, lemmas=False)).instances == corpus.instances


def test_a_spreadsheet_finds_no_formula(tmp_path):
    instance = Instance("-1", "+bank", "=SUM(A1) bank", "test", ("@x",), document="=2", lemmas=("=3",))
    export_corpus(Corpus("formulas", (instance,)), tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(tuple("=+-@"))]


def test_xml_keeps_the_test_tags_in_its_key_alone(tmp_path):
    xml, key = export_corpus("sample-tune", tmp_path / "a.xml")
    tagged = {answer.get("instance") for answer in ElementTree.parse(xml).iter("answer")}
    keyed = {line.id for line in read_key(key)}
    assert (len(tagged), len(keyed), tagged & keyed) == (132, 66, set())


def test_a_refused_export_writes_nothing(write, tmp_path):
    key = write("a.key", "my own notes")
    with pytest.raises(WsdError, match=r"a\.key: exists.*--force"):
        export_corpus("sample-tune", tmp_path / "a.xml")
    with pytest.raises(WsdError, match="has no bank in its text"):
        export_corpus(Corpus("c", (Instance("1", "bank", "no such word", "test"),)), tmp_path / "b.xml")
    with pytest.raises(WsdError, match="names no format"):
        export_corpus("sample-tune", tmp_path / "a.xlsx")
    assert (list(tmp_path.iterdir()), key.read_text()) == ([key], "my own notes")


def test_no_new_key_is_left_beside_a_refused_file(write, tmp_path):
    mine = write("a.xml", "my own notes")
    with pytest.raises(WsdError, match=r"a\.xml: exists"):
        export_corpus("sample-tune", mine)
    assert list(tmp_path.iterdir()) == [mine]


@pytest.mark.parametrize("out", ["a.xml.xml", "link.xml", "stop.csv", "more/../a.xml"])
def test_an_export_never_replaces_what_it_read(write, senseval, tmp_path, out):
    files = {"a.xml": senseval({"bank.n": {"1": None}}), "a.xml.key": "bank.n 1 x\n", "stop.csv": "the", "more/b": ""}
    for name, content in files.items():
        write(name, content)
    (tmp_path / "link.xml").symlink_to("a.xml")
    with pytest.raises(WsdError, match="part of the input"):
        export_corpus(load_corpus(tmp_path / "a.xml", stopwords=tmp_path / "stop.csv"), tmp_path / out, force=True)
    assert {name: (tmp_path / name).read_text() for name in files} == files


def test_the_command_may_be_repeated(wsd_command, tmp_path):
    for _ in range(2):
        assert wsd_command("data", "export", "sample-tune", "--out", "a.tsv", "--no-lemmas").stdout == "a.tsv\n"
    assert load_corpus(tmp_path / "a.tsv").instances == load_corpus("sample-tune").instances
