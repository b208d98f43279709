"""Deciding which instances are for training and which for testing."""

import random
from collections import defaultdict

from wsd_core.corpus.model import Instance


def settle_splits(instances: list[Instance], has_split: bool, seed: int) -> tuple[list[Instance], list[str]]:
    """The instances with their final splits, and a note on each choice that we made."""
    notes = []
    if not has_split and any(instance.senses for instance in instances):
        instances = _stratified(instances, seed)
        notes.append(
            "it has no test split, so a third of each sense's instances were drawn for testing "
            f"(stratified, seed {seed})."
        )
    tagged_splits = {instance.split for instance in instances if instance.senses}
    untagged = {
        index
        for index, instance in enumerate(instances)
        if not instance.senses and instance.split != "base" and instance.split in tagged_splits
    }
    if untagged:
        first = instances[min(untagged)].id
        notes.append(f"instances without a tag serve as base text only: {len(untagged):,}, such as {first}.")
        instances = [
            instance._replace(split="base") if index in untagged else instance
            for index, instance in enumerate(instances)
        ]
    if "test" not in tagged_splits:
        notes.append("no test instance has a tag, so nothing can be scored. Is its key missing?")
    return instances, notes


def _stratified(instances: list[Instance], seed: int) -> list[Instance]:
    """Two for training to one for testing, as in Senseval. A word's draw does not depend on other words."""
    strata: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, instance in enumerate(instances):
        if instance.senses:
            strata[instance.word, instance.senses[0]].append(index)
    drawn: set[int] = set()
    for (word, sense), members in strata.items():
        drawn.update(random.Random(f"{seed} {word} {sense}").sample(members, round(len(members) / 3)))
    return [instance._replace(split="test" if index in drawn else "train") for index, instance in enumerate(instances)]
