"""Reading runs and answer files so that they line up on the same instances."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sweep.store.folder import Run, open_run
from wsd_core.corpus.keys import KeyLine, key_word, read_key
from wsd_core.errors import WsdError, alternatives
from wsd_core.evaluation.gold import Gold
from wsd_core.evaluation.measures import Measure
from wsd_core.evaluation.scorecard import Tally
from wsd_core.evaluation.semeval import baseline_answer
from wsd_core.evaluation.senseval import match_answers

log = logging.getLogger(__name__)

type Source = str | Path | Run
type Answers = list[KeyLine | None]

TRIVIAL = ("one-cluster", "random")
_ROLES = ("mfs", "default", *TRIVIAL)


class Contender(NamedTuple):
    name: str
    tried: int | None
    """How many settings it was the best of. An answer file does not say."""
    answers: list[Answers]
    """Senses or clusters for each of the key's instances. A run has its clusters once for each seed."""
    is_run: bool = False
    stored: Tally | None = None
    """A run's own cells for the key's words, if it has the measure's and they are of just these instances."""

    @classmethod
    def trivial(cls, name: str, gold: Gold) -> Contender:
        return cls(name, 1, [[baseline_answer(name.replace("-", "_"), line) for line in gold.lines]])


class Located(NamedTuple):
    """An answer file, a trivial system's name, or one role of a run."""

    path: Path
    run: Run | None = None
    role: str = "tuned"
    test: dict[str, Any] | None = None
    """What run.json says of the test corpus to compare on."""

    @property
    def suffix(self) -> str:
        return "" if self.role == "tuned" else f":{self.role}"


def locate(sources: Sequence[Source], corpus: str | None) -> list[Located]:
    """Open the runs, and choose among their test corpora: `corpus`, or else the only one that they all have."""
    found = list(map(_locate, sources))
    tests = {one.path: {test["name"]: test for test in one.run.info["data"]["test"]} for one in found if one.run}
    for path, own in tests.items():
        if not own:
            raise WsdError(f"{path} was only tuned, so it has no answers to compare. Run it again with --test.")
        if corpus is not None and corpus not in own:
            raise WsdError(f"{path} was not tested on {corpus}. {alternatives(corpus, own)}")
    if corpus is not None and not tests:
        raise WsdError("--corpus chooses among a run's test corpora, but none of these is a run. Leave it out.")
    common = [name for name in next(iter(tests.values()), ()) if all(name in own for own in tests.values())]
    chosen = {}
    for path, own in tests.items():
        names = [corpus] if corpus else common if len(common) == 1 else list(own)
        if len(names) > 1:
            raise WsdError(f"{path} was tested on {', '.join(names)}. Choose one with --corpus.")
        chosen[path] = own[names[0]]
    return [one._replace(test=chosen.get(one.path)) for one in found]


def _locate(source: Source) -> Located:
    if isinstance(source, Run):
        return Located(source.folder, source)
    path, (folder, _, role) = Path(source), str(source).rpartition(":")
    if path.is_dir():
        return Located(path, open_run(path))
    if folder and Path(folder).is_dir() and not path.exists():
        if role not in _ROLES:
            raise WsdError(f"A run has no baseline named {role}. {alternatives(role, _ROLES)}")
        return Located(Path(folder), open_run(folder), role)
    return Located(path)


def line_up(
    sources: Sequence[Located], measure: Measure, key: str | Path | None, encoding: str | None
) -> tuple[Gold, list[Contender]]:
    """The instances that the key and all runs share, and each source's senses or clusters for them."""
    tested = {
        place: _Tested(one, one.run, one.test, measure)
        for place, one in enumerate(sources)
        if one.run and one.test and one.role not in TRIVIAL
    }
    if key is None and not tested:
        raise WsdError("Answer files hold no gold senses. Name the key with --key.")
    whole = next(iter(tested.values())).gold if key is None else Gold.read(key, encoding)
    gold = _shared(whole, [one.gold for one in tested.values()])

    names = [one.path.absolute().name + one.suffix for one in sources]
    if len(set(names)) < len(names):
        names = [f"{one.path}{one.suffix}" for one in sources]
    contenders = []
    for place, (name, one) in enumerate(zip(names, sources, strict=True)):
        trivial = one.role if one.run else str(one.path)
        if place in tested:
            contenders.append(tested[place].contender(name, gold))
        elif trivial in TRIVIAL and not one.path.is_file():
            if measure.needs != "clusters":
                raise WsdError(f"{trivial} is a baseline for clusters. Add a clustering measure: --measure b_cubed.")
            contenders.append(Contender.trivial(trivial, gold)._replace(name=name))
        else:
            lines = read_key(one.path, encoding)
            if not any(answers := gold.match(lines).answers):
                cause = "Is it for another corpus?" if any(line.labels for line in lines) else "It holds no answers."
                raise WsdError(f"{one.path} answers none of these instances. {cause}")
            # Cluster files rightly cover training instances too, and a run's key may be a part of the whole.
            if key is not None and measure.needs == "answers":
                match_answers(lines, whole, one.path)
            contenders.append(Contender(name, None, [answers]))
    return gold, contenders


