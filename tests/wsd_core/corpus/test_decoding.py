import gzip
import io
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_core.corpus.datasets.load import read_stopwords
from wsd_core.corpus.decoding import NotTextError, open_text, read_text
from wsd_core.errors import WsdError

ENGLISH = "word,text\nbank,The café by the bank is “shut” – a coffee there cost £5.\n"
GERMAN = "word;text\nBank;Er saß auf der Bank und aß Äpfel, müde vom Gehen.\n"
SPANISH = "word,text\nbanco,El niño se sentó en el banco y miró la montaña.\n"
FRENCH = "word,text\navocat,À midi l'avocat a mangé une crème brûlée près de la rivière.\n"
ROMANIAN = "word,text\nbroască,Broasca ţestoasă şi-a găsit cheia în broască.\n"
RUSSIAN = "word,text\nзамок,Старый замок стоял на высокой горе у реки.\n"
CODE_PAGES = [
    *((text, "cp1252") for text in (ENGLISH, GERMAN, SPANISH, FRENCH)),
    (SPANISH, "latin-1"),
    (ROMANIAN, "cp1250"),
    (RUSSIAN, "cp1251"),
]


def both_ways(path, encoding=None):
    with open_text(path, encoding) as file:
        return {read_text(path, encoding), file.read()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", ["plain\nwords only\n", ROMANIAN, RUSSIAN])
def test_unicode_in_any_form(write, text, encoding):
    assert both_ways(write("a.txt", text.replace("\n", "\r\n").encode(encoding))) == {text}


@pytest.mark.parametrize(("text", "encoding"), CODE_PAGES)
def test_code_pages_are_detected_and_the_guess_is_told(write, caplog, text, encoding):
    caplog.set_level("INFO")
    assert both_ways(write("a.txt", text.encode(encoding))) == {text}
    assert "--encoding" in caplog.text


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]) | st.just("\n")))
def test_valid_utf8_is_never_misread(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(f"a {text}".encode())
    assert read_text(path, compose=False) == f"a {text}"


def test_utf8_wins_over_a_stale_declaration(write):
    text = '<?xml version="1.0" encoding="iso-8859-1"?>\n<a>café</a>'
    assert read_text(write("a.xml", text)) == text


@pytest.mark.parametrize("start", ["plain words\n" * 100_000, "a\bb\n" + "plain words\n" * 100_000, "a" + "я" * 2**19])
def test_utf8_beyond_the_streams_sample(write, start):
    assert both_ways(write("a.txt", f"{start}café\n")) == {f"{start}café\n"}


def test_a_code_page_beyond_the_streams_sample_is_reported(write):
    path = write("a.txt", ("plain words\n" * 100_000 + SPANISH).encode("cp1252"))
    with pytest.raises(WsdError, match="--encoding"), open_text(path) as file:
        file.read()


def test_a_named_encoding_overrides_the_guess(write):
    assert both_ways(write("a.txt", RUSSIAN.encode("cp866")), "cp866") == {RUSSIAN}
    assert read_text(write("b.txt", RUSSIAN.encode("utf-8-sig")), "utf-8") == RUSSIAN
    with pytest.raises(WsdError, match=r"a\.txt: cannot be decoded"):
        read_text(write("a.txt", RUSSIAN.encode("cp1251")), "utf-8")


@pytest.mark.parametrize("name", ["klingon", "base64"])
def test_unknown_encoding(write, name):
    with pytest.raises(WsdError, match=f"{name} is unknown"):
        read_text(write("a.txt", "words"), name)


def test_accents_are_composed(write):
    assert read_text(write("a.txt", unicodedata.normalize("NFD", ROMANIAN))) == ROMANIAN


@pytest.mark.parametrize("encoding", [None, "cp1252"])
@pytest.mark.parametrize(
    "content", [b"PK\x03\x04\x14\0\0\0\x08\0", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(range(256))]
)
def test_a_binary_file_is_named_as_such(write, content, encoding):
    with pytest.raises(NotTextError, match=r"a\.csv: is a binary file"):
        read_text(write("a.csv", content), encoding)


def test_gzip_and_standard_input(write, monkeypatch):
    packed = gzip.compress(RUSSIAN.encode("utf-16"))
    assert both_ways(write("a.txt.gz", packed)) == {RUSSIAN}
    with pytest.raises(WsdError, match="no complete gzip file"):
        read_text(write("b.txt.gz", packed[:-9]))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(RUSSIAN.encode())))
    with open_text("-") as file:
        assert file.read() == RUSSIAN


def test_missing_file(tmp_path):
    with pytest.raises(WsdError, match=r"gone\.txt: No such file"):
        read_text(tmp_path / "gone.txt")


def test_stop_lists_as_people_write_them(write):
    text = unicodedata.normalize("NFD", '# mine\r\nȘi | and\r\n\r\n"NA",null; în\r\n')
    assert read_stopwords(write("stop.txt", text.encode("utf-16"))) == {"și", "na", "null", "în"}
