import pytest

import wsd
from tests.corpus_files import read_instances
from wsd_core.corpus.datasets.export import export_corpus
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.model import TaggedToken
from wsd_core.errors import WsdError


@pytest.fixture
def read(write):
    def one(context, attributes='id="1"', answers="", prologue=""):
        instance = f"<instance {attributes}>{answers}<context>\r\n{context}\r\n</context></instance>"
        [only] = read_instances(write("a.xml", f'{prologue}<lexelt item="bank.n">{instance}</lexelt>'))
        return only

    return one


@pytest.mark.parametrize(
    ("context", "marked"),
    [
        ("a <head>bank</head>loan", "a {bank} loan"),
        ("the <head> bank </head>'s", "the  {bank} 's"),
        ("&bquo;caf&eacute;&equo; <head>bank</head> &mgr;m &#233;&#xE9;", "“café” {bank} μm éé"),
        ("R & D, AT&T, a < b &amp; <head>bank</head> &amp;lt;", "R & D, AT&T, a < b & {bank} &lt;"),
        ("x&formula;y&#0;&#xD800; <head>bank</head>", "x y   {bank}"),
        ('<head sats="1">bank</head> <sat id="1">on</sat>it', "{bank} on it"),
        ("<head>bank</head> to <head>bank</head>", "{bank} to bank"),
        ("[p]A [hi]big[/hi]river <head>bank</head> [so he says][/p]", "A big river {bank} [so he says]"),
        ("cafe\u0301 cafe&#769; <head>bank</head>", "café café {bank}"),
        ("<![CDATA[<b>&amp;]]> <!-- <instance> --><head>bank</head>", "<b>&amp; {bank}"),
    ],
)
def test_markup_becomes_text_with_the_target_in_place(read, context, marked):
    instance = read(context)
    start, end = instance.head
    assert f"{instance.text[:start]}{{{instance.text[start:end]}}}{instance.text[end:]}" == marked


@pytest.mark.parametrize(
    ("answers", "senses"),
    [
        ('<answer senseid="01"/><answer instance="1" senseid=\'U\' /><answer senseid="01"/>', ("01", "U")),
        ("<answer senseid=x/>", ("x",)),
        ('<answer instance="1" senseid="" />', ()),
    ],
)
def test_tags(read, answers, senses):
    assert read("<head>bank</head>", answers=answers).senses == senses


@pytest.mark.parametrize(
    ("source", "document"),
    [("BNC", None), ("bnc_ZZ9_12", "bnc_ZZ9"), ("wsj_9999.mrg_3", "wsj_9999.mrg"), ("a_1", "a_1")],
)
def test_documents(read, source, document):
    assert read("<head>bank</head>", f'docsrc="{source}" id="1"').document == document


def test_tagged_tokens(read):
    instance = read("""<s snum="1"/> <wf pos='"'>&amp;</wf> <head> <wf pos="NNS" lemma="bank">banks</wf></head> so""")
    assert (instance.text, instance.head) == ("& banks so", (2, 7))
    assert instance.tokens == (TaggedToken(0, 1, '"'), TaggedToken(2, 7, "NNS", "bank"), TaggedToken(8, 10, "X"))


def test_declared_entities_neither_grow_without_bound_nor_open_files(read, write):
    secret = write("secret.txt", "hidden")
    laughs = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(12))
    prologue = f'<!DOCTYPE corpus [<!ENTITY a0 "ha">{laughs}<!ENTITY file SYSTEM "{secret.as_uri()}">]>'
    assert read("&a12;&file;<head>bank</head>", prologue=prologue).text.split() == ["bank"]


@pytest.mark.parametrize(
    "subset",
    [
        "",
        '<!ENTITY bquo "[bquo]"><!ENTITY formula "[formula]">',
        """<!-- it's <lexelt item="x"> ]> --><!ENTITY example '<instance id="0">]>'>""",
        "<!ELEMENT head (#PCDATA)>\n" * 5000,
    ],
    ids=["plain", "echoes", "markup", "long"],
)
def test_a_file_with_its_own_dtd_reads_as_without(read, subset):
    prologue = f'<?xml version="1.0"?>\n<!DOCTYPE corpus [{subset}<!ENTITY c "Co"><!ENTITY firm "R &amp; &c;">]>'
    context = "&bquo;&formula; {} <head>bank</head>"
    assert read(context.format("&firm;"), prologue=prologue) == read(context.format("R &amp; Co"))


def test_soft_hyphens_change_no_answer(write, tmp_path):
    path = export_corpus("sample-tune", tmp_path / "a.xml")[0]
    clean = wsd.evaluate(path).predictions.sort_values("id", ignore_index=True)
    write("a.xml", path.read_text().replace(" the ", " t\xadhe \xad\xad ").replace("er, ", "&shy;er, "))
    assert wsd.evaluate(path).predictions.sort_values("id", ignore_index=True).equals(clean)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<head>bank</head> of b2", "bank of b2", "line 9: instance b2 has no <head>"),
        ("</head> of b2", " of b2", "line 9: instance b2 has a <head> without </head>"),
        ("bank</head> of b2", "</head> of b2", "line 9: instance b2 has an empty <head>"),
        (' id="b2"', "", "line 9: an instance has no id"),
        ('<instance id="b2">', '<instance id="b1">', "line 9: bank.n has a second instance with the id b1"),
        ('<instance id="b2">', "", "line 3: instance b1 has two contexts"),
        ('<instance id="b1">', "", "line 5: a <context> stands outside any instance"),
        ("b2 .\n</context>", "b2 .", "line 9: instance b2 has no <context>"),
        ('<lexelt item="bank.n">', "", "line 3: an instance stands outside any <lexelt>"),
        ('<lexelt item="run.v">', "", "outside any <lexelt>"),
        (' item="bank.n"', "", "line 2: a <lexelt> names no word"),
        ("</lexelt>", "", "without </lexelt>"),
        ("</corpus>", "", "without </corpus>"),
        ("of b2", "<!-- of b2", "line 12: a comment"),
    ],
)
def test_a_fault_is_reported_with_its_line(write, senseval, old, new, message):
    markup = senseval({"bank.n": {"b1": "x", "b2": "y"}, "run.v": {"r1": "x"}})
    with pytest.raises(WsdError, match=f"a.xml, .*{message}"):
        load_corpus(write("a.xml", markup.replace(old, new)))
