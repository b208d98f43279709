"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from wsd_core.errors import WsdError

Language = Annotated[
    str | None, Option(metavar="CODE", help="The text's ISO language code. Default: the corpus's own, or en.")
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The files' encoding, such as cp1251.")]
Stopwords = Annotated[Path | None, Option(metavar="FILE", help="Stop words, in place of the language's own.")]
SystemName = Annotated[
    str | None, Option("--system", metavar="NAME", help="A built-in system, or your own as module:function.")
]
Assignments = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="Set a parameter. May be repeated.")
]
FromRun = Annotated[Path | None, Option(metavar="DIR", help="Take the system and tuned setting of this run.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object, with scores as fractions.")]
Seed = Annotated[int, Option(min=0, help="The seed of every random choice.")]
GivenSeed = Annotated[
    int | None,
    Option("--seed", metavar="S", min=0, help="The seed of the system, of a drawn split and of all sampling."),
]
Force = Annotated[bool, Option("--force", help="Replace a file that is not our own earlier output. Never an input.")]
Analyser = Annotated[
    str | None, Option(metavar="PIPELINE", help="A spaCy pipeline, by name or folder, in place of the fast analyser.")
]
Base = Annotated[list[Path] | None, Option(metavar="FILE", help="Extra untagged text for the graph. May be repeated.")]
MaxContexts = Annotated[
    int | None,
    Option(metavar="N", min=1, help="Take a seeded sample of at most N contexts a word from the text."),
]
Workers = Annotated[
    int | None,
    Option(metavar="N", min=0, help="Ray workers. Default: one per CPU. 0: this process, without Ray."),
]


def parse(assignments: list[str] | None) -> dict[str, str]:
    """Each NAME=VALUE. The values stay text until their parameters' types are known."""
    setting = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise WsdError(f"--set has {assignment!r}. Write NAME=VALUE, such as p1=2.")
        setting[name.strip()] = value.strip()
    return setting
