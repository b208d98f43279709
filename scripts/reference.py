"""Print docs/reference.md, from the docstrings of the names in `wsd`. `make reference` writes it."""

import inspect
import re
from annotationlib import Format
from collections.abc import Iterator

import wsd

HEAD = """# Python reference

Every name here is an attribute of `wsd`. The page is made from the docstrings by `make reference`, and its examples run
as tests.
"""


def entry(name: str) -> Iterator[str]:
    member = getattr(wsd, name)
    yield f"## {name}"
    if not callable(member):
        yield f"The built-in stage `{member.name}`. {inspect.getdoc(member.function) or ''}".partition("\n")[0]
        return
    if not (isinstance(member, type) and issubclass(member, Exception)):
        signature = inspect.signature(member, annotation_format=Format.STRING)
        shown = [one.replace(annotation=one.empty) for one in signature.parameters.values() if one.name[0] != "_"]
        yield f"`wsd.{name}{inspect.Signature(shown)}`"
    for block in (inspect.getdoc(member) or "").split("\n\n"):
        heading, _, body = block.partition("\n")
        if heading == "Args:":
            items = re.findall(r"^    (\w+): (.*(?:\n {8}.*)*)", body, re.MULTILINE)
            yield "\n".join(f"- `{argument}`: {' '.join(text.split())}" for argument, text in items)
        elif heading in ("Returns:", "Raises:"):
            yield f"**{heading}** {' '.join(body.split())}"
        else:
            yield f"```pycon\n{block}\n```" if block.startswith(">>>") else block


def page() -> str:
    names = sorted(wsd.__all__, key=lambda name: (name[0].isupper(), name))
    contents = ", ".join(f"[{name}](#{name.lower()})" for name in names)
    return "\n\n".join([HEAD.rstrip(), contents, *(part for name in names for part in entry(name))]) + "\n"


if __name__ == "__main__":
    print(page(), end="")
