"""wsd check"""

import json
from typing import Annotated

from typer import Argument, Exit, Option

from wsd.cli import options


def check(
    system: Annotated[str, Argument(help="A built-in system, or your own as module:function.")],
    assignments: options.Assignments = None,
    corpus: Annotated[str, Option(help="The corpus whose first three words are used.")] = "sample-tune",
    as_json: options.AsJson = False,
) -> None:
    """Check that a system meets the contract that the built-in ones do."""
    from sweep.contract import check_system

    checks = check_system(system, options.parse(assignments), corpus=corpus).fillna("")
    has_failed = "failed" in checks.status.tolist()
    if as_json:
        print(json.dumps({"passed": not has_failed, "checks": checks.to_dict("records")}))
    else:
        for name, status, problem in checks.itertuples(index=False):
            print(f"{status:8} {name}", *([f"{'':8} {problem}"] if problem else []), sep="\n")
    if has_failed:
        raise Exit(1)
