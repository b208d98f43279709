"""The docs keep up with the code."""

import inspect
import re
from annotationlib import Format
from pathlib import Path

import pytest

import wsd
from scripts.reference import page

ROOT = Path(__file__).parents[1]
FUNCTIONS = [name for name in wsd.__all__ if callable(getattr(wsd, name)) and not name[0].isupper()]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_public_function_explains_each_argument_and_its_result(name):
    function = getattr(wsd, name)
    text = inspect.getdoc(function)
    explained = re.findall(r"^    (\w+): ", text.partition("Args:")[2].partition("\n\n")[0], re.MULTILINE)
    assert sorted(explained) == sorted(inspect.signature(function, annotation_format=Format.STRING).parameters)
    assert "Returns:" in text and ">>> " in text


def test_the_reference_is_current():
    assert (ROOT / "docs/reference.md").read_text(encoding="utf-8") == page(), "Run make reference."


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda path: path.name
)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")):
        linked = path.parent / (target or path.name)
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], target
