import re

import pytest

from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.model import Instance
from wsd_core.extraction.artefacts import has_names, name_uses, repeats
from wsd_core.text.tags import TaggedToken

LONG = "After the long winter the old bank by the mill gave way and the water ran over the lower fields for days"


def uses(*texts, word="bank"):
    found = [(text, match.span()) for text in texts for match in re.finditer(f"(?i){word}", text)]
    return [Instance("", word, text, "base", head=head) for text, head in found]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([LONG, LONG.upper(), LONG.replace("old", "new"), LONG.replace("days", "weeks")], [False, True, True, True]),
        (
            [
                f"{news}. Copyright {year} First Bank, all of its rights are reserved."
                for news, year in (("Rain fell", 1999), ("The mayor spoke at length", 2004))
            ],
            [False, True],
        ),
        (["The bank.", "The bank!", "The bank.", "A bank."], [False, False, True, False]),
        (["The one bank and the other bank of the river were under water all that spring"], [False, False]),
        (
            [LONG, "After the long winter the old bank raised its fees, which angered every customer in town"],
            [False, False],
        ),
        (["mud reed fish boat bank net oar tide sand", "mud reed fish boat bank sand tide oar net"], [False, False]),
        ([], []),
    ],
)
def test_repeats(texts, expected):
    assert repeats(uses(*texts)).tolist() == expected


def test_distinct_contexts_are_no_repeats():
    assert not repeats([one for one in load_corpus("sample-tune").instances if one.word == "crane.n"]).any()


@pytest.mark.parametrize(
    ("text", "language", "is_name"),
    [
        ("A loan from the World Bank was late.", "en", True),
        ("Bank of England rates rose.", "en", True),
        ("We met Mr. Banks there.", "en", True),
        ("Banks closed early.", "en", False),
        ("It rained. Banks closed early.", "en", False),
        ("He went to the bank.", "en", False),
        ("THE BANK FAILS", "en", False),
        ("Local Bank Raises Savings Rates Again", "en", False),
        ("Er geht zur Bank.", "de", False),
        ("Er klagt gegen die Deutsche Bank.", "de", True),
    ],
)
def test_names_are_told_by_their_capitals(text, language, is_name):
    assert name_uses(uses(text), language).tolist() == [is_name]


def test_a_files_own_tags_decide():
    (plain,) = uses("the bank")
    tagged = [plain._replace(tokens=(TaggedToken(0, 3, "DT"), TaggedToken(4, 8, tag))) for tag in ("NNP", "NN")]
    assert name_uses(tagged, "en").tolist() == [True, False]


def test_only_a_common_word_has_names_to_set_apart():
    assert has_names(uses("the World Bank", "a bank", "the bank"), "en")
    assert not has_names(uses("a bank", "the bank"), "en")
    assert not has_names(uses("in Java", "on Java", "hot java", word="java"), "en")
    assert not has_names(uses("the World Bank", "a bank", "the bank", word="Bank"), "en")
