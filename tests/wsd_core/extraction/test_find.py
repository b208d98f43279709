import gzip
import io
import re
import sys
import textwrap
import tracemalloc
import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.errors import WsdError
from wsd_core.extraction import paragraphs
from wsd_core.extraction.find import find_occurrences, search_sources
from wsd_core.extraction.sources import Text
from wsd_core.text.inflection import inflected_forms


@pytest.fixture
def write(tmp_path):
    def write(text, name="a.txt"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture(scope="module")
def prose():
    return [instance.text for instance in load_corpus("sample-tune").instances]


def heads(found, word):
    return [o.instance.text[slice(*o.instance.head)] for o in found.occurrences[word]]


def texts(found, word):
    return [occurrence.instance.text for occurrence in found.occurrences[word]]


def test_whole_words_in_any_form_with_their_places(write):
    path = write("No embankment or banker.\n  BANKS, 😀 the bank's _bank_ bank2\n\nbank")
    found = find_occurrences([path], ["bank", "zebra"])
    assert heads(found, "bank") == ["BANKS", "bank", "bank", "bank"]
    assert [(o.source, o.line) for o in found.occurrences["bank"]] == [(str(path), n) for n in (2, 2, 2, 4)]
    assert found.forms == {"bank": {"bank": 3, "banks": 1}, "zebra": {}}
    assert found.seen == {"bank": 4, "zebra": 0}


@pytest.mark.parametrize(
    ("word", "has", "lacks"),
    [
        ("interest", {"interests"}, {"interesting", "interested"}),
        ("bank.n", {"banks"}, {"banked"}),
        ("life", {"lives"}, set()),
        ("serve.v", {"served", "serves", "serving"}, set()),
        ("saw", {"saws"}, {"see", "seen"}),
        ("blorf", {"blorfs"}, set()),
        ("point of view", {"points of view"}, set()),
    ],
)
def test_english_forms(word, has, lacks):
    forms = set(inflected_forms([word], "en")[word])
    assert has <= forms and not lacks & forms


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_romanian_in_either_spelling(write, form):
    path = write(unicodedata.normalize(form, "Broasca, o broască, două broaşte, BROAȘTELE, un broscoi."))
    found = find_occurrences([path], ["broască"], language="ro", encoding="utf-8")
    assert heads(found, "broască") == ["Broasca", "broască", "broaşte", "BROAȘTELE"]


def test_german(write):
    path = write("Die Bank, zwei Banken, auf den Bänken, ein Bankett. Das Schloß, die Schlösser.")
    found = find_occurrences([path], ["Bank", "Schloss"], language="de")
    assert found.forms["Bank"] == {"Bank": 1, "Banken": 1, "Bänken": 1}
    assert heads(found, "Schloss") == ["Schloß", "Schlösser"]


def test_given_forms_replace_the_dictionarys(write):
    found = find_occurrences([write("bank banks bnk C++ c")], ["bank", "c++"], forms={"bank": ["bnk", "Banks"]})
    assert (heads(found, "bank"), heads(found, "c++")) == (["banks", "bnk"], ["C++"])


def test_a_phrase_spans_spaces_but_no_punctuation_or_paragraph(write):
    path = write("Interest  rates, interest-rate, interest. Rate, no interest\n\nrate")
    found = find_occurrences([path], ["interest rate", "rate"])
    assert heads(found, "interest rate") == ["Interest  rates", "interest-rate"]
    assert found.seen["rate"] == 4


@pytest.mark.parametrize(
    "layout",
    [
        lambda prose: "\n".join(prose),
        lambda prose: "\n\n".join(prose),
        lambda prose: "\n".join(prose[:9]) + "\n\n" + "\n".join(prose[9:]),
        lambda prose: "\n\n".join(textwrap.fill(p, 72, break_on_hyphens=False) for p in prose),
        lambda prose: "\n \n".join(textwrap.fill(p, 40, break_on_hyphens=False) for p in prose),
        lambda prose: "\n\n".join(textwrap.fill(p, 120, break_on_hyphens=False) for p in prose),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_layout_gives_the_paragraphs(write, prose, layout, line_end):
    path = write(layout(prose).replace("\n", line_end))
    found = find_occurrences([path], ["crane"], forms={"crane": ["crane"]})
    assert texts(found, "crane") == [p for p in prose for _ in re.findall(r"(?i)\bcrane\b", p)]
    lines = layout(prose).lower().split("\n")
    assert all("crane" in lines[occurrence.line - 1] for occurrence in found.occurrences["crane"])


@pytest.mark.parametrize("line", ["The bank lends money to the people of the town.", "bank river water mud fish"])
def test_short_even_lines_are_not_taken_for_wrapped_text(write, line):
    assert texts(find_occurrences([write(f"{line}\n" * 30)], ["bank"]), "bank") == [line] * 30


def test_a_very_long_paragraph_gives_windows_of_whole_words(write):
    [text] = texts(find_occurrences([write("water " * 999 + "bank" + " money" * 999)], ["bank"]), "bank")
    assert Counter(text.split()) == {"water": 66, "bank": 1, "money": 66}


@given(
    st.lists(
        st.sampled_from(["bank", "Bank ", " ", "\n", "\n\n", "e\u0301", "x " * 900, "ș.", "ba-\nnk ", "\xad"]),
        max_size=60,
    ),
    st.integers(100, 3000),
    st.booleans(),
    st.booleans(),
)
def test_the_size_of_a_read_changes_nothing(parts, size, is_wrapped, distinct):
    text = "".join(parts)

    def search(block_size):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(paragraphs, "BLOCK_SIZE", block_size)
            patch.setattr(paragraphs, "is_hard_wrapped", lambda _: is_wrapped)
            source = Text("a", io.StringIO(text))
            return search_sources([source], ["bank"], "en", forms={"bank": ["bank"]}, distinct=distinct)

    found = search(size)
    assert found == search(10**6)
    if not distinct and "-" not in text and "\xad" not in text:
        assert heads(found, "bank") == re.findall(r"(?i)\bbank\b", unicodedata.normalize("NFC", text))


def test_memory_does_not_grow_with_a_line(write):
    path = write(gzip.compress(b"the river bank" + b" and so on" * 3_000_000, 1), "big.txt.gz")
    tracemalloc.start()
    found = find_occurrences([path], ["bank"], forms={"bank": ["bank"]}, encoding="utf-8")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.seen == {"bank": 1} and peak < 15e6


def test_the_sample_is_seeded_even_in_order_and_the_words_own(write):
    path = write("".join(f"The bank and river number {n}.\n" for n in range(1000)))

    def lines(words, seed):
        found = find_occurrences([path], words, forms={w: [w] for w in words}, max_contexts=200, seed=seed)
        assert found.seen["bank"] == found.forms["bank"]["bank"] == 1000
        return [occurrence.line for occurrence in found.occurrences["bank"]]

    sample = lines(["bank"], 0)
    assert sample == sorted(set(sample)) == lines(["river", "bank"], 0) != lines(["bank"], 1)
    assert len(sample) == 200 and 80 < sum(line <= 500 for line in sample) < 120


def test_folders_gzip_and_standard_input(write, tmp_path, monkeypatch, caplog):
    write("bank two", "in/b.txt")
    first = write(gzip.compress(b"bank one"), "in/a.txt.gz")
    write("bank hidden", "in/.c.txt")
    write(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "in/d.png")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"bank three")))
    found = find_occurrences([tmp_path / "in", first, "-"], ["bank"])
    assert texts(found, "bank") == ["bank one", "bank two", "bank three"]
    assert "d.png" in caplog.text
    with pytest.raises(WsdError, match="binary"):
        find_occurrences([tmp_path / "in/d.png"], ["bank"])


