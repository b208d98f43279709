"""The stages with which most systems begin."""

from functools import partial

from wsd_core.stages import Parameter, Stage
from wsd_core.text.analyser import analyse
from wsd_core.text.content import content_words
from wsd_core.text.tags import POS_LETTERS

TOKENS = Stage("tokens", analyse, ["contexts"], scope="corpus")
UNTAGGED_TOKENS = Stage("tokens", partial(analyse, tagged=False), ["contexts"], scope="corpus")
"""Quicker, for a system that reads no part of speech."""


def words_stage(pos: str = "n") -> Stage:
    """The stage `words`, which takes the output of `TOKENS` and gives each context's content words.

    Args:
        pos: The default of the stage's parameter `pos`: any letters of (n)ouns, (v)erbs, (a)djectives and adve(r)bs.

    Returns:
        A stage whose output has a method `lists()`, which gives a list of lemmas for each context.

    >>> words_stage("nv").parameters["pos"].default
    'nv'
    """
    parameter = Parameter("pos", pos, "the content words' parts of speech", letters="".join(POS_LETTERS))
    return Stage("words", content_words, ["tokens"], {"pos": parameter})
