"""Optuna Dashboard as we serve it: for reading only, with our importances, and with a few faults of its page mended."""

import json
import logging
import re
from collections.abc import Iterable
from functools import cache
from http import HTTPStatus
from importlib.resources import files
from wsgiref.types import StartResponse, WSGIEnvironment

from optuna_dashboard import wsgi

from sweep.dashboard.storage import RunsStorage
from wsd_core.errors import WsdError

log = logging.getLogger(__name__)

# Any port, since an SSH tunnel may change it.
_LOCAL_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_STUDY = re.compile(r"/(?:api/studies|csv)/(\d+)(.*)")
_SCRIPT = "/static/bundle.js"
_REFUSALS = {
    ("POST", "/rename"): "A study is named after its run's folder, and this dashboard only reads. Rename the folder.",
    ("DELETE", ""): "A study is a run's folder, and this dashboard only reads. Delete the folder, or move it away.",
}

MENDS = {
    # A contour shows the best trial at each point, not the last. Failed and dropped trials no longer shift the
    # others' points, and a parameter's value 0 is no longer taken for a missing one.
    "const s=hb(a,r),l=hb(a,n),c=": 'const best=Math["minimize"===e.directions[t]?"min":"max"],s=hb(o,r),l=hb(o,n),c=',
    "d=e.values[t];f[o][a]=d}": "d=e.values[t];f[o][a]=best(d,f[o][a]??d)}",
    "if(s.values[r]&&l.values[r]&&e.values){": "if(null!==s.values[r]&&null!==l.values[r]&&e.values){",
    "?.param_internal_value||null),o=": "?.param_internal_value??null),o=",
    # Likewise in a rank plot, where the best trial is drawn on top.
    "const i=e.trials.filter(OE);": (
        'const i=e.trials.filter(OE).sort((a,b)=>(a.values[t]-b.values[t])*("minimize"===e.directions[t]?-1:1));'
    ),
    "if(n&&i&&e.values){s.push(n)": "if(null!==n&&null!==i&&e.values){s.push(n)",
    # A trial that ties with a beaten one is not on the Pareto front.
    "?i[e[2]]=!0:n=e[1],r=e[0];": "?i[e[2]]=!0:(n=e[1],r=e[0]);",
    # A refusal gives its reason.
    "`Failed to rename study (id=${i})`": "e.message",
    "`Failed to delete study (id=${i})`": "e.message",
    "`Failed to create a study (study_name=${i})`": "e.message",
    # An id is a checksum, which tells a reader nothing.
    '[e.study_id,". ",e.study_name]': "e.study_name",
    # Importances say what they are, and the longest bar's label is not cut off.
    'textposition:"outside",hovertemplate:o}': 'textposition:"outside",cliponaxis:!1,hovertemplate:o}',
    'xaxis:{title:"Hyperparameter Importance"}': 'xaxis:{title:"Share of the variance of the score"}',
}
"""Pieces of the page's script, which has no options for these things, and what is served in their place."""


class Application:
    def __init__(self, storage: RunsStorage) -> None:
        self._storage, self._stock = storage, wsgi(storage)

    def __call__(self, request: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if answer := self._own_answer(request):
            status, content = answer
            kind = "text/javascript; charset=utf-8" if isinstance(content, str) else "application/json"
            start_response(f"{status.value} {status.phrase}", [("Content-Type", kind)])
            return [(content if isinstance(content, str) else json.dumps(content)).encode()]
        return self._stock(request, start_response)

    def _own_answer(self, request: WSGIEnvironment) -> tuple[HTTPStatus, object] | None:
        method, path = request["REQUEST_METHOD"], request["PATH_INFO"].rstrip("/")
        study = _STUDY.fullmatch(path)
        # A web page can reach loopback by pointing its own name there, but it then sends that name.
        if not _LOCAL_HOST.fullmatch(request.get("HTTP_HOST", "")):
            return HTTPStatus.FORBIDDEN, {"reason": "Open the dashboard as localhost or 127.0.0.1."}
        if method not in ("GET", "HEAD"):
            reason = _REFUSALS.get((method, study[2])) if study else None
            return HTTPStatus.FORBIDDEN, {
                "reason": reason or "This dashboard only reads the runs that wsd sweep writes."
            }
        if path == _SCRIPT:
            return HTTPStatus.OK, mended_script()
        if not study:
            return None
        if not (run := self._storage.find(int(study[1]))):
            return HTTPStatus.NOT_FOUND, {
                "reason": "This run has been moved, deleted or replaced. See the list of runs."
            }
        if study[2] != "/param_importances":
            return None
        try:
            importances = [
                [{"name": name, "importance": share} for name, share in shares.items()] for shares in run.importances()
            ]
        except WsdError as error:
            return HTTPStatus.CONFLICT, {"reason": str(error)}
        return HTTPStatus.OK, {"param_importances": importances}


@cache
def mended_script() -> str:
    script = (files("optuna_dashboard") / "public/bundle.js").read_text(encoding="utf-8")
    if any(script.count(piece) != 1 for piece in MENDS):
        log.warning("This is not the optuna-dashboard that `make reports` installs, so its plots may mislead.")
        return script
    for piece, mended in MENDS.items():
        script = script.replace(piece, mended)
    return script
