"""The stages with which most systems begin."""

from wsd_core.stages import Parameter, Stage
from wsd_core.text.analyser import analyse
from wsd_core.text.content import POS_LETTERS, content_words

TOKENS = Stage("tokens", analyse, ["contexts"], scope="corpus")


def words_stage(pos: str = "n") -> Stage:
    """The content words. `pos` is the default choice among (n)ouns, (v)erbs, (a)djectives and adve(r)bs."""
    parameter = Parameter("pos", pos, "the content words' parts of speech", letters="".join(POS_LETTERS))
    return Stage("words", content_words, ["tokens"], {"pos": parameter})
