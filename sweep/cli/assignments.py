"""Reading --set."""

from wsd_core.errors import WsdError


def parse(assignments: list[str] | None) -> dict[str, str]:
    """Each NAME=VALUE. The values stay text until their parameters' types are known."""
    setting = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise WsdError(f"--set has {assignment!r}. Write NAME=VALUE, such as p1=2.")
        setting[name.strip()] = value.strip()
    return setting
