"""Tasks as bytes, which carry the user's code and globals as they are loaded here.

A worker imports a user's module if it has the file, for what its top level does to other libraries. What was sent
then takes the place of what the file defined. So a worker needs none of the files, and an edited one changes nothing.
"""

import functools
import io
import marshal
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle
from cachetools import LRUCache

from sweep.engine.tasks import CACHE_BYTES, Job, Task, WordData, Words
from sweep.spec.settings import Settings
from sweep.spec.user_code import imported_within, is_users
from wsd_core.errors import WsdError

CACHED_FUNCTION = type(functools.cache(len))
NOT_SENT = ("__builtins__", "__loader__", "__spec__")


class Unsendable(WsdError):
    """The system cannot run in another process."""


class Parcel(NamedTuple):
    """A task on its way to another process."""

    job_key: str
    job: bytes
    words_key: str
    words: dict[int, bytes]
    pieces: Sequence[tuple[int, Settings]]
    keep_verdicts: bool
    timeout: float | None


class Packer:
    """It pickles each job and each word once."""

    def __init__(self) -> None:
        self._jobs: dict[str, bytes] = {}
        self._words: dict[tuple[str, int], bytes] = {}

    def job(self, job: Job) -> bytes:
        if job.key not in self._jobs:
            self._jobs[job.key] = pack(job)
        return self._jobs[job.key]

    @staticmethod
    def word(job: Job, words: Words, word: int) -> bytes:
        return pack(words.data[word]) if job.has_users_code else pickle.dumps(words.data[word])

    @staticmethod
    def label(task: Task) -> Parcel:
        """Without the job and the words, for when they travel by another way."""
        return Parcel(task.job.key, b"", task.words.key, {}, task.pieces, task.keep_verdicts, task.job.rules.timeout)

    def parcel(self, task: Task) -> Parcel:
        for word, _ in task.pieces:
            if (task.words.key, word) not in self._words:
                self._words[task.words.key, word] = self.word(task.job, task.words, word)
        words = {word: self._words[task.words.key, word] for word, _ in task.pieces}
        return self.label(task)._replace(job=self.job(task.job), words=words)


class Unpacker:
    """It keeps what it has unpickled, since later tasks have the same job and the same words."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._words = LRUCache[object, tuple[WordData, int]](CACHE_BYTES, lambda item: min(item[1], CACHE_BYTES))

    def task(self, parcel: Parcel) -> Task:
        if parcel.job_key not in self._jobs:
            self._jobs[parcel.job_key] = unpack(parcel.job)
        job, words = self._jobs[parcel.job_key], {}
        for word, packed in parcel.words.items():
            if (key := (parcel.words_key, word)) not in self._words:
                self._words[key] = (unpack if job.has_users_code else pickle.loads)(packed), len(packed)
            words[word] = self._words[key][0]
        return Task(job, Words(parcel.words_key, words), parcel.pieces, parcel.keep_verdicts)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends the user's modules by value, as cloudpickle does for a notebook's functions."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered: list[ModuleType] = []
        self.imported_late: list[ModuleType] = []
        self.named: list[Any] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType) and is_users(value.__name__):
            # As state, not as arguments, so that modules may refer to each other.
            members = {name: member for name, member in vars(value).items() if name not in NOT_SENT}
            if "__path__" in members:
                members["__path__"] = list(value.__path__)  # A namespace package's is tied to our importer.
            return _module, _whereabouts(value), members
        if isinstance(value, _Globals):
            return _globals_of, _whereabouts(value.module)
        if isinstance(value, CodeType):
            # cloudpickle would drop the file's name, which a traceback needs.
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, CACHED_FUNCTION) and is_users(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, FunctionType):
            module = sys.modules.get(value.__globals__.get("__name__", ""))
            if module and vars(module) is value.__globals__ and module.__name__ != "__main__":
                # cloudpickle would give the functions a dict of their own, apart from their module's.
                self.globals_ref.setdefault(id(value.__globals__), _Globals(module))
        if isinstance(value, type | FunctionType) and is_users(value.__module__):
            self._register(value.__module__)
            if getattr(sys.modules.get(value.__module__), value.__qualname__, None) is value:
                self.named.append(value)
            if isinstance(value, FunctionType):
                self.imported_late += imported_within(value)
        return super().reducer_override(value)

    def _register(self, name: str) -> None:
        if name in sys.modules and name not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            self.registered.append(sys.modules[name])


class _Globals(NamedTuple):
    module: ModuleType


def _whereabouts(module: ModuleType) -> tuple[str, bool]:
    """Its name, and whether to import it. One that is being imported has started this very sweep."""
    spec = getattr(module, "__spec__", None)
    return module.__name__, spec is not None and not getattr(spec, "_initializing", False)


def _module(name: str, is_importable: bool = False) -> ModuleType:
    if is_importable:
        with suppress(Exception, SystemExit):
            import_module(name)
    if name not in sys.modules:
        sys.modules[name] = ModuleType(name)
        package, _, own = name.rpartition(".")
        sys.modules[name].__package__ = package
        if package:
            setattr(_module(package), own, sys.modules[name])
    return sys.modules[name]


def _globals_of(name: str, is_importable: bool) -> dict[str, Any]:
    return vars(_module(name, is_importable))


def _cached(function: Callable[..., Any], options: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**options)(function)


def pack(value: object) -> bytes:
    """The value, then each module that its functions import as they run, None, and its named functions and classes."""
    file = io.BytesIO()
    packer = _Pickler(file)
    try:
        packer.dump(value)
        while packer.imported_late:
            packer.dump(packer.imported_late.pop())
        packer.dump(None)
        packer.dump([(one.__module__, one.__qualname__, one) for one in packer.named])
    except (pickle.PicklingError, TypeError) as error:
        raise Unsendable(
            f"The system cannot be sent to another process: {error}. "
            "Make that object inside the function, or use 0 workers and no timeout."
        ) from error
    finally:
        for module in packer.registered:
            cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()


def unpack(parcel: bytes) -> Any:
    unpickler = pickle.Unpickler(io.BytesIO(parcel))
    value = unpickler.load()
    while unpickler.load():
        pass
    # A multiprocessing pool sends a function by its name, and checks that the name leads back to it.
    for module, name, member in unpickler.load():
        setattr(_module(module), name, member)
    return value
