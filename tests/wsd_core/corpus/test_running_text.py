"""The formats in which words are still to be found, and the files that are refused."""

import gzip
import unicodedata
from pathlib import Path

import pytest

from wsd_core.corpus.formats import read_file
from wsd_core.corpus.layout import text_files
from wsd_core.errors import WsdError
from wsd_core.extraction.find import find_occurrences

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def read(write):
    def passages(name, content, **options):
        [(source, kind)] = text_files([write(name, content)], **options)
        return list(read_file(source, kind).passages)

    return passages


def texts(passages):
    return [passage.text for passage in passages]


def words(passage):
    return [(passage.text[token.start : token.end], token.tag, token.lemma) for token in passage.tokens]


def conllu(*lines):
    """Each line gives a token's number, form, lemma and tag, and perhaps its last column."""
    rows = [line.split() for line in lines]
    return "".join(
        (line if line[:1] in "#" else "\t".join([*row[:4], *"_____", *(row[4:] or "_")])) + "\n"
        for line, row in zip(lines, rows, strict=True)
    )


@pytest.mark.parametrize(
    ("name", "word", "language", "contexts"),
    [
        ("page.html", "bank", "en", ["The {bank} raised its fees & charges.", "We sat on the {bank}."]),
        ("novel.xml", "bank", "en", ["She walked along the {bank} of the river.", "The {bank} had failed."]),
        ("tagged.vrt", "bank.n", "en", ["The {banks} closed ."]),
        ("french.conllu", "taux fixe", "fr", ["L'eau du lac a un {taux fixe}."]),
    ],
)
@pytest.mark.parametrize("save", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-16")])
@pytest.mark.parametrize("is_renamed", [False, True])
def test_words_are_found_in_the_text_alone(write, name, word, language, contexts, save, is_renamed):
    path = write("saved.txt" if is_renamed else name, save((CASES / name).read_text()))
    found = [one.instance for one in find_occurrences([path], [word], language=language).occurrences[word]]
    marked = [f"{text[:start]}{{{text[start:end]}}}{text[end:]}" for _, _, text, _, _, (start, end), *_ in found]
    assert marked == contexts
    if name == "tagged.vrt":
        assert (found[0].document, dict(found[0].columns)["year"]) == ("a", 1990)


def test_a_web_page_less_what_is_not_its_text(read):
    page = """<!DOCTYPE html><meta charset="windows-1252"><title> A  page </title>
    <meta property="article:published_time" content="2019-05-01"><meta name="author" content="">
    <nav>Home</nav><ul><li><a href="/">Menu</a></li><li>An <a href="/">item</a></ul><div role="navigation">More</div>
    <p>Caf&eacute; <b>bank</b>s<sup><a href="#1">[1]</a></sup> lend<br>money<!-- no -->.<script>a < b</script>
    <p hidden>No</p><p style="display: none">No</p><table><tr><td>One<td>two</table>
    Loose text<footer>Contact</footer>"""
    passages = read("a.htm", page)
    assert texts(passages) == ["An item", "Café banks lend money.", "One", "two", "Loose text"]
    assert [passage.line for passage in passages[:3]] == [3, 4, 5]
    assert dict(passages[0].columns) == {"title": "A page", "date": "2019-05-01", "year": 2019}
    assert read("empty.html", "") == []


def test_tei_gives_the_edited_text_and_each_documents_header(read):
    def document(name, year, body):
        source = f'<sourceDesc><bibl><date>2008</date></bibl><bibl><date when="{year}-01-01"/></bibl></sourceDesc>'
        described = "<titleStmt><author>A. N.</author></titleStmt><publicationStmt><date>2020</date></publicationStmt>"
        header = f"<teiHeader><fileDesc>{described}{source}</fileDesc></teiHeader>"
        return f'<TEI xml:id="{name}">{header}<text><body>{body}</body></text></TEI>\n'

    prose = """<head>One</head><p>The <choice><sic>bnak</sic><corr>bank</corr></choice><note>A note.</note> paid
    inter-<lb/>est<fw>12</fw> on de
    <lb break="no"/>posits <del>not</del>&mdash; &firm;<lb/>too.</p>"""
    verse = "<lg><l>By the</l><l>river</l></lg>"
    prolog = '<?xml version="1.0" encoding="iso-8859-1"?><!DOCTYPE teiCorpus [<!ENTITY firm "Müller">]>'
    passages = read("a.xml", f"{prolog}<teiCorpus>{document('a', 1850, prose)}{document('b', 1900, verse)}</teiCorpus>")
    assert texts(passages) == ["One", "The bank paid inter-\nest on deposits — Müller too.", "By the river"]
    assert [(one.line, one.document, dict(one.columns)) for one in passages[1:]] == [
        (1, "a", {"author": "A. N.", "year": 1850}),
        (4, "b", {"author": "A. N.", "year": 1900}),
    ]
    with pytest.raises(WsdError, match=r"b\.xml, line 2: is not well-formed XML \(.*mismatch"):
        read("b.xml", "<TEI><text>\n<p></text></TEI>")


@pytest.mark.parametrize(
    "sentence",
    [
        '<w pos="NN2" lemma="bank">Banks</w> <w pos="VVB" lemma="lend">lend</w><pc pos="PUN">.</pc>',
        '<w pos="NN2" lemma="bank">Banks</w><w ana="#VVB" lemma="lend">lend</w><pc type="PUN">.</pc>',
        '<w c5="NN2" hw="bank" pos="SUBST">Banks </w><w c5="VVB" hw="lend" pos="VERB">lend</w><c c5="PUN">.</c>',
        """<w msd="UPosTag=NN2|Number=Plur" lemma="bank">Banks</w>
        <w msd="UPosTag=VVB" lemma="lend" join="right">lend</w>
        <pc msd="UPosTag=PUN">.</pc>""",
    ],
)
def test_teis_own_tags_and_lemmas(read, sentence):
    [passage] = read("a.xml", f"<bncDoc><teiHeader/><wtext><p><s>{sentence}</s> So!</p></wtext></bncDoc>")
    assert passage.text == "Banks lend. So!"
    own = [("Banks", "NN2", "bank"), ("lend", "VVB", "lend"), (".", "PUN", None)]
    assert words(passage) == [*own, ("So", "", None), ("!", "", None)]


@pytest.mark.parametrize(
    "line", ["{0}\t{1}\t{2}", "{0}\t{2}\t{1}", "{3}\t{0}\t{2}\t{1}", "{0}\t{1}\t{2}-x", "{0}\t{4}\t{1}\t|{2}|"]
)
def test_a_vertical_files_fields_in_any_order(read, line):
    tokens = [("The", "DT", "the"), ("Banks", "NNS", "bank"), ("went", "VVD", "go"), ("under", "RP", "under")]
    content = "".join(line.format(*token, place, token[0].lower()) + "\n" for place, token in enumerate(tokens))
    assert list(map(words, read("a.vrt", content))) == [tokens]


def test_the_tags_of_an_unknown_tag_set_are_left_to_the_analyser(read, caplog):
    passages = read("a.vrt", "banks\tq1\tbank\nlent\tq2\tlend\n.\tq3\t.\n" * 100)
    assert [words(passage)[1] for passage in passages] == [("lent", "", "lend")] * 100
    assert "no known tag set" in caplog.text


def test_a_vertical_files_structure(read):
    content = """<!-- a comment -->\n<corpus genre="news">\n<doc id="a" Year="1990" gold_sense="x">\n<p>\n<s id="1">
    <name type="firm">\nR&amp;D\tNP\t<unknown>\n</name>\n<g/>\n.\tSENT\t.\n</s>\n<s>\n<\tSYM\t<\ncafe\u0301\tNN\tcafé
    </s>\n</p>\n</doc>\n<doc id="b">\nOne\tCD\tone\n.\tSENT\t.\nTwo\tCD\ttwo\n\nThree\tCD\tthree\n</doc>"""
    passages = read("a.vert.gz", gzip.compress(content.encode()))
    assert texts(passages) == ["R&D. < café", "One .", "Two", "Three"]
    assert words(passages[0])[0] == ("R&D", "NP", None)
    assert [(one.line, one.document, dict(one.columns)) for one in passages[:2]] == [
        (7, "a", {"genre": "news", "year": 1990}),
        (19, "b", {"genre": "news"}),
    ]


def test_text_between_a_vertical_files_tags_need_not_be_tokenised(read):
    passages = read("wiki_00", '<doc id="7" title="Bank">\nBank\n\nA bank lends. It &amp; all.\nSo it is.\n</doc>\n')
    assert texts(passages) == ["Bank", "A bank lends. It & all.", "So it is."]
    assert {(one.tokens, one.document, one.columns) for one in passages} == {(None, "7", (("title", "Bank"),))}


@pytest.mark.parametrize(
    "content",
    [
        "The/DT banks/NNS lend/VB ./.\nCafés/NNS do/VB too/RB ./.\n",
        "The_DT banks_NNS lend_VB ._.\n\nCafés_NNS do_VB too_RB ._.",
        "\tThe/dt banks/nns lend/vb ./.\n\n\tCafés/nns do/vb too/rb ./.\n",
        "=====\n[ The/DT\nbanks/NNS ]\nlend/VB ./. Cafés/NNS do/VB\ntoo/RB\n./.\n",
    ],
)
def test_word_tag_text(read, content):
    passages = read("a.txt", unicodedata.normalize("NFD", content))
    assert texts(passages) == ["The banks lend .", "Cafés do too ."]
    assert words(passages[0])[1] == ("banks", "NNS", None)


def test_word_tag_text_with_lemmas_or_slashes(read):
    assert words(read("a.txt", "Banks/NNS/bank went/VBD/go\n")[0]) == [("Banks", "NNS", "bank"), ("went", "VBD", "go")]
    assert texts(read("a.txt", "and\\/or/CC 1/2/CD banks/NNS\n")) == ["and/or 1/2 banks"]


def test_conllu_is_spelt_as_written(read):
    content = conllu(
        *("1-2 Al _ _", "1 A a ADP", "2 el el DET", "3-4 don't _ _ SpaceAfter=No", "3 do do AUX", "4 n't not PART"),
        *("4.1 gone _ _", "5 ! _ _"),
    )
    [passage] = read("a.conllu", content)
    assert passage.text == "Al don't!"
    assert words(passage) == [
        ("Al", "ADP", "a"),
        ("Al", "DET", "el"),
        ("do", "AUX", "do"),
        ("n't", "PART", "not"),
        ("!", "", None),
    ]


def test_conllus_comments_hold_for_their_document_or_sentence(read):
    first = ("# meta::year = 1990", "# newdoc id = a", "# newdoc genre = news", "# sent_id = 1", "# text = A")
    content = conllu(*first, "1 A a X", "", "# speaker = B", "1 B b X", "", "1 C c X", "", "# newdoc", "1 D d X")
    assert [dict(passage.columns) for passage in read("a.conllu", content)] == [
        {"year": 1990, "genre": "news"},
        {"year": 1990, "genre": "news", "speaker": "B"},
        {"year": 1990, "genre": "news"},
        {},
    ]


def test_a_table_without_target_words_is_running_text(read):
    passages = read("a.csv", "id,Body,Year,split\n7,A bank.,1990,dev\n8,,1991,dev\n9,Two.,,dev\n", text_column="body")
    assert [(one.text, one.line, dict(one.columns)) for one in passages] == [
        ("A bank.", 1, {"row_id": 7, "year": 1990, "split": "dev"}),
        ("Two.", 3, {"row_id": 9, "year": None, "split": "dev"}),
    ]
    with pytest.raises(WsdError, match=r"no column named text\. Its columns are: id, body\..*--text-column"):
        read("a.csv", "My texts\n\nid,Body\n7,A bank.\n")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.txt", '[\n  {"text": "a bank"}]', "is JSON"),
        ("a.xml", "<settings><bank>1</bank></settings>", "unknown kind, whose first element is <settings>"),
        ("a.rtf", "{\\rtf1\\ansi a bank}", "is an RTF file"),
        ("a.pdf", "%PDF-1.4\n1 0 obj", "is a binary file"),
        ("a.tex", "% mine\n\\documentclass{article}", "is LaTeX"),
        ("a.mrg", "( (S (NP (NN bank))))", "parse trees"),
        ("a.js", "const bank = 1;", "a program's file"),
        (
            "a.txt",
            "".join(f"bank{'s' * n}\t{n}\n" for n in range(20)) + "".join(f"{'a' * n}\n" for n in range(1, 20)),
            "list of words",
        ),
        ("a.txt", "bank 0.12 0.345 -0.6789 0.1\n" * 40, "mostly numbers"),
    ],
)
def test_what_is_not_prose_is_refused_with_the_reason(write, name, content, reason):
    with pytest.raises(WsdError, match=f"{name}: .*{reason}"):
        text_files([write(name, content)])


