"""Serving the dashboard: on loopback, in the background."""

import logging
import threading
from pathlib import Path
from socketserver import TCPServer, ThreadingMixIn
from typing import Any, Self
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

from wsd_core.errors import WsdError, needs_extra

log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"


class Dashboard:
    """A dashboard that is being served at `url`, until it is closed or the process ends."""

    def __init__(self, server: WSGIServer) -> None:
        self.url = f"http://{LOOPBACK}:{server.server_port}/"
        self._server = server
        self._thread = threading.Thread(target=server.serve_forever, args=[0.1], daemon=True)
        self._thread.start()

    def __repr__(self) -> str:
        return f"<Dashboard {self.url}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def wait(self) -> None:
        self._thread.join()

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()


def serve_dashboard(runs: str | Path = "results", *, port: int = 8080) -> Dashboard:
    """Serve one run, or all those in a folder, in the background and to this machine only.

    Args:
        runs: A run's folder, or a folder that holds runs up to three folders down.
        port: The port to listen on. 0 takes any free one.

    Returns:
        The dashboard, which has the address as `url`. `close()`, or the end of a `with` block, stops it.

    Example:
        >>> import wsd
        >>> run = wsd.sweep({"system": "mfs", "tune": "sample-tune"}, out="results/mfs", workers=0)
        >>> with wsd.serve_dashboard("results", port=0) as dashboard:
        ...     dashboard.url.startswith("http://127.0.0.1:")
        True
    """
    with needs_extra("reports", "The dashboard"):
        from sweep.dashboard.application import Application
    from sweep.dashboard.storage import RunsStorage

    if not Path(runs).is_dir():
        raise WsdError(f"{runs} is not a folder. Name a run or a folder of runs, or run wsd sweep first.")
    storage = RunsStorage(Path(runs))
    if not storage.get_all_studies():
        log.warning("%s holds no study yet. A search shows once it starts, and a grid once it ends.", runs)
    try:
        server = _Server((LOOPBACK, port), _QuietHandler)
    except (OSError, OverflowError) as error:
        raise WsdError(f"Cannot listen on port {port} ({error}). Give --port another.") from error
    server.set_app(Application(storage))
    return Dashboard(server)


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True

    def server_bind(self) -> None:
        """As the base does, without its look-up of the address's name."""
        TCPServer.server_bind(self)
        self.server_name, self.server_port = self.socket.getsockname()
        self.setup_environ()


class _QuietHandler(WSGIRequestHandler):
    def log_message(self, format: str, *arguments: Any) -> None:
        log.debug(format, *arguments)
