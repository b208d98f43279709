import pytest

from wsd_core.corpus.datasets.load import load_corpus, read_instances
from wsd_core.corpus.model import Instance, TaggedToken
from wsd_core.errors import WsdError

SEMEVAL = (
    '<?xml version="1.0"?>\n<deny.v.test><deny.v.1>They deny it . <TargetSentence>A &amp; B denied it . '
    "</TargetSentence>So .</deny.v.1>\n<deny.v.2><TargetSentence>No word .</TargetSentence></deny.v.2></deny.v.test>"
)
CONLLU = """# newdoc id = d1
# newpar
1-2 Banks'll _ _ _ _ _ _ _ _
1 Banks bank NOUN NNS _ _ _ _ SpaceAfter=No|Sense=money
2 'll will AUX MD _ _ _ _ _

1 Pay _ _ VB _ _ _ _ _

# newdoc id = d2
1 bank bank VERB VB _ _ _ _ _
1.1 gone _ _ _ _ _ _ _ _
"""
CONLLU = "\n".join(line if line.startswith("#") else line.replace(" ", "\t") for line in CONLLU.split("\n"))


def target(instance):
    return instance.head and instance.text[slice(*instance.head)]


def test_semeval_stays_all_test_and_ignores_systems_answers(write, tmp_path):
    write("test_data/verbs/deny.v.xml", SEMEVAL)
    write("keys/all.key", "deny.v deny.v.1 s1\ndeny.v deny.v.2 s2\n")
    write("baselines/mfs.key", "deny.v deny.v.1 s9\n")
    assert load_corpus(tmp_path).instances == (
        Instance("deny.v.1", "deny.v", "They deny it . A & B denied it . So .", "test", ("s1",), (21, 27)),
        Instance("deny.v.2", "deny.v", "No word .", "test", ("s2",)),
    )


@pytest.mark.parametrize("lost", ["</deny.v.1>", "<deny.v.2>", "</deny.v.test>"])
def test_broken_semeval(write, lost):
    with pytest.raises(WsdError, match=r"a\.xml, line"):
        load_corpus(write("a.xml", SEMEVAL.replace(lost, "")))


def test_coarsewsd(write, tmp_path):
    write("seal/train.data.txt", "1\tthe seals swam\r\n0\tseal it")
    write("seal/train.gold.txt", "0\r\n1")
    write("seal/test.data.txt", "2\ta wax seal\n")
    gold = write("seal/test.gold.txt", "1\n")
    write("seal/classes_map.txt", '{"0": "animal", "1": "stamp"}')
    assert [(i.word, i.split, i.senses, target(i)) for i in load_corpus(tmp_path).instances] == [
        ("seal", "test", ("stamp",), "seal"),
        ("seal", "train", ("animal",), "seals"),
        ("seal", "train", ("stamp",), "seal"),
    ]
    gold.write_text("1\n0\n")
    with pytest.raises(WsdError, match="has 2 tags for 1 lines"):
        load_corpus(tmp_path)
    with pytest.raises(WsdError, match="line 1: starts with '9'"):
        load_corpus(write("other/a.data.txt", "9\ta seal\n"))


def test_conllu_targets_are_the_tokens_with_a_sense(write):
    tokens = TaggedToken(0, 5, "NOUN", "bank"), TaggedToken(6, 9, "AUX", "will"), TaggedToken(10, 13, "VB")
    assert load_corpus(write("a.conllu", CONLLU)).instances == (
        Instance("bank.n.1", "bank.n", "Banks 'll Pay", "train", ("money",), (0, 5), "d1", tokens=tokens),
    )


@pytest.mark.parametrize(("word", "forms"), [("bank", ["Banks", "bank"]), ("bank.v", ["bank"]), ("pay.v", ["Pay"])])
def test_conllu_targets_by_lemma(write, word, forms):
    assert list(map(target, read_instances(write("a.conllu", CONLLU), targets=[word]))) == forms


def test_conllu_without_targets(write):
    path = write("a.conllu", CONLLU.replace("|Sense=money", ""))
    assert [instance.text for instance in read_instances(path, word="bank")] == ["Banks 'll Pay", "bank"]
    with pytest.raises(WsdError, match="Sense=NAME"):
        load_corpus(path)
    with pytest.raises(WsdError, match=r"line 4: .* is no token"):
        load_corpus(write("b.conllu", CONLLU.replace("Banks\tbank", "Banks bank")))


def test_plain_text_is_no_corpus(write):
    assert read_instances(write("a.txt", "The <instance> of a <context> is text.\n")) is None
