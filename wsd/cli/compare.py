"""`wsd compare`: paired tests between runs and answer files."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from wsd.cli.options import AsJson, Encoding, Seed
from wsd.cli.score import Grain, SensemapFile, Style


def compare(
    sources: Annotated[
        list[str],
        Argument(
            metavar="RUN RUN...", help="Runs' folders, answer files, RUN:mfs, RUN:default, one-cluster or random."
        ),
    ],
    key: Annotated[Path | None, Option(metavar="FILE", help="The gold senses. Default: a run's own.")] = None,
    measure: Annotated[
        str | None,
        Option(metavar="NAME", help="Such as precision or b_cubed. Default: recall, if the corpus has training tags."),
    ] = None,
    corpus: Annotated[str | None, Option(metavar="NAME", help="Which test corpus, if the runs have several.")] = None,
    by: Annotated[
        Literal["instance", "word"] | None,
        Option(help="What to resample. Default: instances, or words for a clustering measure."),
    ] = None,
    grain: Grain = "fine",
    sensemap: SensemapFile = None,
    resamples: Annotated[int, Option(metavar="N", max=10**7, help="Bootstrap resamples.")] = 10_000,
    seed: Seed = 0,
    style: Style = "text",
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Compare systems on the same instances, with paired bootstrap intervals and corrected p-values."""
    from sweep.reports import comparison

    found = comparison.compare(
        sources,
        key=key,
        measure=measure,
        corpus=corpus,
        by=by,
        grain=grain,
        sensemap=sensemap,
        resamples=resamples,
        seed=seed,
        encoding=encoding,
    )
    print(json.dumps(found.to_json()) if as_json else getattr(found, style)())
