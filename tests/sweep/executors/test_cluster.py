import shutil
import socket
import subprocess

import pytest

from tests.sweep.executors.lab import wait_until

# A head from `ray start` or from Cluster would report usage, so the second node joins one from ray.init.
TWO_NODES = """
import sys, time

import ray
from ray.cluster_utils import Cluster

from sweep.executors.private_ray import init_arguments

head = ray.init(**init_arguments(1), log_to_driver=False)
cluster = Cluster(initialize_head=False)
cluster.head_node = ray._private.worker._global_node
node = cluster.add_node(wait=False, node_ip_address="127.0.0.1", num_cpus=1, num_gpus=0, resources={"TPU": 0})
while ray.cluster_resources()["CPU"] < 2:
    time.sleep(0.05)
print(head.address_info["gcs_address"], node.all_processes["raylet"][0].process.pid, flush=True)
sys.stdin.readline()
print(ray.get(ray.remote(lambda: "still running").remote()), flush=True)
"""


def test_two_nodes_without_the_users_files_of_which_one_is_killed(lab, ray_environment):
    cluster = lab.start("-c", TWO_NODES, env=ray_environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    address, second_node = cluster.stdout.readline().split()
    lab.hold_workers()
    command = lab.sweep("--ray-address", address, env=ray_environment)
    workers = lab.held_workers(2, command)
    lab.assert_sockets_are_on_loopback()

    (doomed,) = [worker for worker in workers if worker.parent().ppid() == int(second_node)]
    node = doomed.parent().parent()
    for process in (node, *node.children(recursive=True)):
        process.kill()
    hidden = shutil.move(lab.project, lab.folder / "hidden")
    lab.release_workers()
    status, messages = lab.finish(command)
    assert status == 0, messages
    assert list(lab.temporary.iterdir()) == []

    print(file=cluster.stdin, flush=True)
    assert "still running\n" in cluster.stdout
    shutil.move(hidden, lab.project)
    lab.assert_tables_are_as_without_ray()


@pytest.mark.parametrize(
    ("address", "message"),
    [("127.0.0.1:{port}", "No Ray answers at 127.0.0.1:"), ("{port}", "it must be HOST:PORT")],
)
def test_a_wrong_address_is_one_message(lab, ray_environment, address, message):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = address.format(port=closed.getsockname()[1])
        status, messages = lab.finish(lab.sweep("--ray-address", address, env=ray_environment))
    assert status == 1 and messages.count("error: ") == 1 and message in messages.splitlines()[-1]
    lab.assert_nothing_is_left()


# A head with no CPU, as a cluster that has scaled to zero has. Its one node joins once it is asked for.
NO_WORKERS = """
import sys

import ray
from ray.cluster_utils import Cluster
from ray.util.client.server.server import serve

from sweep.executors.private_ray import init_arguments

head = ray.init(**init_arguments(1) | {"num_cpus": 0}, log_to_driver=False)
server = serve("127.0.0.1", int(sys.argv[1]), lambda job_config=None, **options: None)
print(head.address_info["gcs_address"], flush=True)
sys.stdin.readline()
cluster = Cluster(initialize_head=False)
cluster.head_node = ray._private.worker._global_node
cluster.add_node(wait=False, node_ip_address="127.0.0.1", num_cpus=1, num_gpus=0, resources={"TPU": 0})
sys.stdin.readline()
"""


def test_a_cluster_without_workers_is_waited_for_and_then_reached_as_a_client(lab, ray_environment):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    cluster = lab.start("-c", NO_WORKERS, port, env=ray_environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    command = lab.sweep("--ray-address", cluster.stdout.readline().strip(), "--out", "first", env=ray_environment)
    wait_until(lambda: command.poll() is not None or "Waiting for one to join" in (lab.folder / "stderr").read_text())
    assert command.poll() is None
    print(file=cluster.stdin, flush=True)
    assert lab.finish(command)[0] == 0

    status, messages = lab.finish(lab.sweep("--ray-address", f"ray://127.0.0.1:{port}", env=ray_environment))
    assert status == 0, messages
    lab.assert_sockets_are_on_loopback()
    lab.assert_tables_are_as_without_ray()
