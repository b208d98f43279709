"""The senses page on 100,000 paragraphs of 80 words: each action, from the click or key until the page is painted."""

import random
import tempfile
import time
from pathlib import Path

import pandas as pd

import wsd
from tests.benchmarks.timing import Comparison

N_LINES = 100_000
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def write_page(folder):
    """Each paragraph draws its words from one of the sample's senses of pitch, and from 50,000 made-up ones."""
    draw, pools = random.Random(0), {}
    for one in wsd.load_corpus("sample-tune").instances:
        if one.word.startswith("pitch"):
            pools.setdefault(one.senses, []).extend(word for word in one.text.split() if "pitch" not in word.lower())
    rare = ["".join(draw.choices("aeioubdklmnprst", k=7)) for _ in range(50_000)]

    def half(pool):
        return " ".join(draw.sample(draw.choices(pool, k=32) + draw.choices(rare, k=8), 40))

    texts = [f"{half(pool)} pitch {half(pool)}’s." for pool in draw.choices(list(pools.values()), k=N_LINES)]
    pd.DataFrame({"text": texts, "year": draw.choices(range(1970, 2020), k=N_LINES)}).to_csv(folder / "lines.csv")
    return wsd.induce(folder / "lines.csv", "pitch", folder / "out", senses=4, by="year", keep_all=True).page


def actions(page):
    def move_all():
        page.focus("#lines")
        page.keyboard.press("Control+a")
        page.keyboard.press("2")

    return {
        "filter": [lambda by=by, to=to: page.select_option(by, to) for to in ("1", "") for by in ("#sense", "#value")],
        "sort": [lambda by=by: page.select_option("#order", by) for by in ("doubtful", "left", "right", "0", "input")],
        "search": [lambda text=text: page.fill("#search", text) for text in ("e", "the team's", "nowhere at all", "")],
        "edit": [
            lambda: page.fill("#name-0", "field"),
            lambda: page.dispatch_event("#add", "click"),
            move_all,
            lambda: (page.dispatch_event("#merge-1", "click"), page.keyboard.press("Enter")),
            lambda: page.dispatch_event("#undo", "click"),
        ],
    }


def measure(path):
    from tests.browser import launched

    with launched() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900})

        def timed(action):
            start = time.perf_counter()
            action()
            page.evaluate(PAINTED)
            return time.perf_counter() - start

        opening = timed(lambda: page.goto(path.as_uri()))
        note = f"{page.inner_text('#count')}, {path.stat().st_size / 1e6:.0f} MB, opened in {opening:.1f} s"
        for kind, some in actions(page).items():
            times = [timed(action) for action in some]
            each = " ".join(f"{seconds:.2f}" for seconds in times)
            yield Comparison(f"the slowest {kind}", "allowed", 1, max(times), goal=1, note=f"{each} s; {note}")


def run():
    with tempfile.TemporaryDirectory() as scratch:
        yield from measure(write_page(Path(scratch)))
