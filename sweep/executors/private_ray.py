"""A Ray that stays on this machine, and leaves nothing behind.

Ray's defaults look up the machine's public address, listen there without a password, query cloud metadata
services and report usage. Every setting here is needed to prevent that.
"""

import fcntl
import os
import secrets
import shutil
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from wsd_core.errors import WsdError

PREFIX = "wsd-ray-"
LONGEST_FOLDER = 39
"""In bytes. Ray's sockets lie below it, and a socket's path is limited."""
OBJECT_STORE_BYTES = 512 * 2**20

IDLE_AGENTS = [
    *(f'--{agent}_agent_command=/bin/sh -c "exec sleep 2000000000"' for agent in ("dashboard", "runtime_env")),
    *(
        f"--{port}_port=-1"
        for port in ("metrics_agent", "metrics_export", "dashboard_agent_listen", "runtime_env_agent")
    ),
]
"""A node insists on two agents, for metrics and runtime environments, and waits for their ports. We use neither."""

QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0"}


def make_folder() -> tuple[Path, int]:
    """A private folder, and a descriptor that marks it as in use for as long as any process holds it."""
    parent = tempfile.gettempdir()
    if len(os.fsencode(f"{parent}/{PREFIX}12345678")) > LONGEST_FOLDER or not parent.isascii() or " " in parent:
        parent = "/tmp"
    for old in Path(parent).glob(f"{PREFIX}*"):
        _remove_if_abandoned(old)
    folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent))
    in_use = os.open(folder, os.O_RDONLY)
    fcntl.flock(in_use, fcntl.LOCK_SH)
    # Without this file in HOME, the head asks cloud metadata addresses where it runs.
    (folder / "ray_bootstrap_config.yaml").write_text("{}\n")
    return folder, in_use


def _remove_if_abandoned(folder: Path) -> None:
    with suppress(OSError):
        # An empty folder is one that another run is about to lock.
        if folder.stat().st_uid == os.getuid() and any(folder.iterdir()):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(folder)
            finally:
                os.close(descriptor)


def environment(folder: Path) -> dict[str, str]:
    """For the process that calls `ray.init`; it must be in place before Ray is imported."""
    # Settings meant for the user's own cluster, such as its address or Redis, must not reach ours.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("RAY_")}
    return inherited | QUIET | {
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_task_oom_retries": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
        "RAY_TMPDIR": str(folder),
        "HOME": str(folder),
        "WSD_REAL_HOME": str(Path.home()),
    }  # fmt: skip


def init_arguments(workers: int | None, cpus: int = 1, gpus: float = 0) -> dict[str, Any]:
    """For `workers` tasks at once, each of which asks for `cpus` and `gpus`."""
    from joblib import cpu_count

    # Those of this job or container, which may be fewer than its host's.
    n_cpus, n_gpus = workers * cpus if workers else cpu_count(), _count_gpus() if gpus else 0
    if n_cpus < cpus or n_gpus < gpus:
        has = f"{n_gpus} GPUs" if n_gpus < gpus else f"{n_cpus} CPUs"
        raise WsdError(f"resources asks for {cpus} CPUs and {gpus:g} GPUs a task, but this machine has {has}.")
    return {
        "address": "local",
        "num_cpus": n_cpus,
        "num_gpus": n_gpus,
        "resources": {"TPU": 0},
        "include_dashboard": False,
        "object_store_memory": OBJECT_STORE_BYTES,
    }


def _count_gpus() -> int:
    if "CUDA_VISIBLE_DEVICES" in os.environ:
        return sum(device not in ("", "-1") for device in os.environ["CUDA_VISIBLE_DEVICES"].split(","))
    from ray._private.accelerators import NvidiaGPUAcceleratorManager

    return int(NvidiaGPUAcceleratorManager.get_current_node_num_accelerators())


def omit_idle_services() -> None:
    """Before `ray.init`. It has no option for these five Python processes, which are most of its start."""
    from ray._private import services
    from ray._private.node import Node

    # The autoscaler, the usage reporter, and the forwarder of what tasks print, which our results carry.
    for service in ("start_monitor", "start_api_server", "start_log_monitor"):
        setattr(Node, service, lambda *arguments, **options: None)

    def start_without_agents(command: list[str], kind: str, *arguments: Any, **options: Any) -> Any:
        return start(command + IDLE_AGENTS * (kind == "raylet"), kind, *arguments, **options)

    start = services.start_ray_process
    services.start_ray_process = start_without_agents  # type: ignore[assignment]


def end_session(session: int) -> None:
    """Kill every other process of a session that we started. Ray's own shutdown is slow, and misses some."""
    while members := [pid for pid in psutil.pids() if pid != os.getpid() and _runs_in(pid, session)]:
        for pid in members:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


def _runs_in(pid: int, session: int) -> bool:
    try:
        return os.getsid(pid) == session and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except OSError, psutil.Error:
        return False


if __name__ == "__main__":
    # Run in the keeper's session, once the keeper has ended.
    end_session(os.getsid(0))
    shutil.rmtree(sys.argv[1], ignore_errors=True)
