"""wsd sweep"""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from wsd.cli.options import Analyser, Base, Encoding, GivenSeed, Language, MaxContexts, Stopwords, Workers

log = logging.getLogger(__name__)


def sweep(
    experiment: Annotated[str, Argument(help="A bundled name, such as p1800 or search, or a TOML file.")],
    tune: Annotated[str | None, Option(metavar="CORPUS", help="Where every setting runs.")] = None,
    test: Annotated[list[str] | None, Option(metavar="CORPUS", help="Where the best ten run. May be repeated.")] = None,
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
    seed: GivenSeed = None,
    race: Annotated[bool | None, Option(help="Drop weak settings after a few words.", show_default=False)] = None,
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="For one setting on one word.")] = None,
    fresh: Annotated[bool, Option("--fresh", help="Archive stored results, and compute them again.")] = False,
    language: Language = None,
    encoding: Encoding = None,
    stopwords: Stopwords = None,
    analyser: Analyser = None,
) -> None:
    """Tune a system on one corpus, by grid or search, and test the best settings on another."""
    from sweep import run
    from wsd.cli.sample import NOTICE, SAMPLE, needs_sample

    on_sample = tune is None and not test and needs_sample(experiment)
    if on_sample:
        log.warning(NOTICE)
        tune, *test = SAMPLE
        out = out or Path("results", f"{experiment}-sample")
    finished = run.sweep(
        experiment,
        tune=tune,
        test=test or None,
        base=base or None,
        max_contexts=max_contexts,
        objective=objective,
        out=out,
        workers=workers,
        ray_address=ray_address,
        trials=trials,
        seed=seed,
        race=race,
        timeout=timeout,
        fresh=fresh,
        language=language,
        encoding=encoding,
        stopwords=stopwords,
        analyser=analyser,
    )

    from wsd.cli.summary import summary

    print(summary(finished), flush=True)
    if on_sample:
        log.warning(NOTICE)
    if finished.info["failed"]:
        raise Exit(1)