def test_each_row_of_a_table_with_words_is_one_occurrence(write):
    table = "word,text\nbank.n,Banks and a bank\nbass,A bass by the bank\nbank.n,No such word\n"
    paths = [write(table, "a.csv"), write(table, "b.csv")]
    assert find_occurrences(paths, []).seen == {"bank.n": 4, "bass": 2}
    occurrences = find_occurrences(paths, ["bank"]).occurrences["bank"]
    assert [(o.line, o.instance.head) for o in occurrences] == [(1, (0, 5)), (3, None)] * 2
    assert len({occurrence.instance.id for occurrence in occurrences}) == 4


def test_a_table_without_words_is_searched_row_by_row(write):
    path = write('document,body\nd1,Nothing\nd2,"A bank,\nand banks"\n', "a.csv")
    occurrences = find_occurrences([path], ["bank"], text_column="body").occurrences["bank"]
    assert [(o.line, o.instance.document, o.instance.text) for o in occurrences] == [(2, "d2", "A bank, and banks")] * 2


def test_the_key_beside_a_tagged_corpus_is_not_text(write, tmp_path):
    xml = '<lexelt item="bank.n"><instance id="b1"><context>A <head>bank</head></context></instance></lexelt>'
    write(xml, "in/test.xml")
    write("bank.n b1 shore\n", "in/test.key")
    assert [o.instance.id for o in find_occurrences([tmp_path / "in"], ["bank"]).occurrences["bank"]] == ["b1"]


