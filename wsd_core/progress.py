"""Progress bars, on stderr, for whoever is watching."""

import sys
import threading
from typing import Any

from tqdm import tqdm


class _Bar(tqdm):  # type: ignore[misc]
    # No thread that outlives the bar.
    monitor_interval = 0


# tqdm's own lock is multiprocessing's, which starts a resource tracker: a process that outlives the run.
_Bar.set_lock(threading.RLock())


def progress_bar(total: float | None, **options: Any) -> _Bar:
    """A bar with tqdm's `options`. It shows only in a terminal or a notebook."""
    is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    return _Bar(total=total, leave=False, disable=not is_watched, **options)
