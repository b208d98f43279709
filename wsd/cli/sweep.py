"""wsd sweep"""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from wsd.cli.options import Base, Encoding, Language, MaxContexts, Stopwords, Workers

log = logging.getLogger(__name__)


def sweep(
    experiment: Annotated[str, Argument(help="A bundled name, such as p1800 or search, or a TOML file.")],
    tune: Annotated[str | None, Option(metavar="CORPUS", help="Where every setting runs.")] = None,
    test: Annotated[str | None, Option(metavar="CORPUS", help="Where the best ten run.")] = None,
    base: Base = None,
    max_contexts: MaxContexts = None,
    objective: Annotated[
        str | None,
        Option(metavar="MEASURE", help="What to rank by. Two, as in precision,hubs, mark a Pareto front."),
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Default: results/EXPERIMENT.")] = None,
    workers: Workers = None,
    ray_address: Annotated[str | None, Option(metavar="HOST:PORT", help="Run on this Ray cluster.")] = None,
    trials: Annotated[int | None, Option(metavar="N", help="How many settings a search tries.")] = None,
    seed: Annotated[int | None, Option(metavar="S", help="The seed of the search and of all sampling.")] = None,
    fresh: Annotated[bool, Option("--fresh", help="Archive stored results, and compute them again.")] = False,
    language: Language = None,
    encoding: Encoding = None,
    stopwords: Stopwords = None,
) -> None:
    """Tune a system on one corpus, by grid or search, and test the best settings on another."""
    from sweep import run
    from wsd.cli.sample import NOTICE, SAMPLE, needs_sample

    on_sample = tune is None and test is None and needs_sample(experiment)
    if on_sample:
        log.warning(NOTICE)
        tune, test = SAMPLE
        out = out or Path("results", f"{experiment}-sample")
    finished = run.sweep(
        experiment,
        tune=tune,
        test=test,
        base=base or None,
        max_contexts=max_contexts,
        objective=objective,
        out=out,
        workers=workers,
        ray_address=ray_address,
        trials=trials,
        seed=seed,
        fresh=fresh,
        language=language,
        encoding=encoding,
        stopwords=stopwords,
    )

    from wsd.cli.summary import summary

    print(summary(finished), flush=True)
    if on_sample:
        log.warning(NOTICE)
    if finished.info["failed"]:
        raise Exit(1)
