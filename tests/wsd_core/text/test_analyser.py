import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_core.corpus.contexts import Contexts
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.model import Instance
from wsd_core.text.analyser import analyse
from wsd_core.text.analyser import annotate as annotate_all
from wsd_core.text.content import content_words
from wsd_core.text.languages import former_stop_words
from wsd_core.text.lexicon import tag_of
from wsd_core.text.spelling import tokenise
from wsd_core.text.tags import TaggedToken


def contexts(*items, word="bank.n", language="en", stopwords=None):
    fields = [item if isinstance(item, dict) else {"text": item} for item in items]
    instances = tuple(Instance(str(n), word, **{"text": "", **f}, split="base") for n, f in enumerate(fields))
    return Contexts(word, instances, 0, 0, language, stopwords)


def annotate(word):
    return annotate_all([word])[0]


def content(*items, pos="n", **options):
    return content_words(annotate(contexts(*items, **options)), pos=pos).lists()


def head_of(text, **options):
    tokens = annotate(contexts(text, **options))
    head = tokens.heads[0]
    return None if head < 0 else text[tokens.start[head] : tokens.end[head]]


RIVER = "The river's banks weren't muddy; Boats and 3 fishermen sat quietly by the bank in the 1990s."


@pytest.mark.parametrize(
    ("pos", "expected"),
    [("n", ["river", "boat", "fisherman"]), ("v", ["sit"]), ("ar", ["muddy", "quietly"])],
)
def test_content_is_lemmas_less_stop_words_numbers_and_the_target(pos, expected):
    assert content(RIVER, pos=pos) == [expected]


def test_ordinary_nouns_are_no_stop_words():
    assert content("The interest on the amount of the bill") == [["interest", "amount", "bill"]]


def test_distances_count_tokens_from_the_marked_head():
    text = "bank loan river boat bank money"
    words = content_words(annotate(contexts({"text": text, "head": (21, 25)})), pos="n")
    assert (words.lists(), words.distance.tolist()) == ([["loan", "river", "boat", "money"]], [3, 2, 1, 1])
    assert words.lemmas == ("boat", "loan", "money", "river")


def test_a_head_glued_to_the_next_word_is_cut_from_it():
    assert content({"text": "money bankloans", "head": (6, 10)}) == [["money", "loan"]]


@pytest.mark.parametrize(
    ("word", "language", "text", "head"),
    [
        ("bank.n", "en", "An embankment, two Banks.", "Banks"),
        ("mouse", "en", "Three blind mice", "mice"),
        ("serve.v", "en", "They were serving tea", "serving"),
        ("interest rate", "en", "No Interest in high interest rates", "interest"),
        ("Bank", "de", "Wir saßen auf den Bänken.", "Bänken"),
        ("broască", "ro", "Am văzut broaştele.", "broaştele"),
        ("stick.v", "en", "It got stuck there", "stuck"),
        ("leave.v", "en", "So he left", "left"),
        ("lay.v", "en", "They lay bricks", "lay"),
        ("take off", "en", "To take it, he took off", "took"),
        ("食べる", "ja", "昨日りんごを食べた。", "食べ"),
        ("bank", "en", "Nothing here", None),
    ],
)
def test_an_unmarked_target_is_found_in_any_form(word, language, text, head):
    assert head_of(text, word=word, language=language) == head


def test_given_lemmas_are_kept_as_given_beside_analysed_contexts():
    odd = ("The", "bank", "NA", "the", "The", "two words", "1")
    items = ["A river bank.", {"lemmas": odd}, {"lemmas": (), "text": "money"}, "A bank loan."]
    assert content(*items, pos="nv") == [["river"], list(odd), [], ["loan"]]


def test_given_lemmas_leave_the_tokens_of_the_text_alone():
    plain, given_too = annotate(contexts(RIVER)), annotate(contexts({"text": RIVER, "lemmas": ("x",)}))
    np.testing.assert_equal(given_too._replace(given=None), plain)


def test_the_users_own_tags_and_lemmas_win():
    tags = [(0, 5, "VERB", "water"), (6, 9, "DET", None), (10, 14, "NN", None), (15, 20, "PROPN", "Greenery")]
    item = {"text": "water the bank green", "tokens": tuple(TaggedToken(*tag) for tag in tags)}
    assert (content(item), content(item, pos="v")) == ([["greenery"]], [["water"]])