class _Tested:
    """One role of a run, on one of its test corpora."""

    def __init__(self, source: Located, run: Run, test: dict[str, Any], measure: Measure) -> None:
        self._measure, self._tried = measure, run.info["settings"] if source.role == "tuned" else 1
        own = [("role", "==", source.role), ("corpus", "==", test["name"])]
        rows, self._words = run.read("predictions", filters=own), run.read("test_words", filters=own)
        if rows.empty:
            raise WsdError(f"{source.path}: its {source.role} setting failed, so it has no answers. See its selection.")
        if measure.needs == "answers" and not test["train"]:
            raise WsdError(
                f"{test['name']} has no training tags, so {source.path} has clusters but no answers, and no "
                f"{measure.name}. Use a clustering measure, such as --measure b_cubed."
            )
        self._rows = rows[rows["gold"].map(len) > 0]
        columns = zip(*(self._rows[name] for name in ("word", "id", "gold", "gold_weights")), strict=True)
        lines = [KeyLine(key_word(word), key_word(id_), (*tags,), (*weights,)) for word, id_, tags, weights in columns]
        self.gold, self._instances = Gold(lines, source.path), lines

    def contender(self, name: str, gold: Gold) -> Contender:
        if self._measure.needs == "clusters":
            by_seed = zip(*self._rows["seed_clusters"], strict=True)
            said = [[((str(one),) if one >= 0 else (), ()) for one in clusters] for clusters in by_seed]
        else:
            said = [list(zip(map(tuple, self._rows["answer"]), map(tuple, self._rows["weights"]), strict=True))]
        answers = [
            gold.match([KeyLine(*line[:2], *one) for line, one in zip(self._instances, own, strict=True)]).answers
            for own in said
        ]
        return Contender(name, self._tried, answers, is_run=True, stored=self._stored(gold))

    def _stored(self, gold: Gold) -> Tally | None:
        ours, words = gold.match(self.gold.lines).answers, self._words.set_index(self._words["word"].map(key_word))
        names = []
        for _, rows in sorted(gold.rows_by_word.items()):
            own = [line for row in rows if (line := ours[row]) and line[2:4] == gold.lines[row][2:4]]
            if len(own) < len(rows) or len(self.gold.rows_by_word[own[0].word]) != len(rows):
                return None
            names.append(own[0].word)
        cells = words.loc[names].reindex(columns=self._measure.columns)
        if cells.isna().any(axis=None):
            return None
        return Tally({name: cells[name].to_numpy() for name in self._measure.columns}, words["total"][names].to_numpy())


def _shared(whole: Gold, tested: Sequence[Gold]) -> Gold:
    shared = set(whole.lines)
    for other in tested:
        for ours, theirs in zip(whole.lines, whole.match(other.lines).answers, strict=True):
            if theirs is None:
                shared.discard(ours)
            elif set(theirs.labels) != set(ours.labels):
                raise WsdError(
                    f"{other.path} tags {ours.word} {ours.id} as {' '.join(theirs.labels)}, but {whole.path} as "
                    f"{' '.join(ours.labels)}. Compare results on the same corpus."
                )
        if not shared:
            raise WsdError(f"{other.path} shares no test instance with the others. Compare results on one corpus.")
    if len(shared) < max(len(one.lines) for one in (whole, *tested)):
        log.warning("They were tested on different instances, so only the %d that all share count.", len(shared))
    return Gold([line for line in whole.lines if line in shared], whole.path)
