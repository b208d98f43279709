import os
import signal
from ast import literal_eval

import pytest
from jupyter_client import KernelManager

from tests.sweep.executors.lab import PATIENCE

OPENING = """
import os, signal, sys
from sweep.run import sweep

def state():
    return dict(os.environ), [signal.getsignal(number) for number in signal.Signals], os.getcwd(), list(sys.path)

def computed(**options):
    before = state()
    experiment = {"name": "mine", "system": induce, "tune": "project/word.jsonl", "grid": {"k": [1, 2, 3]}}
    try:
        info = sweep(experiment, **options).info
    finally:
        assert state() == before, os.environ.items() ^ before[0].items()
    assert not info["failed"]
    return info["computed"], info["finished"], info["identity"]
"""
CONSTANT = "SHIFT = 0"
HELPER = "def length(lemma):\n    return len(lemma) + SHIFT"
FUNCTION = """
def induce(contexts, k=2):
    check_in()
    return [min(length(context.lemmas[0]), k + 1) for context in contexts]
"""
OWN_RAY = """
import ray
from sweep.executors.private_ray import init_arguments
ray.init(**init_arguments(1), log_to_driver=False)
"""


class Notebook:
    def __init__(self, lab, environment):
        self.manager = KernelManager(transport="ipc", ip=str(lab.temporary / "kernel"))
        self.manager.start_kernel(cwd=lab.folder, env=os.environ | lab.environment | environment)
        lab.adopt(self.manager.provisioner.pid)
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(PATIENCE)

    def run(self, cell, expression="None"):
        self.client.execute(cell, user_expressions={"value": expression})
        reply = self.reply()
        assert reply["status"] == "ok", "\n".join(reply["traceback"])
        return literal_eval(reply["user_expressions"]["value"]["data"]["text/plain"])

    def reply(self):
        while (message := self.client.get_shell_msg(timeout=PATIENCE))["msg_type"] != "execute_reply":
            pass
        return message["content"]

    def sweep(self, options=""):
        return self.run(f"outcome = computed({options})", "outcome")

    def interrupt_a_sweep(self, lab, options):
        """The process id of the Ray node that was running it."""
        lab.hold_workers()
        self.client.execute(f"computed({options})", stop_on_error=False)
        (worker,) = lab.held_workers(1)
        raylet = worker.parent().ppid()
        # To the kernel alone, as a Ray that it runs is in its process group.
        os.kill(self.manager.provisioner.pid, signal.SIGINT)
        assert (reply := self.reply())["ename"] == "KeyboardInterrupt", reply["evalue"]
        lab.release_workers()
        return raylet


@pytest.fixture
def notebook(lab, ray_environment):
    notebook = Notebook(lab, ray_environment)
    for cell in (OPENING, (lab.project / "helper.py").read_text(), CONSTANT, HELPER, FUNCTION):
        notebook.run(cell)
    yield notebook
    notebook.client.stop_channels()
    lab.close()
    notebook.manager.shutdown_kernel(now=True)


def test_sweeps_in_one_kernel(lab, notebook):
    kernel = notebook.manager.provisioner.pid

    def is_alone():
        return [process.pid for process in lab.processes()] == [kernel] and not any(lab.temporary.glob("wsd-*"))

    notebook.interrupt_a_sweep(lab, "workers=1")
    assert is_alone()
    first = notebook.sweep()
    assert first[0] == 3 and is_alone()
    assert notebook.run("", "'ray' in sys.modules") is False

    # The same cells again, further down, and a new variable that is named like an attribute in use.
    for cell in (CONSTANT, HELPER, FUNCTION, "lemmas = ['unrelated']"):
        notebook.run(f"\n\n{cell}")
    assert notebook.sweep() == first

    notebook.run(OWN_RAY)
    own = {process.pid for process in lab.processes()}
    assert notebook.interrupt_a_sweep(lab, "fresh=True") in own

    identities = {first[2]}
    for edit in ("SHIFT = 1", HELPER.replace("+", "-"), FUNCTION.replace("k + 1", "k + 2")):
        notebook.run(edit)
        computed, _, identity = notebook.sweep()
        assert computed == 3 and identity not in identities
        identities.add(identity)
    assert notebook.run("", "ray.get(ray.remote(lambda: 'still running').remote())") == "still running"
