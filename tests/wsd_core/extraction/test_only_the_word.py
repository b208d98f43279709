"""Every form of a word, and nothing that is only spelt like one. The files in cases/ are model-written."""

import textwrap
from pathlib import Path

import pytest

from wsd_core.extraction.find import find_occurrences

CASES = {path.name: path for path in Path(__file__).parents[1].glob("*/cases/*")}


def heads(path, word, **options):
    occurrences = find_occurrences([path], [word], **options).occurrences[word]
    return [one.instance.text[slice(*one.instance.head)] for one in occurrences]


@pytest.fixture
def write(tmp_path):
    def write(text, name="a.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("file", "word", "language", "expected"),
    [
        ("verbs.txt", "take off", "en", ["took off", "taking off", "taken off", "take off"]),
        ("verbs.txt", "leave", "en", ["left"]),
        ("verbs.txt", "feel", "en", ["felt"]),
        ("verbs.txt", "rise", "en", ["rose"]),
        ("verbs.txt", "bank.v", "en", ["bank"]),
        ("verbs.txt", "bank.n", "en", ["bank"]),
        ("verbs.txt", "vitamin-a", "en", ["vitamin-a"]),
        ("printed.txt", "interest rate", "en", ["interest rate"]),
        ("printed.txt", "fix", "en", ["fixed"]),
        ("printed.txt", "profit", "en", ["profit"]),
        ("printed.txt", "bank", "en", ["bank"]),
        ("printed.txt", "riverbank", "en", ["riverbank"]),
        ("german.txt", "Schloss", "de", ["Schloß", "Schloss"]),
        ("german.txt", "schließen", "de", ["schloß", "schloss"]),
        ("page.html", "bank", "en", ["bank", "bank"]),
        ("novel.xml", "bank", "en", ["bank", "bank"]),
        ("tagged.vrt", "bank.n", "en", ["banks"]),
        ("french.conllu", "taux fixe", "fr", ["taux fixe"]),
        ("french.conllu", "eau du lac", "fr", ["eau du lac"]),
        ("french.conllu", "avoir.v", "fr", ["a"]),
        ("chinese.txt", "苹果", "zh", ["苹果", "苹果"]),
        ("chinese.txt", "苹果公司", "zh", ["苹果公司"]),
        ("chinese.txt", "公", "zh", []),
    ],
)
def test_the_cases(file, word, language, expected):
    assert heads(CASES[file], word, language=language) == expected


@pytest.mark.parametrize(
    ("word", "text", "expected"),
    [
        ("leave", "She left it on the left, by the dead leaves. He leaves.", ["left", "leaves"]),
        ("rise", "A rose by the wall. Prices rose.", ["rose"]),
        ("see", "I saw a saw.", ["saw"]),
        ("life", "He lives two of their lives.", ["lives"]),
        ("swear", "He had sworn, and we swore.", ["sworn", "swore"]),
        ("mislead", "They misled us.", ["misled"]),
        ("bank", "They are banking on the banking system.", ["banking"]),
        ("light.a", "A light meal. They light the light.", ["light"]),
        ("hard-a", "It is harder, the hardest job.", ["harder", "hardest"]),
        ("take off", "He took it off. She takes her boots off, took it off the shelf.", ["took", "takes"]),
        ("get up", "We got up.", ["got up"]),
        ("do away with", "They did away with it.", ["did away with"]),
    ],
)
def test_english_forms_in_context(write, word, text, expected):
    assert heads(write(text), word) == expected


@pytest.mark.parametrize(
    ("word", "language", "text", "expected"),
    [
        ("食べる", "ja", "りんごを食べた。食べ物を食べます。", ["食べ", "食べ"]),
        ("京都", "ja", "東京都から京都へ行く。", ["京都"]),
        ("ธนาคาร", "th", "ผมไปธนาคารวันนี้", ["ธนาคาร"]),
        ("etxe", "eu", "Etxe bat, etxea.", ["Etxe"]),
        ("은행", "ko", "은행 앞의 은행나무", ["은행"]),
        ("essen", "de", "Wir essen das Essen.", ["essen"]),
        ("Schloss", "de", "das schloss ist alt", ["schloss"]),
    ],
)
def test_other_languages(write, word, language, text, expected):
    assert heads(write(text), word, language=language) == expected


