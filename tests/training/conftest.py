import socket
import subprocess
import sys

import pytest
from distributed import Client

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    """A real scheduler and its workers, each a process in an empty folder of its own."""

    def __init__(self, folders):
        self._folders, self._processes, self.workers = folders, [], {}
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.address = f"tcp://127.0.0.1:{port}"
        self.scheduler = self._start("scheduler", "--port", str(port))

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        self._processes.append(subprocess.Popen(command, cwd=self._folders.mktemp("dask"), stderr=subprocess.DEVNULL))
        return self._processes[-1]

    def client(self):
        return Client(self.address, timeout=60, set_as_default=False)

    def fill_to(self, count):
        while len(self.workers) < count:
            name = f"worker-{len(self._processes)}"
            self.workers[name] = self._start("worker", self.address, "--name", name, "--nthreads", "1", "--no-nanny")
        with self.client() as client:
            client.wait_for_workers(count, timeout=60)

    def kill_a_busy_worker(self):
        """One that is running tasks, or holds results that have not been fetched."""
        with self.client() as client:
            running, held = client.processing(), client.has_what()
            busiest = max(running, key=lambda address: len(running[address]) + len(held[address]))
            assert running[busiest] or held[busiest]
            self.workers.pop(client.scheduler_info(n_workers=-1)["workers"][busiest]["name"]).kill()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self._processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def _running_cluster(tmp_path_factory):
    with Cluster(tmp_path_factory) as running:
        yield running


@pytest.fixture
def cluster(_running_cluster):
    _running_cluster.fill_to(2)
    return _running_cluster


@pytest.fixture
def empty_cluster(tmp_path_factory):
    with Cluster(tmp_path_factory) as running:
        running.client().close()  # waits until it answers
        yield running