def test_conllu_is_searched_by_its_own_lemmas(write):
    rows = [("1", "Rivers", "river", "NOUN"), ("2", "bnks", "bank", "NOUN")]
    path = write("".join("\t".join([*row, *"______"]) + "\n" for row in rows), "a.conllu")
    assert heads(find_occurrences([path], ["bank"]), "bank") == ["bnks"]


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        ([], {}, "--word"),
        (["--"], {}, "no letter"),
        (["bank"], {"language": "english"}, "Unknown language"),
        (["bank"], {"max_contexts": 0}, "at least 1"),
        (["bank"], {"forms": {"bnak": ["x"]}}, "Did you mean bank"),
        (["bank"], {"forms": {"bank": "banks"}}, "Give a list"),
    ],
)
def test_bad_requests_are_explained(write, words, options, message):
    with pytest.raises(WsdError, match=message):
        find_occurrences([write("bank")], words, **options)


def test_rows_in_another_case_are_taken_unless_that_spelling_is_asked_for(write):
    path = write("word,text\nbank,A bank.\nBank,The Bank.\nBANK,A BANK.\nbank,No bank.\n", "a.csv")
    assert find_occurrences([path], ["bank"]).seen == find_occurrences([path], []).seen == {"bank": 4}
    assert find_occurrences([path], ["bank", "Bank"]).seen == {"bank": 3, "Bank": 2}
    path = write("word,text\nessen,Wir essen.\nEssen,Das Essen.\n", "b.csv")
    assert find_occurrences([path], [], language="de").seen == {"essen": 1, "Essen": 1}


def test_files_that_share_a_name_are_told_apart(write, tmp_path):
    paths = [write("A bank.", "1900/text.txt"), write("<p>A bank.", "2000/text.txt")]
    for sources in (paths, [tmp_path], [path.parent for path in paths]):
        assert [dict(one.instance.columns) for one in find_occurrences(sources, ["bank"]).occurrences["bank"]] == [
            {"file": f"{year}/text.txt", "folder": year} for year in ("1900", "2000")
        ]
    assert find_occurrences(paths[:1], ["bank"]).occurrences["bank"][0].instance.columns == (("file", "text.txt"),)


def test_untagged_conllu_hides_no_other_file(write, tmp_path):
    write("1\tbank\tbank\tNOUN\t_\t_\t0\troot\t_\t_\n", "a.conllu")
    write("A bank.", "b.txt")
    write("<p>A bank.", "c.html")
    write("A\tDT\ta\nbank\tNN\tbank\n", "d.vrt")
    assert find_occurrences([tmp_path], ["bank"]).seen == {"bank": 4}


@pytest.mark.parametrize(
    ("content", "word", "language", "head", "text"),
    [
        ("<p>The bank<sup>2</sup> came 1<sup>st</sup>.", "bank", "en", "bank", "The bank 2 came 1st."),
        ("The bank² opened.", "bank", "en", "bank", "The bank² opened."),
        ("<TEI><p>A river-<lb/>bank of inter-\n<lb/>est.</p></TEI>", "bank", "en", "bank", "A river-bank of interest."),
        ('<TEI><p>A ba-<lb break="no"/>nk.</p></TEI>', "bank", "en", "bank", "A bank."),
        ("Он повесил замо\u0301к.", "замок", "ru", "замо\u0301к", "Он повесил замо\u0301к."),
        ("Ста\u0301рый за\u0301мок.", "старый замок", "ru", "Ста\u0301рый за\u0301мок", "Ста\u0301рый за\u0301мок."),
        ('<meta charset="iso-8859-2"><p>Bank są ślad.'.encode("iso-8859-2"), "bank", "en", "Bank", "Bank są ślad."),
        ('<meta charset="iso-8859-1"><p>A “bank” café.'.encode("cp1252"), "bank", "en", "bank", "A “bank” café."),
    ],
)
def test_a_word_is_found_however_it_is_printed(write, content, word, language, head, text):
    found = find_occurrences([write(content)], [word], language=language, forms={word: [word]})
    assert (heads(found, word), texts(found, word)) == ([head], [text])
