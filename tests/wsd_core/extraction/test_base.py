import pytest

from wsd_core.corpus.model import Corpus, Instance
from wsd_core.errors import WsdError
from wsd_core.extraction.base import with_base

CORPUS = Corpus("mine", tuple(Instance(word, word, "text", "train", ("s",)) for word in ("bank.n", "bass.n")))


def added(tmp_path, text, name="extra.txt", **options):
    (tmp_path / name).write_text(text, encoding="utf-8")
    corpus = with_base(CORPUS, [tmp_path / name], **options)
    assert corpus.instances[:2] == CORPUS.instances
    return corpus.instances[2:], corpus.notes


def test_a_paragraph_counts_once_for_each_word_and_is_reported(tmp_path):
    instances, notes = added(tmp_path, "A bank, two banks and a bass.\nNothing.\nThe bank again.\n")
    assert [(i.word, i.split, i.head, i.document) for i in instances] == [
        ("bank.n", "base", (2, 6), None),
        ("bank.n", "base", (4, 8), None),
        ("bass.n", "base", (24, 28), None),
    ]
    assert notes == ("The base text adds 3 contexts to mine: bank.n 2, bass.n 1.",)


def test_the_limit_counts_paragraphs(tmp_path):
    instances, notes = added(tmp_path, "A bank and a bank.\n" * 9, max_contexts=4)
    assert len(instances) == 4 and "bank.n 4 of 9, bass.n 0" in notes[0]


def test_windows_in_one_long_paragraph_do_not_overlap(tmp_path):
    instances, _ = added(tmp_path, " ".join(f"bank n{number}" for number in range(2000)))
    numbers = [word for instance in instances for word in instance.text.split() if word != "bank"]
    assert len(numbers) == len(set(numbers)) > 1800


def test_tags_in_the_extra_text_are_dropped(tmp_path):
    instances, _ = added(tmp_path, "word,text,senses\nbank,A bank,shore\nbank,A bank,money\n", "extra.csv")
    assert [(instance.word, instance.senses) for instance in instances] == [("bank.n", ())]


def test_extra_text_in_another_language_is_refused(tmp_path):
    with pytest.raises(WsdError, match="--language de"):
        added(tmp_path, "Die Bank hat ihren Kunden weniger Kredite gegeben, weil sie nicht mehr können.\n" * 3)
