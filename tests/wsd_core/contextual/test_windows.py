import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_core.contextual.windows import WINDOWS_PER_FILE, Pattern, Window, cached_per_window, target_windows
from wsd_core.corpus.contexts import Contexts
from wsd_core.corpus.model import Instance
from wsd_core.errors import WsdError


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


@pytest.mark.parametrize(
    ("pattern", "text"), [("{word} (or {mask})", "A big bank (or a)."), (" {mask}{mask} or {word}", "A big a or bank.")]
)
def test_a_pattern_takes_the_targets_place(pattern, text):
    target, gap = Pattern.parse(pattern).fill(Window("A_big bank.", 6, 10))
    assert target.text == gap.text == text
    assert (text[target.start : target.end], text[gap.start - 1 : gap.end]) == ("bank", " a")


@pytest.mark.parametrize("pattern", ["", "{word}", "{word} {word}", "{mask} {mask}", "{mask} {word} {mask}"])
def test_a_pattern_needs_one_word_and_one_gap(pattern):
    with pytest.raises(WsdError, match=r"must hold \{word\} once"):
        Pattern.parse(pattern)


def test_the_cache_resumes_and_never_computes_a_window_twice(tmp_path, monkeypatch):
    monkeypatch.setenv("WSD_CACHE", str(tmp_path))

    def n_computed(numbers, recipe=1, stop_after=np.inf):
        done = []

        def compute(windows):
            if len(done) >= stop_after:
                raise KeyboardInterrupt
            done.extend(windows)
            return np.array([[int(window.text)] for window in windows])

        rows = cached_per_window("test", recipe, [Window(str(number), 0, 1) for number in numbers], compute)
        assert rows[:, 0].tolist() == list(numbers)
        return len(done)

    with pytest.raises(KeyboardInterrupt):
        n_computed(range(WINDOWS_PER_FILE + 10), stop_after=1)
    assert n_computed(range(WINDOWS_PER_FILE + 10)) == 10
    assert n_computed([7, 9999, 300, 7, 9999]) == 1
    assert n_computed([7], recipe=2) == 1
    for path in tmp_path.rglob("*.npz"):
        path.write_bytes(path.read_bytes()[:100])
    assert [n_computed([7, 300]), n_computed([300])] == [2, 0]
