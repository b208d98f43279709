"""Running the paper's grids and side experiments, and writing what they show."""

import logging
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sweep.engine.tasks import Executor
from sweep.executors import open_executor
from sweep.reports.figures import house_style, save_figure
from sweep.reports.table import Table
from sweep.run import sweep
from sweep.spec.corpora import Reading, read_corpus
from sweep.store.folder import Run
from wsd.studies.reproduction import paper_tables
from wsd.studies.reproduction.paper_tables import CORPORA, PUBLISHED
from wsd.studies.reproduction.side_experiments import graph_contexts_table, per_word_table, results
from wsd_core.corpus.datasets.load import load_corpus
from wsd_core.corpus.model import Corpus
from wsd_core.errors import WsdError
from wsd_core.files import writing
from wsd_core.systems.hyperlex import HYPERLEX

log = logging.getLogger(__name__)

PER_WORD_GRID = "p1800"
_SOURCE = f"\nThe paper is {PUBLISHED['citation']}."
_CHANGE = "\nlow and high bound the difference's 95% interval, by the paired bootstrap; p is uncorrected."
CAPTIONS = {
    "table1": f"Table 1: each grid's range, and its best setting on S2LS in the paper and here.{_SOURCE}",
    "table2": f"Table 2: precision (%) on each noun of S3LS, with each side's own best settings.{_SOURCE}",
    "overview": f"Precision (%) on the nouns. The 95% interval and the hubs per word are on S3LS.{_SOURCE}",
    "graph-contexts": f"Precision (%) with and without the test contexts in the graph.{_CHANGE}",
    "per-word": f"Precision (%) on S3LS, tuning {PER_WORD_GRID} on S2LS or held-out training data.{_CHANGE}",
}


@dataclass(frozen=True, repr=False)
class Paper:
    runs: dict[str, Run]
    tables: dict[str, Table]
    """By the names in `CAPTIONS`."""

    def text(self) -> str:
        return "\n\n\n".join(f"{CAPTIONS[name]}\n\n{table.text()}" for name, table in self.tables.items())

    __repr__ = text

    def write_tables(self, folder: Path, kinds: tuple[str, ...] = ("csv", "md", "tex"), *, force: bool = False) -> None:
        for name, table in self.tables.items():
            texts = {
                "csv": table.frame.to_csv(index=False, float_format="%.6g", lineterminator="\n"),
                "md": f"{CAPTIONS[name]}\n\n{table.markdown()}\n",
                "tex": f"{table.latex()}\n",
            }
            for kind in kinds:
                with writing(folder / f"{name}.{kind}", force=force, renewable=True) as scratch:
                    scratch.write_text(texts[kind], encoding="utf-8")


def paper(
    out: str | Path = "results/paper",
    *,
    workers: int | None = None,
    reference: str | Path | None = None,
    force: bool = False,
) -> Paper:
    """Reproduce Agirre et al. (2006) on the Senseval-2 and Senseval-3 nouns, which must be installed.

    Args:
        out: The folder for the runs, the tables and the figure. Runs that are already there are reused.
        workers: How many processes to use. By default, one for each CPU; 0 runs in this process.
        reference: A second folder for the tables, such as results/reference.
        force: Replace files of the tables' and the figure's names, even if they are not as we last wrote them.

    Returns:
        The run of each of the paper's grids, and the tables, with the published figures beside ours.

    Example:
        >>> paper().tables["overview"].frame  # doctest: +SKIP
    """
    tune, test = load_corpus("s2ls:n"), load_corpus("s3ls:n")
    with open_executor(workers) as executor:
        found = reproduce(tune, test, Path(out), executor, force=force)
    if reference is not None:
        found.write_tables(Path(reference), ("csv", "md"), force=force)
    log.info("The runs, the tables and figure2.pdf are in %s.", out)
    return found


def reproduce(tune: Corpus, test: Corpus, out: Path, executor: Executor, *, force: bool = False) -> Paper:
    runs = {grid: sweep(grid, tune=tune, test=test, out=out / grid, executor=executor) for grid in PUBLISHED["best"]}
    for run in runs.values():
        if run.info["failed"]:
            raise WsdError(f"{run.folder}: settings failed, so the tables would be wrong. See its column error.")
    words = {"tune": read_corpus(tune, Reading()).words, "test": read_corpus(test, Reading()).words}
    published = {grid: HYPERLEX.setting(setting) for grid, setting in PUBLISHED["best"].items()}
    at_published = {part: results(HYPERLEX, words[part], published, executor) for part in CORPORA}
    ours = {"default": HYPERLEX.setting({})} | {grid: run.tuned_setting for grid, run in runs.items()}
    found = Paper(
        runs,
        {
            "table1": paper_tables.table_1(runs),
            "table2": paper_tables.table_2(runs),
            "overview": paper_tables.overview(runs, at_published),
            "graph-contexts": graph_contexts_table({CORPORA[part]: words[part] for part in words}, ours, executor),
            "per-word": per_word_table(test, words["test"], runs[PER_WORD_GRID], out / "held-out", executor),
        },
    )
    found.write_tables(out, force=force)
    with house_style(), TemporaryDirectory() as drawn:
        save_figure(paper_tables.figure_2(runs), Path(drawn, "figure2"))
        for file in Path(drawn).iterdir():
            with writing(out / file.name, force=force, renewable=True) as scratch:
                file.copy(scratch)
    return found
