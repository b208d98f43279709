import json
import unicodedata

import numpy as np
import pandas as pd
import pytest

from tests.corpus_files import read_instances
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.model import Instance
from wsd_core.errors import WsdError

CLEAN = 'id,word,split,senses,text\n007,null,train,01,"Müde, NA"\nNA,null,test,1,"Er sagte ""nein"""\n'
EXPECTED = (
    Instance("007", "null", "Müde, NA", "train", ("01",)),
    Instance("NA", "null", 'Er sagte "nein"', "test", ("1",)),
)
ROWS = 'id\tword\tsplit\tsenses\ttext\n007\tnull\ttrain\t01\tMüde, NA\nNA\tnull\ttest\t1\tEr sagte "nein"\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("A.CSV", CLEAN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", CLEAN.replace("\n", "\r").encode("cp1252")),
        ("a.csv", unicodedata.normalize("NFD", CLEAN)),
        ("a.csv", "My contexts, by word,,,\n\n" + CLEAN.replace("\n", "\n,,,,\n\n")),
        ("a.csv", "sep=;\n" + CLEAN.replace(",", ";").replace("; ", ", ").replace("\n", ";;\n")),
        ("a.csv", CLEAN.replace(",", ", ").replace(",  ", ", ")),
        ("a.csv", 'Text,"Word ",ID,Sense,SPLIT,\n"Müde, NA",null,007,01,Train,1\nEr sagte "nein",null,NA,1,TEST\n'),
        ("a.tsv", ROWS),
        ("a.txt", ROWS.replace('Er sagte "nein"', '"Er sagte ""nein"""').encode("utf-16")),
    ],
)
def test_files_as_people_save_them(write, name, content):
    assert load_corpus(write(name, content)).instances == EXPECTED


def test_bare_quotes_in_a_tsv_file_never_join_rows(write):
    texts = ['"It is a bank', 'and so it stays"']
    path = write("a.tsv", "word\ttext\n" + "".join(f"bank\t{text}\n" for text in texts))
    assert [instance.text for instance in read_instances(path)] == texts


@pytest.mark.parametrize("cell", ["loan Rate", '["loan", "Rate"]', "['loan', 'Rate']", "['loan' 'Rate']"])
def test_lists_however_they_were_written(cell):
    [instance] = load_corpus(pd.DataFrame({"word": ["bank"], "lemmas": [cell]})).instances
    assert instance.lemmas == ("loan", "Rate")


def test_a_senses_cell_with_spaces(write):
    path = write("a.csv", "word,text,senses\nbank,t,river bank\nbank,t,money\nbank,t,money U\n")
    assert [instance.senses for instance in read_instances(path)] == [("river bank",), ("money",), ("money", "U")]


def test_a_sense_cell_is_one_name(write):
    path = write("a.csv", "word,text,sense\nbank,t,river bank\nbank,t,river\nbank,t,\n")
    assert [instance.senses for instance in read_instances(path)] == [("river bank",), ("river",), ()]


def test_other_columns_are_kept_unless_they_give_the_tag_away(write):
    header = ",word,text,sense,Year,zip,score,checked,gold_label,predicted,Cluster ID,wnsn,gloss\n"
    corpus = load_corpus(write("a.csv", f"{header}0,bank,t,x,1990.0,007,0.5,True,x,x,x,x,x\n1,bank,t,x,,12,2,False\n"))
    assert [dict(instance.columns) for instance in corpus.instances] == [
        {"year": 1990, "zip": "007", "score": 0.5, "checked": True},
        {"year": None, "zip": "12", "score": 2, "checked": False},
    ]
    assert "left out: gold_label, predicted, cluster_id, wnsn, gloss" in corpus.notes[0]