def test_wrapped_chinese_is_joined_and_keeps_its_lines(write):
    paragraph = "我每天早上吃一个很大的红色水果然后去上班" * 2 + "，他们都喜欢吃新鲜的红红的大大的甜甜的苹果，" * 4
    lines = textwrap.wrap(paragraph, 20)
    found = find_occurrences([write("\n".join(lines) + "\n\n" + "\n".join(lines))], ["苹果"], language="zh")
    assert [one.instance.text for one in found.occurrences["苹果"]] == [paragraph] * 8
    assert found.occurrences["苹果"][0].line == paragraph.index("苹果") // 20 + 1


def test_mended_text_keeps_its_line_numbers(write):
    path = write("A well-\nknown inter-\nest, a bank-\nrupt Anglo-\nSaxon pro\xad\nfit.\nThe bank.\n")
    found = find_occurrences([path], ["interest", "bank", "profit"]).occurrences
    assert found["interest"][0].instance.text == "A well-known interest, a bankrupt Anglo-Saxon profit."
    assert [one.line for word in found for one in found[word]] == [2, 7, 5]


def test_a_literal_search_takes_the_text_as_it_stands():
    assert heads(CASES["printed.txt"], "profit", literal=True) == []
    assert heads(CASES["verbs.txt"], "bank.n", literal=True) == ["bank", "bank"]
    assert len(heads(CASES["german.txt"], "Schloss", language="de", literal=True)) == 4


def test_a_part_of_speech_that_cannot_be_told_is_reported(write, caplog):
    assert heads(write("El banco, los bancos."), "banco.n", language="es") == ["banco", "bancos"]
    assert caplog.text.count("--analyser") == 1


def test_columns_and_the_files_name_follow_each_occurrence(write):
    paths = [
        write("text,year\nNothing,1980\nA pro\xadfit,1990\n", "rows.csv"),
        write("word,text,year\nprofit,The proﬁt,2000\n", "marked.csv"),
        write("No profit."),
    ]
    occurrences = find_occurrences(paths, ["profit"]).occurrences["profit"]
    facts = [(one.line, one.instance.text, dict(one.instance.columns)) for one in occurrences]
    assert [(line, text, str(own.get("year")), own["file"]) for line, text, own in facts] == [
        (2, "A profit", "1990", "rows.csv"),
        (1, "The profit", "2000", "marked.csv"),
        (1, "No profit.", "None", "a.txt"),
    ]


def test_a_tagged_file_is_searched_by_its_own_lemmas_and_tags(write):
    rows = ["We we PRON", "found found VERB", "a a DET", "bank bank VERB", "and and CCONJ", "fnd find VERB"]
    rows += ["took take VERB", "off off ADP", "left _ VERB", "left _ ADJ"]
    path = write(
        "".join("\t".join([str(n), *row.split(), *"______"]) + "\n" for n, row in enumerate(rows, 1)), "a.conllu"
    )
    expected = {"find": ["fnd"], "bank.n": [], "bank.v": ["bank"], "take off": ["took off"], "leave": ["left"]}
    assert {word: heads(path, word) for word in expected} == expected
    assert heads(path, "find", forms={"find": ["found"]}) == ["found"]


@pytest.mark.parametrize(
    ("file", "word", "language", "text", "columns"),
    [
        ("page.html", "bank", "en", "The bank raised its fees & charges.", {}),
        ("novel.xml", "bank", "en", "She walked along the bank of the river.", {}),
        ("tagged.vrt", "bank.n", "en", "The banks closed", {"year": 1990}),
        ("french.conllu", "taux fixe", "fr", "L'eau du lac a un taux fixe.", {}),
    ],
)
def test_a_passage_is_the_context_and_brings_its_attributes(file, word, language, text, columns):
    first = find_occurrences([CASES[file]], [word], language=language).occurrences[word][0].instance
    assert first.text.startswith(text)
    assert dict(first.columns).items() >= (columns | {"file": file}).items()