def test_a_stop_list_replaces_the_languages_own():
    assert content("The bank's bill for boats", stopwords=frozenset({"Boat"})) == [["bill"]]


@pytest.mark.parametrize(
    ("language", "word", "text", "expected"),
    [
        ("de", "Bank", "Die Bank vergibt günstige Kredite an ihre Kunden.", ["kredit", "kunde"]),
        ("ro", "broască", "Broasca e în lacurile cu peştii şi peștii.", ["lac", "pește", "pește"]),
        ("es", "banco.n", "El Banco_Central sube los precios", ["central", "subir", "precio"]),
        ("ru", "ключ", "Он положил ключ у двери, а не в воду", ["положить", "дверь", "вода"]),
        ("pt-BR", "banco", "O banco e as casas", ["casa"]),
        ("eu", "etxe", "Etxe hau eta Mendiak", ["mendiak"]),
        ("yo", "ile", "Ile Baba", ["baba"]),
        ("zh", "苹果", "苹果公司的水", ["公司", "水"]),
        ("ja", "銀行", "東京の銀行で金を借りた。", ["東京", "金"]),
        ("th", "ธนาคาร", "😀ธนาคารและเงิน", ["เงิน"]),
        ("ru", "замок", "Замки с башнями и ёлками, елками", ["башня", "елка", "елка"]),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_other_languages(language, word, text, expected, form):
    assert content(unicodedata.normalize(form, text), word=word, language=language) == [expected]


def test_marks_stay_in_their_word():
    assert tokenise("हिन्दी भाषा।", "hi") == ["हिन्दी", "भाषा", "।"]


@given(st.lists(st.text() | st.text("bank river's’t_-. \n\x1c\x85\xa0\u2028\u3000\u200b"), max_size=4))
def test_no_context_depends_on_another_and_spans_cover_the_text(texts):
    assert content(*texts, pos="nvar") == [content(text, pos="nvar")[0] for text in texts]
    tokens = annotate(contexts(*texts))
    for text, first, last in zip(texts, tokens.offsets[:-1], tokens.offsets[1:], strict=True):
        spans = zip(tokens.start[first:last], tokens.end[first:last], strict=True)
        assert [text[start:end] for start, end in spans] == tokenise(text, "en")
        assert "".join(tokenise(text, "en")) == "".join(text.replace("_", " ").split())


def test_the_cache_gives_back_the_same_and_follows_the_content():
    word = contexts(RIVER, {"lemmas": ("a\0b", "É")})
    for _ in range(2):
        np.testing.assert_equal(analyse([word])[0], annotate(word))
    [other] = analyse([contexts(RIVER, {"lemmas": ("a\0b", "É")}, stopwords=frozenset({"river"}))])
    assert "river" not in content_words(other, pos="n").lemmas


def test_words_analysed_together_are_as_if_alone_and_share_one_file(tmp_path, monkeypatch):
    monkeypatch.setenv("WSD_CACHE", str(tmp_path))
    marked = {"text": "Loans of the river bank, at last", "head": (13, 18)}
    words = [contexts(RIVER, ""), contexts(word="none"), contexts(marked, {"lemmas": ("x",)}, RIVER, word="river")]
    for together, word in zip(analyse(words), words, strict=True):
        np.testing.assert_equal(together, annotate(word))
    assert len(list(tmp_path.rglob("*.npz"))) == 1


def test_a_warm_call_loads_no_language_library():
    script = """
import sys
from wsd_core.corpus.contexts import Contexts
from wsd_core.corpus.model import Instance
from wsd_core.text.analyser import analyse
analyse([Contexts("bank", (Instance("1", "bank", "A river bank", "base"),), 0, 0, "en", None)])
print(*{"simplemma", "textblob", "nltk", "sklearn", "HanTa"} & set(sys.modules))
"""
    runs = [subprocess.check_output([sys.executable, "-c", script], text=True).split() for _ in range(2)]
    assert runs == [["simplemma"], []]


def test_files_read_without_their_packages_agree_with_the_public_interfaces():
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
    from textblob.en import parser

    assert former_stop_words("en") == ENGLISH_STOP_WORDS
    words = {word for instance in load_corpus("sample-tune").instances for word in tokenise(instance.text, "en")}
    words = sorted(word for word in words if not word.endswith("n't"))
    assert [tag_of(word, "en") for word in words] == [parser.find_tags([word])[0][1] for word in words]
