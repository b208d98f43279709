"""Models as each version of their format was written, each with the tags that it then gave. Never regenerate them."""

from pathlib import Path

import pandas as pd
import pytest

import wsd

TAGGERS = Path(__file__).parent / "taggers"


@pytest.mark.parametrize("name", sorted(path.parent.name for path in TAGGERS.glob("*/model.json")))
def test_a_saved_model_gives_the_tags_that_it_gave(name):
    expected = pd.read_csv(TAGGERS / name / "tags.csv")
    tagged = wsd.tag(TAGGERS / name, TAGGERS / "new.txt")
    pd.testing.assert_frame_equal(tagged[expected.columns], expected, atol=1e-5)
