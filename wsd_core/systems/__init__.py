"""The built-in systems, each imported only when it is asked for."""

from pkgutil import resolve_name

from wsd_core.errors import WsdError, alternatives
from wsd_core.stages import System

BUILT_IN = {
    "mfs": "baselines:MFS",
    "one-cluster": "baselines:ONE_CLUSTER",
    "random": "baselines:RANDOM",
    "hyperlex": "hyperlex:HYPERLEX",
    "hyperlex-plus": "hyperlex_plus:HYPERLEX_PLUS",
    "chinese-whispers": "communities:CHINESE_WHISPERS",
    "louvain": "communities:LOUVAIN",
    "senses": "senses:SENSES",
    "knn": "knn:KNN",
    "bootstrap": "bootstrap:BOOTSTRAP",
    "linear": "linear:LINEAR",
    "few-shot": "few_shot:FEW_SHOT",
    "substitutes": "substitutes:SUBSTITUTES",
    "contextual": "contextual:CONTEXTUAL",
    "contextual-supervised": "contextual:CONTEXTUAL_SUPERVISED",
}


def built_in_system(name: str) -> System:
    if name not in BUILT_IN:
        raise WsdError(
            f"There is no system named {name}. {alternatives(name, BUILT_IN)} Name your own as module:function."
        )
    return resolve_name(f"{__name__}.{BUILT_IN[name]}")
