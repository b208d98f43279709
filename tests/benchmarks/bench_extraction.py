"""Finding 40 words in 200 MB of text, against reading it and splitting it into words."""

import random
import resource
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path

from tests.benchmarks.timing import Comparison

MEGABYTES = 200
WORDS = """argument arm art atmosphere audience authority bank bar chair channel child church circuit degree
difference difficulty disc facility fatigue feeling grip holiday image judgment lady material mouth nation
nature organization paper party performance plan post sense shelter sort source stress""".split()  # noqa: SIM905
TARGET_SHARE = 0.005
"""Of all tokens. About what 40 common nouns have in general English."""


def write_corpus(path, width):
    """Paragraphs of the sample corpus with the words strewn in, and curly quotes so that it is not ASCII."""
    from wsd_core.corpus.datasets.load import load_corpus

    draw = random.Random(0)
    texts = [instance.text for instance in load_corpus("sample-tune").instances]
    paragraphs = []
    for _ in range(2000):
        tokens = [token for token in " ".join(draw.sample(texts, 2)).split() if token.rstrip("s.,") not in WORDS]
        tokens = [draw.choice(WORDS) if draw.random() < TARGET_SHARE else token for token in tokens]
        paragraph = f"“{' '.join(tokens)}”"
        paragraphs.append(textwrap.fill(paragraph, width) + "\n\n" if width else paragraph + "\n")
    data = "".join(paragraphs).encode()
    with path.open("wb") as file:
        while file.tell() < MEGABYTES * 10**6:
            file.write(data)


def split(path):
    with path.open(encoding="utf-8") as file:
        return sum(len(line.split()) for line in file)


def find(path):
    from wsd_core.extraction.find import find_occurrences

    return sum(map(len, find_occurrences([path], WORDS).occurrences.values()))


def in_new_process(job, path):
    """Seconds with imports and dictionaries, the count, and the peak memory in MiB."""
    command = [sys.executable, "-m", "tests.benchmarks.bench_extraction", job, path]
    output = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)
    return [float(number) for number in output.split()]


def run():
    for layout, width in (("a paragraph a line", None), ("hard-wrapped", 72)):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "corpus.txt"
            write_corpus(path, width)
            peer_seconds, _, _ = in_new_process("split", path)
            our_seconds, found, peak = in_new_process("find", path)
        yield Comparison(
            f"find {len(WORDS)} words in {MEGABYTES} MB, {layout}",
            "read each line and split it",
            peer_seconds,
            our_seconds,
            goal=0.5,
            note=f"{found:,.0f} occurrences kept, {peak:.0f} MiB at most (goal: under 1,024)",
        )


if __name__ == "__main__":
    start = time.perf_counter()
    count = {"split": split, "find": find}[sys.argv[1]](Path(sys.argv[2]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(time.perf_counter() - start, count, peak)
