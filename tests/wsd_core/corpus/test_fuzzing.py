"""Any input gives instances or our own error, and damage never makes an instance vanish unremarked."""

import os
import random
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest

from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.formats import read_file
from wsd_core.corpus.keys import read_key
from wsd_core.corpus.layout import text_files
from wsd_core.errors import WsdError

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "250"))
MARKS = ["alpha", "bravo", "charlie"]
FORMATS = {
    "a.xml": (
        '<corpus lang="en">\n<lexelt item="bank.n">\n',
        '<instance id="{n}"><answer senseid="x"/><context>&amp; <head>bank</head> {mark}</context></instance>\n',
        "</lexelt>\n</corpus>\n",
    ),
    "a.pos": (
        '<lexelt item="bank-n">\n',
        '<instance id="{n}"><context><wf pos="DT">a</wf> <head><wf pos="NN">{mark}</wf></head></context></instance>\n',
        "</lexelt>\n",
    ),
    "bank.n.xml": (
        "<bank.n.test>",
        "<bank.n.{n}>A <TargetSentence>{mark}</TargetSentence></bank.n.{n}>",
        "</bank.n.test>",
    ),
    "a.csv": ("word,senses,target_start,target_end,text\n", 'bank,"[""x""]",0,4,"bank, {mark}"\n', ""),
    "a.tsv": ("word\tsenses\tpositions\ttext\n", 'bank\tx y\t0-4\tbank "{mark}"\n', ""),
    "a.jsonl": (
        "",
        '{{"word": "bank", "id": {n}, "text": "{mark}", "lemmas": ["a"], "tagged_tokens": "[[0,1,2,3]]"}}\n',
        "",
    ),
    "a.data.txt": ("", "1\ta bank {mark}\n", ""),
    "a.conllu": ("# newdoc id = d\n", "1\t{mark}\tbank\tNOUN\t_\t_\t_\t_\t_\tSense=x\n\n", ""),
}
SPLINTERS = [
    *(bytes([byte]) for byte in b"<>/&;#\"'=,\t\n\r []{}-0\\\0\xff\xc3"),
    *(b"<!--", b"<![CDATA[", b"&#xFFFFFFFF;", b"\\ud800", b"9" * 5000, b"[" * 3000, b"null", "²\u0301".encode()),
]


def clean(name):
    start, record, end = FORMATS[name]
    return (start + "".join(record.format(n=n, mark=mark) for n, mark in enumerate(MARKS)) + end).encode()


def damaged(content, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(content) + 1)
        end = start + chance.choice([0, 0, 1, 5, 40])
        other = chance.randrange(len(content) + 1)
        content = (
            content[:start]
            + chance.choice([b"", chance.choice(SPLINTERS), content[other : other + 30]])
            + content[end:]
        )
    return content


@pytest.mark.parametrize("name", FORMATS)
def test_damaged_files_give_instances_or_our_error(write, name):
    assert len(load_corpus(write(name, clean(name))).instances) == len(MARKS)
    chance, read = random.Random(name), 0
    for _ in range(ROUNDS):
        with suppress(WsdError):
            for instance in load_corpus(write(name, damaged(clean(name), chance))).instances:
                assert instance.id and instance.word and instance.text == instance.text.encode().decode()
                assert instance.head is None or 0 <= instance.head[0] <= instance.head[1] <= len(instance.text)
            read += 1
    assert 0 < read < ROUNDS


@pytest.mark.parametrize("name", ["a.xml", "a.pos", "bank.n.xml", "a.csv", "a.jsonl"])
def test_no_lost_character_drops_an_instance(write, name):
    content = clean(name)
    for place in range(len(content)):
        with suppress(WsdError):
            path = write(name, content[:place] + content[place + 1 :])
            assert len(load_corpus(path, encoding="utf-8").instances) == len(MARKS), path.read_text()


@pytest.mark.parametrize("name", ["a.xml", "a.pos", "bank.n.xml"])
def test_markup_cut_short_anywhere_is_refused(write, name):
    content = clean(name)
    for length in range(content.rindex(b"</")):
        with pytest.raises(WsdError):
            load_corpus(write(name, content[:length]), encoding="utf-8")


@pytest.mark.parametrize("name", ["page.html", "novel.xml", "tagged.vrt", "french.conllu", "tagged.txt"])
def test_damaged_running_text_gives_passages_or_our_error(write, name):
    case = Path(__file__).parent / "cases" / name
    content = case.read_bytes() if case.exists() else b"The/DT banks/NNS lend/VB ./.\n" * 9
    chance, read = random.Random(name), 0
    for _ in range(ROUNDS):
        with suppress(WsdError):
            [(source, kind)] = text_files([write(name, damaged(content, chance))], "utf-8")
            for text, line, tokens, *_ in (kind and read_file(source, kind).passages) or ():
                assert line >= 1 and all(0 <= token.start <= token.end <= len(text) for token in tokens or ())
                read += 1
    assert read


def test_damaged_keys_and_parquet_files(write, tmp_path):
    pd.DataFrame({"word": "bank", "text": MARKS}).to_parquet(tmp_path / "clean.parquet")
    chance, refused = random.Random(0), 0
    for name, content, read in [
        ("a.key", b"bank 1 x/0.5 y/1e-3 !! note\nbank 2 z\n", read_key),
        ("a.parquet", (tmp_path / "clean.parquet").read_bytes(), load_corpus),
    ]:
        for _ in range(ROUNDS):
            try:
                read(write(name, damaged(content, chance)))
            except WsdError:
                refused += 1
    assert 0 < refused < 2 * ROUNDS
