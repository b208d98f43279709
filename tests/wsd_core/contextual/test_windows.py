from hypothesis import given
from hypothesis import strategies as st

from wsd_core.contextual.windows import Window, target_windows
from wsd_core.corpus.contexts import Contexts
from wsd_core.corpus.model import Instance


def window_of(text, head=None, width=2):
    contexts = Contexts("bank.n", (Instance("1", "bank.n", text, "test", head=head),), 0, 1, "en", None)
    return target_windows(contexts, width)[0]


def test_a_marked_target_wins_over_an_earlier_occurrence():
    assert window_of("A bank is not\n a  (bank), so they all say", (19, 23)) == Window("not a (bank), so they", 7, 11)


def test_an_unmarked_target_is_found_in_any_form():
    assert window_of("Two of the Banks failed") == Window("of the Banks failed", 7, 12)


def test_a_text_without_the_target_gives_an_empty_window():
    assert window_of("Nothing here") == Window("", 0, 0)


def test_text_without_spaces_is_cut_too():
    assert len(window_of("河" * 9000 + "岸" + "河" * 9000, (9000, 9001)).text) < 100


@given(st.text("ab *\n", max_size=20), st.text("ab *\n", max_size=20))
def test_a_wide_window_is_the_text_with_its_gaps_tidied(before, after):
    window = window_of(f"{before}bank{after}", (len(before), len(before) + 4), width=30)
    assert window.text == " ".join(f"{before}bank{after}".split())
    assert window.text[window.start : window.end] == "bank"
