"""Every (setting, word) result as it arrives, so that nothing is computed twice. Only the driver writes."""

import hashlib
import io
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa

from wsd_core.arrays import Array, Floats, Ints
from wsd_core.errors import WsdError

FORMAT_VERSION = 1

SCHEMA = f"""
    BEGIN;
    CREATE TABLE basis (digest TEXT NOT NULL);
    CREATE TABLE batches (batch TEXT PRIMARY KEY, setting_keys BLOB NOT NULL);
    CREATE TABLE results (batch TEXT NOT NULL, word INTEGER NOT NULL, arrays BLOB NOT NULL);
    CREATE INDEX results_by_batch ON results (batch);
    PRAGMA user_version = {FORMAT_VERSION};
"""


class Checkpoint:
    """A batch is the settings of one request, named by `Settings.keys`. A result covers some of its rows."""

    def __init__(self, path: Path, basis: str) -> None:
        """`basis` is a checksum of the data and code. It is stored if the file is new."""
        self._path = path
        with self._explained():
            # The run folder's lock is ours, and SQLite's own is unreliable on network disks.
            self._database = sqlite3.connect(f"{path.resolve().as_uri()}?nolock=1", uri=True)
            # A commit then survives any end of this process, without waiting longer than a task for the disk.
            self._database.execute("PRAGMA synchronous = OFF")
            if not self._database.execute("PRAGMA user_version").fetchone()[0]:
                self._database.executescript(SCHEMA)
                self._database.execute("INSERT INTO basis VALUES (?)", [basis])
                self._database.commit()
            self.is_current = self._database.execute("SELECT digest FROM basis").fetchone() == (basis,)
            batches = self._database.execute("SELECT batch, setting_keys FROM batches")
            self._batches: dict[str, Ints] = {batch: np.frombuffer(keys, dtype="<u8") for batch, keys in batches}

    def recall(self, keys: Ints) -> Iterator[tuple[int, Ints, Floats]]:
        """What is stored for these distinct settings, as (word, their places in `keys`, their scores)."""
        if not self._batches:
            return
        names, stored = list(self._batches), np.concatenate(list(self._batches.values()))
        order = keys.argsort()
        places = order[keys[order].searchsorted(stored).clip(max=len(keys) - 1)]
        places[keys[places] != stored] = -1
        starts = np.cumsum([0, *map(len, self._batches.values())])
        for number in np.unique(starts.searchsorted((places >= 0).nonzero()[0], side="right") - 1):
            with self._explained():
                found = self._database.execute("SELECT word, arrays FROM results WHERE batch = ?", [names[number]])
                for word, arrays in found:
                    steps, index, scores = _unpacked(arrays, 3)
                    rows = places[starts[number] + steps.cumsum()]
                    yield word, rows[rows >= 0], scores[index[rows >= 0]]

    def add_batch(self, keys: Ints) -> str:
        packed = keys.astype("<u8").tobytes()
        batch = hashlib.sha256(packed).hexdigest()
        self._batches[batch] = keys
        with self._explained():
            self._database.execute("INSERT OR IGNORE INTO batches VALUES (?, ?)", [batch, packed])
        return batch

    def add(self, batch: str, word: int, rows: Ints, index: Ints, scores: Floats) -> None:
        arrays = _packed(np.diff(rows, prepend=0).astype(np.int32), index, scores)
        with self._explained(), self._database:
            self._database.execute("INSERT INTO results VALUES (?, ?, ?)", [batch, word, arrays])

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise WsdError(f"{self._path}: {error}. Make room, and run again: saved results are kept.") from error
        except sqlite3.DatabaseError as error:
            raise WsdError(f"{self._path}: {error}. Use --fresh to archive the folder and start again.") from error


def _packed(*arrays: Array) -> bytes:
    file = io.BytesIO()
    for array in arrays:
        np.save(file, array)
    return file.tell().to_bytes(8, "little") + pa.compress(file.getbuffer(), "zstd", asbytes=True)


def _unpacked(blob: bytes, count: int) -> list[Array]:
    file = io.BytesIO(pa.decompress(blob[8:], int.from_bytes(blob[:8], "little"), "zstd", asbytes=True))
    return [np.load(file) for _ in range(count)]