@pytest.mark.parametrize(
    "content",
    [
        "<ann> the bank is shut\n<bob> so it is\n",
        "[1] The bank and/or the river, he/she said.\n",
        '"Bank," she said.\n',
        "1\tThe bank is shut.\n2\tSo it is.\n",
        "Bank\n",
        "<i>The Bank</i>, a novel.\n",
        "He paid\tat\tthe bank.\n",
        "".join(f"我吃了{'大' * n}苹果\n" for n in range(20)) * 2,
        "",
    ],
)
def test_prose_is_taken_for_nothing_else(write, content):
    assert text_files([write("a.txt", content)])[0][1] is None


def test_a_folder_gives_all_its_text_and_tells_what_it_passes_over(write, tmp_path, caplog):
    caplog.set_level("INFO")
    files = {"a.txt": "A bank.", "b.html": "<p>A bank.", "b_files/c.css": "p {}", "d.csv": "file,year\na.txt,1990\n"}
    for name, content in files.items():
        write(name, content)
    assert [source.path.name for source, _ in text_files([tmp_path, tmp_path / "a.txt"])] == ["a.txt", "b.html"]
    assert "c.css: is named as a program's file" in caplog.text and "such as d.csv" in caplog.text
    with pytest.raises(WsdError, match=r"b_files: holds no text.*c\.css"):
        text_files([tmp_path / "b_files"])


def test_the_parts_of_a_name_in_tei_stay_apart(read):
    name = "<forename>Jane</forename><surname>Doe</surname>"
    header = f"<teiHeader><titleStmt><author>{name}</author></titleStmt></teiHeader>"
    [passage] = read("a.xml", f"<TEI>{header}<text><p>By <persName>{name}</persName>.</p></text></TEI>")
    assert (passage.text, passage.columns) == ("By Jane Doe.", (("author", "Jane Doe"),))