def test_typed_cells_read_alike_in_every_container(write, tmp_path):
    records = [
        {"word": "bank", "id": 1, "split": "train", "senses": 2, "lemmas": ["hot dog", "NA"], "document": None},
        {"word": "bank", "id": 2, "split": "base", "senses": None, "lemmas": [], "document": "d"},
    ]
    frame = pd.DataFrame(records)
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_csv(tmp_path / "a.csv")
    lines = write("a.jsonl", "\n\n".join(map(json.dumps, records)))
    for source in (frame, frame.assign(lemmas=frame.lemmas.map(np.array)), tmp_path / "a.parquet", lines):
        assert load_corpus(source).instances == (
            Instance("1", "bank", "", "train", ("2",), lemmas=("hot dog", "NA")),
            Instance("2", "bank", "", "base", document="d", lemmas=()),
        )
    assert [instance.lemmas for instance in read_instances(tmp_path / "a.csv")] == [("hot dog", "NA"), ()]


@pytest.mark.parametrize(("start", "end"), [(6, 14), (5, 12)])
def test_offsets_survive_composing_whichever_form_they_counted(start, end):
    text = unicodedata.normalize("NFD", "Două broaște mici")
    frame = pd.DataFrame({"word": ["broască"], "text": [text], "target_start": [start], "target_end": [end]})
    [instance] = load_corpus(frame).instances
    assert instance.text[slice(*instance.head)] == "broaște"


def test_another_text_column_and_no_word_column(write):
    path = write("a.csv", "Full Text,text\nby the bank,other\n")
    [instance] = read_instances(path, text_column="full text", word="bank")
    assert (instance.id, instance.word, instance.text) == ("bank.1", "bank", "by the bank")


def test_russe(write):
    header = "context_id\tword\tgold_sense_id\tpredict_sense_id\tpositions\tcontext\n"
    corpus = load_corpus(write("train.csv", header + "7\tключ\t2\t\t13-18,0-0,2-5,5-9\tэтот ключ и  ключи\n"))
    assert corpus.language == "ru"
    assert corpus.instances == (Instance("7", "ключ", "этот ключ и  ключи", "test", ("2",), (5, 9)),)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "word,sentence\nbank,t\n", "has no column named text. Its columns are: word, sentence"),
        ("a.csv", "text\nt\n", "marks no target word.*column `word`"),
        ("a.csv", "word,text,Text\nbank,t,u\n", "line 1: two columns are named text"),
        ("a.csv", 'word,text\nbank,"a\nb"\nbank,one, two\n', "line 4: has 3 cells under 2"),
        ("a.csv", 'word,text\nbank,"open\nbank,t\n', "line 2: the quotes do not pair up"),
        ("a.csv", "word,text\nbank,\n", "line 2: the row has neither text nor lemmas"),
        ("a.csv", "word,text,split\nbank,t,dev\n", "line 2: the row has the split 'dev'"),
        ("a.csv", "word,text,split\nbank,t,test\nbank,t,\n", "line 3: the row has no split"),
        ("a.csv", "word,text,id\nbank,t,1\nbank,u,1\n", "line 3: bank has a second instance"),
        ("a.csv", "word,text,target_start,target_end\nbank,t,0,4\n", "line 2: the row puts the target"),
        ("a.csv", 'word,text,tagged_tokens\nbank,t,"[[0,4,""NN"",null]]"\n', "line 2: .*do not fit"),
        ("a.csv", "word,text,target_start,target_end\nbank,a bank,2E+00,6\n", "line 2: .*no span"),
        ("a.csv", "", "is empty"),
        ("a.csv", "word,text\n", "has no instances"),
        ("a.jsonl", '{"word": "bank", "text": "t"}\n{"word": ', "line 2: .* is no JSON object"),
        ("a.jsonl", '{"word": ["bank"], "text": "t"}', "line 1: .*where one value belongs"),
        ("a.parquet", "word,text\n", "cannot be read as Parquet"),
    ],
)
def test_a_fault_is_reported_with_its_line(write, name, content, message):
    with pytest.raises(WsdError, match=f"{name}.*{message}"):
        load_corpus(write(name, content))
