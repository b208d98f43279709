"""Telling when a user's code has changed, and sending it to a process that lacks its files."""

import importlib
import os
import shutil
import subprocess
import sys

import pytest

from sweep.executors.parcels import pack
from sweep.spec import user_code
from sweep.spec.user_code import code_digest
from wsd_core.errors import WsdError

# Every number of three digits plays a part in the result, each through another kind of code or data.
PROJECT = {
    "mine/__init__.py": "",
    "mine/lazy.py": "import mine.ring\nAMOUNT = 101",
    "mine/ring.py": "import mine.lazy\ndef amount(): return 102",
    "mine/relative.py": "AMOUNT = 103",
    "my_helper.py": "LIMIT = 104\ndef amount(): return LIMIT + 105",
    "my_other.py": "def borrowed(): return 106",
    "mine/system.py": """
import abc, dataclasses, enum, functools, logging, re, typing
import numba
import numpy as np
import my_helper
from my_other import borrowed

log = logging.getLogger(__name__)
CONSTANT = 107
TABLE = {"key": [108]}
ARRAY = np.array([109])
WORDS = {"river", "money", "bank", "110"}
PATTERN = re.compile("111")

class Base(abc.ABC):
    __private = 112
    def inherited(self): return 113 + self.__private

class Model(Base):
    size = 114
    def __init__(self, state): self.state = state
    def __call__(self): return 115 + self.inherited() + self.size + self.state + self.a() + self.b() + self.c
    @staticmethod
    def a(): return 116
    @classmethod
    def b(cls): return 117
    @property
    def c(self): return 118

@dataclasses.dataclass(frozen=True)
class Options:
    width: int = 119
    extra: list = dataclasses.field(default_factory=lambda: [120])

class Pair(typing.NamedTuple):
    left: int = 121

class Level(enum.Enum):
    HIGH = 122

def adding(amount):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(*arguments): return function(*arguments) + amount + 123
        return wrapper
    return decorate

class Shifted:
    def __init__(self, function, shift):
        functools.update_wrapper(self, function)
        self.shift = shift
    def __call__(self): return self.__wrapped__() + self.shift

class Holder:
    def __init__(self, state): self.state = state
    @adding(0)
    def get(self): return self.state

@adding(124)
def decorated(): return 125

@functools.lru_cache(maxsize=8)
def cached(depth): return cached(depth - 1) if depth else 126

@numba.njit
def inner(): return 127

@numba.njit
def compiled(): return inner() + 128

def plus(left, right=129, *, more=130): return left + right + more + plus.attribute

plus.attribute = 131
MODEL = Model(132)
PARTIAL = functools.update_wrapper(functools.partial(plus, 133), plus)
SHIFTED = Shifted(lambda: 134, 135)
BOUND = Holder(136).get
VECTORISED = np.vectorize(lambda number: number + 137)

def system():
    import mine.lazy
    from mine import ring
    from .relative import AMOUNT
    log.debug("running")
    return sum([
        mine.lazy.AMOUNT, ring.amount(), AMOUNT, my_helper.amount(), borrowed(), CONSTANT, TABLE["key"][0],
        ARRAY[0], int(min(WORDS)), int(PATTERN.pattern), MODEL(), Options().width, *Options().extra,
        Pair().left, Level.HIGH.value, decorated(), cached(2), compiled(), PARTIAL(),
        SHIFTED(), BOUND(), VECTORISED(0), *[138 for _ in range(1)],
    ])
""",
}
NUMBERS = range(101, 139)


@pytest.fixture
def load(tmp_path_factory, monkeypatch):
    def forget():
        for name in [name for name in sys.modules if name.split(".")[0] in ("mine", "my_helper", "my_other")]:
            del sys.modules[name]

    def load(old="", new=""):
        """The system, from a new folder, with one edit."""
        forget()
        folder = tmp_path_factory.mktemp("project")
        (folder / "mine").mkdir()
        for name, text in PROJECT.items():
            (folder / name).write_text(text.replace(old, new))
        monkeypatch.syspath_prepend(folder)
        return importlib.import_module("mine.system").system

    yield load
    forget()


def python(code, stdin=b"", **environment):
    done = subprocess.run([sys.executable, "-c", code], input=stdin, env=os.environ | environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().strip()


def cell(text):
    """The function f, as a notebook would define it."""
    variables = {"__name__": "__main__"}
    exec(text, variables)
    return variables["f"]


def test_the_digest_is_the_same_in_every_process(load):
    digest = code_digest(load())
    code = f"import sys; sys.path.append({sys.path[0]!r}); import mine.system, sweep.spec.user_code as user_code\n"
    for seed in ("1", "2"):
        assert python(code + "print(user_code.code_digest(mine.system.system))", PYTHONHASHSEED=seed) == digest


def test_the_digest_ignores_place_comments_and_having_run(load):
    digest = code_digest(load())
    system = load("\ndef ", "\n\n# A comment.\ndef ")
    assert code_digest(system) == digest
    assert system() == sum(NUMBERS) + 123
    assert code_digest(system) == digest


def test_the_digest_changes_with_all_that_is_used(load):
    digest = code_digest(load())
    assert code_digest(load()) == digest
    assert [number for number in NUMBERS if code_digest(load(str(number), "999")) == digest] == []


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("a = lambda: 1\nb = lambda: 2\nf = [a, b, %s]", "a", "b"),
        ("import numba\n@numba.njit(fastmath=%s)\ndef f(): return 1", "True", "False"),
        ("from wsd_core.kernel import kernel\n@kernel\ndef f(): return %s", "1", "2"),
        ("import contextlib\n@contextlib.contextmanager\ndef f(): yield %s", "1", "2"),
        ("class f:\n    def __new__(cls): return %s", "1", "2"),
        ("from math import %s as g\ndef f(): return g(1)", "sin", "cos"),
        ("def f(): return %s", "1", "1.0"),
    ],
)
def test_the_digest_of_a_cell(text, one, other):
    digests = [code_digest(cell(text % choice)) for choice in (one, one, other)]
    assert digests[0] == digests[1] != digests[2]


def test_a_module_that_is_named_like_a_standard_one(monkeypatch):
    monkeypatch.setattr(user_code, "_named_by_user", set())
    user_code.mark_as_users("trace")
    assert len({code_digest(cell(f"__name__ = 'trace'\ndef f(): return {number}")) for number in (1, 2)}) == 2


def test_what_cannot_be_described_is_never_reused_nor_sent(caplog):
    function = cell("import threading\nLOCK = threading.Lock()\ndef f(): return LOCK")
    assert code_digest(function) != code_digest(function)
    assert "no result is reused" in caplog.text
    with pytest.raises(WsdError, match=r"cannot be sent to another process.*lock"):
        pack(function)


def test_a_parcel_runs_where_the_files_are_missing(load):
    code = "import sys; from sweep.executors.parcels import unpack; print(unpack(sys.stdin.buffer.read())())"
    parcel = pack(load())
    shutil.rmtree(sys.path[0])
    assert python(code, parcel) == str(sum(NUMBERS) + 123)
