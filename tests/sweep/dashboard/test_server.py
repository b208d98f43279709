import json
import shutil
import socket
import subprocess
import sys
import time
import tomllib
from http.client import HTTPConnection
from importlib.metadata import entry_points
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from sweep.dashboard.server import serve_dashboard
from sweep.dashboard.storage import RunsStorage
from sweep.run import sweep
from sweep.store import study
from wsd_core.errors import WsdError


def ask(url, path, method="GET", **headers):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=60)
    try:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


def studies(url):
    listed = json.loads(ask(url, "/api/studies")[1])["study_summaries"]
    return {one["study_name"]: one["study_id"] for one in listed}


def refresh(storage, name):
    """What the dashboard asks of its storage for a study's page."""
    (study_id,) = [one._study_id for one in storage.get_all_studies() if one.study_name.split()[0] == name]
    return study_id, storage.get_all_trials(study_id)


def test_runs_are_named_by_folder_and_come_and_go(results, url):
    assert list(studies(url)) == ["grid", "pareto", "search"]
    for copy in ("archive/old", "paper/p [1] é", "paper/archive/old"):
        shutil.copytree(results / "grid", results / copy)
    shutil.rmtree(results / "pareto")
    assert list(studies(url)) == ["grid", "paper/p [1] é", "search"]
    for folder in (results / "grid", results / "archive/old"):
        with serve_dashboard(folder, port=0) as one:
            assert list(studies(one.url)) == [folder.name]


def test_a_search_shows_as_it_goes(tmp_path, experiments, monkeypatch):
    storage, seen, add = RunsStorage(tmp_path), [], study.Journal.add

    def add_and_look(journal, trials):
        add(journal, trials)
        seen.append(refresh(storage, "live"))

    monkeypatch.setattr(study, "LIVE_SECONDS", 0)
    monkeypatch.setattr(study.Journal, "add", add_and_look)
    sweep(experiments["search"], out=tmp_path / "live", workers=0)
    seen.append(refresh(storage, "live"))
    assert [len(trials) for _, trials in seen] == [10, 20, 20, 20]
    assert [any("role" in trial.user_attrs for trial in trials) for _, trials in seen] == [False] * 3 + [True]
    assert len({study_id for study_id, _ in seen}) == 1


def test_other_results_in_the_same_folder_are_another_study(results, runs, experiments):
    storage = RunsStorage(results)
    before, _ = refresh(storage, "search")
    again = sweep(experiments["search"], seed=1, out=results / "search", workers=0)
    after, trials = refresh(storage, "search")
    assert after != before and [trial.params["p7"] for trial in trials] == again.trials.p7.tolist()


def test_a_link_shows_the_same_run_after_others_are_added_and_after_a_restart(results, url):
    before = studies(url)
    shutil.copytree(results / "grid", results / "a first one")
    with serve_dashboard(results, port=0) as restarted:
        assert before.items() < studies(restarted.url).items()
    shutil.rmtree(results / "grid")
    status, answer = ask(url, f"/api/studies/{before['grid']}")
    assert status == 404 and b"moved, deleted or replaced" in answer


def importances(url, name):
    found = json.loads(ask(url, f"/api/studies/{studies(url)[name]}/param_importances")[1])["param_importances"]
    return [{bar["name"]: bar["importance"] for bar in bars} for bars in found]


def test_an_unfinished_search_says_so_and_has_importances(results, url):
    finished = importances(url, "pareto")
    (results / "pareto/run.json").unlink()
    assert importances(url, "pareto (unfinished)") == [pytest.approx(shares) for shares in finished]
    assert len(finished) == 2


def test_a_run_of_the_first_release_opens(results, url):
    shutil.copytree(Path(__file__).parents[2] / "released/run-1", results / "old")
    assert json.loads(ask(url, f"/api/studies/{studies(url)['old']}")[1])["trials"]
    (shares,) = importances(url, "old")
    assert 0 < sum(shares.values()) <= 1 + 1e-9


def test_p7_hardly_matters_in_p1800(tmp_path, real_data):
    real_data("senseval2-english-ls")
    experiment = tomllib.loads((Path(__file__).parents[3] / "experiments/p1800.toml").read_text())
    del experiment["test"]
    sweep(experiment, out=tmp_path / "p1800", workers=0)
    with serve_dashboard(tmp_path, port=0) as dashboard:
        (shares,) = importances(dashboard.url, "p1800")
    assert shares["p7"] < 0.05 < shares["p3"]


def test_a_torn_line_is_read_once_it_is_whole(results):
    storage, journal = RunsStorage(results), results / "grid/study.journal"
    whole = journal.read_bytes()
    journal.write_bytes(whole[:-100])
    assert len(refresh(storage, "grid")[1]) == 31
    with journal.open("ab") as file:
        file.write(whole[-100:])
    assert len(refresh(storage, "grid")[1]) == 32


@pytest.mark.parametrize("content", [b"", b"\0\xff\n", b"[]\n", b"{}\n", b'{"op_code": 99}\n'])
def test_a_damaged_journal_is_named_once_and_hides_no_other(results, url, caplog, content):
    (results / "grid/study.journal").write_bytes(content)
    assert list(studies(url)) == list(studies(url)) == ["pareto", "search"]
    assert caplog.text.count("grid/study.journal") == 1


def test_nothing_is_written(results, url):
    def state():
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in [results, *results.rglob("*")]}

    before = state()
    for study_id in studies(url).values():
        api = f"/api/studies/{study_id}"
        for path in (api, f"{api}/param_importances", f"/csv/{study_id}"):
            assert ask(url, path)[0] == 200
        for method, path in (("DELETE", api), ("POST", f"{api}/rename"), ("PUT", f"{api}/note")):
            assert ask(url, path, method)[0] == 403
    assert state() == before and len(studies(url)) == 3


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:9000", 200), ("[::1]", 200), ("other.invalid", 403), ("localhost.other.invalid:80", 403)],
)
def test_only_local_names_are_answered(url, host, status):
    assert ask(url, "/api/studies", Host=host)[0] == status


def test_mistakes_are_named(results, url):
    with pytest.raises(WsdError, match="missing is not a folder"):
        serve_dashboard(results / "missing")
    with pytest.raises(WsdError, match=r"Cannot listen on port .* --port"):
        serve_dashboard(results, port=urlsplit(url).port)


def test_the_command_serves_results_on_loopback_until_it_is_ended(results):
    command = [sys.executable, "-m", "wsd", "dashboard", "--port", "0"]
    with subprocess.Popen(command, cwd=results.parent, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert list(studies(server.stdout.readline().strip())) == ["grid", "pareto", "search"]
            assert {found.laddr.ip for found in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}
            server.terminate()
            assert server.wait(60) == 143
        finally:
            server.kill()


def test_the_stock_command_opens_a_journal(results):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (script,) = entry_points(group="console_scripts", name="optuna-dashboard")
    program = [sys.executable, "-c", f"import {script.module}; {script.module}.{script.attr}()"]
    command = [*program, results / "grid/study.journal", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command) as server:
        try:
            while not any(found.status == "LISTEN" for found in psutil.Process(server.pid).net_connections()):
                assert server.poll() is None
                time.sleep(0.1)
            assert len(json.loads(ask(f"http://127.0.0.1:{port}", "/api/studies/0")[1])["trials"]) == 32
        finally:
            server.kill()
