"""Every (setting, word) result as it arrives, so that nothing is computed twice. Only the driver writes."""

import hashlib
import io
import json
import sqlite3
from collections.abc import Iterator, Mapping
from compression import zstd
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from sweep.engine.reads import fingerprint, inputs_among
from sweep.engine.scheduler import Probe
from wsd_core.arrays import Array, Floats, Ints
from wsd_core.errors import WsdError
from wsd_core.stages import as_value

FORMAT_VERSION = 2
_CHECKED: dict[int, int] = {zstd.CompressionParameter.compression_level: 1, zstd.CompressionParameter.checksum_flag: 1}

SCHEMA = f"""
    BEGIN;
    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE reads (name TEXT PRIMARY KEY, fingerprint TEXT NOT NULL);
    CREATE TABLE batches (batch TEXT PRIMARY KEY, setting_keys BLOB NOT NULL);
    CREATE TABLE results (batch TEXT NOT NULL, probe TEXT NOT NULL, arrays BLOB NOT NULL);
    CREATE INDEX results_by_batch ON results (batch);
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""


class Checkpoint:
    """A batch is the settings of one sheet, named by `Settings.keys`. A result is one task's cells of that sheet."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._batches: dict[str, Ints] = {}
        self._noted: set[str] = set()
        with self._explained():
            # The run folder's lock is ours, and SQLite's own is unreliable on network disks.
            self._database = sqlite3.connect(f"{path.resolve().as_uri()}?nolock=1", uri=True)
            # A commit then survives any end of this process, without waiting longer than a task for the disk.
            self._database.execute("PRAGMA synchronous = OFF")
            if not self._database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                self._database.executescript(SCHEMA)
            self._is_readable = self._database.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,)

    def change(self, facts: Mapping[str, str]) -> str | None:
        """What has changed, if anything, of all that its results depend on: these facts, and what the system read."""
        if not self._is_readable:
            return "the release"
        with self._explained():
            for name, value in self._database.execute("SELECT name, value FROM facts").fetchall():
                if facts.get(name, value) != value:
                    return str(name)
            reads = dict(self._database.execute("SELECT name, fingerprint FROM reads").fetchall())
            for name in inputs_among(reads):
                if fingerprint(name) != reads[name]:
                    return f"the {name.replace(':', ' ', 1)}"
        return None

    def begin(self, facts: Mapping[str, str]) -> None:
        with self._explained(), self._database:
            self._database.executemany("INSERT OR IGNORE INTO facts VALUES (?, ?)", facts.items())
            batches = self._database.execute("SELECT batch, setting_keys FROM batches")
            self._batches = {batch: np.frombuffer(keys, dtype="<u8") for batch, keys in batches}
        self._named: tuple[Ints | None, str] = None, ""
        self._stored = np.concatenate([np.empty(0, "<u8"), *self._batches.values()])

    def probes(self, count: int) -> list[Probe]:
        """Up to that many results, spread over all that are stored."""
        with self._explained():
            found = [probe for (probe,) in self._database.execute("SELECT probe FROM results")]
        chosen = map(json.loads, found[:: -max(1, len(found) // count)][:count])
        return [Probe({name: as_value(value) for name, value in setting.items()}, *rest) for setting, *rest in chosen]

    def recall(self, keys: Ints) -> Iterator[tuple[Ints, Floats]]:
        """What earlier runs stored for these distinct settings, as cells of their sheet and the scores of each."""
        if not len(self._stored):
            return
        order = keys.argsort()
        places = order[keys[order].searchsorted(self._stored).clip(max=len(keys) - 1)]
        places[keys[places] != self._stored] = -1
        names, starts = list(self._batches), np.cumsum([0, *map(len, self._batches.values())])
        for number in np.unique(starts.searchsorted((places >= 0).nonzero()[0], side="right") - 1):
            own = places[starts[number] : starts[number + 1]]
            with self._explained():
                for (arrays,) in self._database.execute("SELECT arrays FROM results WHERE batch = ?", [names[number]]):
                    steps, index, scores = _unpacked(arrays, 3)
                    words, rows = np.divmod(steps.cumsum(), len(own))
                    is_asked = own[rows] >= 0
                    yield (words * len(keys) + own[rows])[is_asked], scores[index[is_asked]]

    def add(self, keys: Ints, cells: Ints, index: Ints, scores: Floats, probe: Probe) -> None:
        arrays = _packed(np.diff(cells, prepend=0).astype(np.int32), index, scores)
        with self._explained(), self._database:
            if self._named[0] is not keys:
                self._named = keys, hashlib.sha256(packed := keys.astype("<u8").tobytes()).hexdigest()
                self._database.execute("INSERT OR IGNORE INTO batches VALUES (?, ?)", [self._named[1], packed])
            self._database.execute("INSERT INTO results VALUES (?, ?, ?)", [self._named[1], json.dumps(probe), arrays])

    def note(self, reads: set[str]) -> None:
        new = [(name, fingerprint(name)) for name in sorted(reads - self._noted)]
        self._noted |= reads
        with self._explained(), self._database:
            self._database.executemany("INSERT OR IGNORE INTO reads VALUES (?, ?)", new)

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, zstd.ZstdError) as error:
            is_disk = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))
            is_access = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN"))
            advice = (
                "Make room, and run again: saved results are kept." if is_disk
                else "Check that you may write there." if is_access
                else "It is damaged. Use --fresh to archive it and start again."
            )  # fmt: skip
            raise WsdError(f"{self._path}: {error}. {advice}") from error


def _packed(*arrays: Array) -> bytes:
    file = io.BytesIO()
    for array in arrays:
        np.save(file, array)
    return zstd.compress(file.getbuffer(), options=_CHECKED)


def _unpacked(blob: bytes, count: int) -> list[Array]:
    file = io.BytesIO(zstd.decompress(blob))
    return [np.load(file) for _ in range(count)]
