from collections import Counter

import pytest

from tests.corpus_files import read_instances
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.layout import text_files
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
    tokens = TaggedToken(0, 5, "NOUN", "bank"), TaggedToken(5, 8, "AUX", "will"), TaggedToken(9, 12, "VB")
    assert load_corpus(write("a.conllu", CONLLU)).instances == (
        Instance("bank.n.1", "bank.n", "Banks'll Pay", "train", ("money",), (0, 5), "d1", tokens=tokens),
    )


def test_conllu_without_targets(write):
    path = write("a.conllu", CONLLU.replace("|Sense=money", ""))
    with pytest.raises(WsdError, match="Sense=NAME"):
        load_corpus(path)
    with pytest.raises(WsdError, match=r"line 4: .* is no token"):
        load_corpus(write("b.conllu", CONLLU.replace("Banks\tbank", "Banks bank")))


def test_plain_text_is_no_corpus(write):
    assert read_instances(write("a.txt", "The <instance> of a <context> is text.\n")) is None


@pytest.mark.parametrize("content", ["Some prose, about a bank.\n", "<p>A bank.</p>", "A/DT bank/NN\n"])
def test_running_text_is_no_corpus_and_the_message_says_what_is(write, tmp_path, content):
    with pytest.raises(WsdError, match=r"a\.txt: marks no target word.*wsd induce"):
        load_corpus(write("a.txt", content))
    with pytest.raises(WsdError, match="holds no file that marks target words"):
        load_corpus(tmp_path)


def test_semeval_with_a_long_dtd(write):
    declared = "".join(f"<!ELEMENT deny.v.{number} (#PCDATA|TargetSentence)*>\n" for number in range(3000))
    with_dtd = write("b.xml", SEMEVAL.replace("?>", f"?><!DOCTYPE deny.v.test [{declared}]>"))
    assert load_corpus(with_dtd).instances == load_corpus(write("a.xml", SEMEVAL)).instances


def test_semcor_wsi_keeps_nothing_that_gives_the_tag_away(write):
    rows = 'A text fell_apart,text,1:10:00::,1,NN,"(2, 6)"\nA text fell_apart,fall_apart,2:30:00::,2,VB,"(7, 17)"\n'
    assert load_corpus(write("dev.csv", f"sentence,lemma,lexsn,wnsn,pos,position\n{rows}")).instances == (
        Instance("text.n.1", "text.n", "A text fell_apart", "test", ("1:10:00::",), (2, 6)),
        Instance("fall_apart.v.1", "fall_apart.v", "A text fell_apart", "test", ("2:30:00::",), (7, 17)),
    )


@pytest.mark.parametrize("clusters", ["clusters/opt/plane_nn.csv", "clusters/plane_nn.tsv"])
def test_dwug_as_published(write, tmp_path, clusters):
    header = "lemma pos date grouping identifier description context indexes_target_token context_tokenized\n"
    rows = 'plane_nn nn1 1850 1 u1  "A~plane 3:8 x\nplane_nn nn2 1990 2 u2  Planes,"~he~said 0:6 x\n'
    uses = write("data/plane_nn/uses.csv", (header + rows).replace(" ", "\t").replace("~", " "))
    write("data/plane_nn/judgments.csv", "identifier1\tidentifier2\tjudgment\nu1\tu2\t1\n")
    key = write(clusters, "identifier\tcluster\nu1\t0\nu2\t-1\n")
    corpus = load_corpus(tmp_path)
    assert [(i.word, i.id, i.split, i.senses, target(i), dict(i.columns)["grouping"]) for i in corpus.instances] == [
        ("plane.n", "u1", "test", ("0",), "plane", 1),
        ("plane.n", "u2", "base", (), "Planes", 2),
    ]
    assert [name for name, _ in corpus.instances[0].columns] == ["pos", "date", "grouping", "description"]
    assert corpus.files == load_corpus(uses).files == (uses, key)
    assert [source.path for source, _ in text_files([tmp_path])] == [uses]


def test_nordiachange_has_its_published_sense_counts(real_data):
    corpus = load_corpus(real_data("dwug-no"))
    assert all(target(one).lower().startswith(one.word[:3]) for one in corpus.instances)
    counts = Counter((dict(one.columns)["grouping"], *one.senses) for one in corpus.instances if one.word == "bit")
    assert sorted(count for key, count in counts.items() if len(key) == 2) == [3, 4, 7]


def test_semevals_irregular_target_is_the_one_in_the_marked_sentence(write):
    markup = "<lie.v.test><lie.v.1>Lying there , <TargetSentence>it lay still .</TargetSentence></lie.v.1></lie.v.test>"
    assert target(read_instances(write("a.xml", markup))[0]) == "lay"
