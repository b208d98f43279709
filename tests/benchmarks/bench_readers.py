"""Reading the POS-tagged `line` corpus, against NLTK's Senseval reader."""

from tests.benchmarks.timing import Comparison, seconds
from tests.corpus_files import read_instances
from wsd_core.corpus.datasets import registry


def run():
    if registry.status("line") != "installed":
        return
    import nltk
    from nltk.corpus.reader import SensevalCorpusReader

    folder = registry.folder_of(registry.find("line")).resolve()
    # NLTK opens files only under its own data path.
    nltk.data.path.append(str(folder))
    read = {}

    def with_nltk():
        read["peer"] = list(SensevalCorpusReader(str(folder), "line.pos").instances())

    def with_ours():
        read["ours"] = read_instances(folder / "line.pos")

    peer_seconds, our_seconds = seconds(with_nltk), seconds(with_ours)
    for peer, ours in zip(read["peer"], read["ours"], strict=True):
        tagged = [(ours.text[token.start : token.end], token.tag) for token in ours.tokens]
        # NLTK gives a word without a tag as a bare string.
        theirs = [(token, "X") if isinstance(token, str) else token for token in peer.context]
        assert (ours.senses, tagged) == (peer.senses, theirs), ours.id
    note = f"{len(read['ours']):,} instances, with the same senses, tokens and tags"
    yield Comparison("read line.pos", "NLTK SensevalCorpusReader", peer_seconds, our_seconds, goal=2, note=note)
