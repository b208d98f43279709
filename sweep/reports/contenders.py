"""Reading runs and answer files so that they line up on the same instances."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sweep.store.folder import Run, open_run
from wsd_core.corpus.keys import KeyLine, key_word, read_key
from wsd_core.errors import WsdError
from wsd_core.evaluation.gold import Gold
from wsd_core.evaluation.senseval import match_answers

log = logging.getLogger(__name__)

type Source = str | Path | Run
_BASELINES = ("mfs", "default")


class Contender(NamedTuple):
    name: str
    tried: int | None
    """How many settings it was the best of. An answer file does not say."""
    answers: list[KeyLine | None]


class _Read(NamedTuple):
    path: Path
    suffix: str
    tried: int | None
    lines: list[KeyLine]
    gold: list[KeyLine] | None


def line_up(
    sources: Sequence[Source], key: str | Path | None, encoding: str | None, *, clusters: bool
) -> tuple[Gold, list[Contender]]:
    """The instances that the key and all runs share, and each source's senses (or `clusters`) for them."""
    read = [_read(source, encoding, clusters) for source in sources]
    tested = [(source.path, source.gold) for source in read if source.gold is not None]
    if key is None and not tested:
        raise WsdError("Answer files hold no gold senses. Name the key with --key.")
    whole = Gold(tested[0][1], tested[0][0]) if key is None else Gold.read(key, encoding)
    gold = _shared(whole, tested)

    names = [source.path.absolute().name + source.suffix for source in read]
    if len(set(names)) < len(names):
        names = [f"{source.path}{source.suffix}" for source in read]
    contenders = []
    for name, source in zip(names, read, strict=True):
        # Cluster files rightly cover training instances too, and a run may cover more than the others.
        is_checked = key is not None and source.gold is None and not clusters
        matched = match_answers(source.lines, whole, source.path) if is_checked else whole.match(source.lines)
        answers = dict(zip(whole.lines, matched.answers, strict=True))
        contenders.append(Contender(name, source.tried, [answers[line] for line in gold.lines]))
        if source.gold is None and not any(contenders[-1].answers):
            raise WsdError(f"{source.path} answers none of these instances. Is it for another corpus?")
    return gold, contenders


def _shared(whole: Gold, tested: Sequence[tuple[Path, list[KeyLine]]]) -> Gold:
    shared = set(whole.lines)
    for path, lines in tested:
        for ours, theirs in zip(whole.lines, whole.match(lines).answers, strict=True):
            if theirs is None:
                shared.discard(ours)
            elif set(theirs.labels) != set(ours.labels):
                raise WsdError(
                    f"{path} tags {ours.word} {ours.id} as {' '.join(theirs.labels)}, but {whole.path} as "
                    f"{' '.join(ours.labels)}. Compare results on the same corpus."
                )
        if not shared:
            raise WsdError(f"{path} shares no test instance with the others. Compare results on one corpus.")
    if len(shared) < max([len(whole.lines), *(len(lines) for _, lines in tested)]):
        log.warning("They were tested on different instances, so only the %d that all share count.", len(shared))
    return Gold([line for line in whole.lines if line in shared], whole.path)


def _read(source: Source, encoding: str | None, clusters: bool) -> _Read:
    if isinstance(source, Run):
        return _read_run(source, source.folder, "tuned", clusters)
    folder, _, role = str(source).rpartition(":")
    if role in _BASELINES and Path(folder).is_dir():
        return _read_run(open_run(folder), Path(folder), role, clusters)
    if Path(source).is_dir():
        return _read_run(open_run(source), Path(source), "tuned", clusters)
    return _Read(Path(source), "", None, read_key(source, encoding), None)


def _read_run(run: Run, path: Path, role: str, clusters: bool) -> _Read:
    if not run.info["data"]["test"]:
        raise WsdError(f"{path} was only tuned, so it has no answers to compare. Run it again with --test.")
    rows = run.read("predictions", filters=[("role", "==", role)])
    if rows.empty:
        raise WsdError(f"{path} has no answers for its {role} setting, which failed. See selection.parquet.")
    if clusters and role != "mfs" and len(run.info["experiment"]["seeds"]) > 1:
        log.info("%s: the clusters compared are those of its first seed.", path)
    lines, gold = [], []
    columns = (rows[name] for name in ("word", "id", "answer", "weights", "cluster", "gold"))
    for word, id_, senses, weights, cluster, tags in zip(*columns, strict=True):
        if len(tags):
            line = KeyLine(key_word(word), key_word(id_), tuple(tags))
            gold.append(line)
            if not clusters:
                lines.append(line._replace(labels=tuple(senses), weights=tuple(weights)))
            elif cluster >= 0:
                lines.append(line._replace(labels=(str(cluster),), weights=(None,)))
    if role == "tuned":
        return _Read(path, "", run.info["settings"], lines, gold)
    return _Read(path, f":{role}", 1, lines, gold)
