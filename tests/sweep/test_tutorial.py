"""docs/tutorial.md, step by step."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import wsd

PAGE = (Path(__file__).parents[2] / "docs/tutorial.md").read_text(encoding="utf-8")


def test_the_tutorial(wsd_command):
    for name, text in re.findall(r"`(\w+\.(?:py|toml))`:\n\n```\w+\n(.*?)```", PAGE, re.DOTALL):
        Path(name).write_text(text)
    *commands, script = map(shlex.split, re.findall(r"```sh\n(.*?)\n```", PAGE.replace("\\\n", "")))
    checked, swept, compared = (wsd_command(*arguments).stdout for _, *arguments in commands)
    table = subprocess.check_output([sys.executable, *script[1:]], text=True)

    assert checked.count("warning") == 1 and "single context" in checked
    run = wsd.open_run("results/clustering")
    scores = run.selection.set_index("role").test_score
    assert len(run.seeds.query("phase == 'tune'")) == 20 * 3 and scores["tuned"] > scores["random"]
    for role in ("tuned", "default", "one-cluster", "random"):
        assert all(f"{100 * scores[role]:.1f}" in shown for shown in (swept, compared, table)), role
