"""Clients that stall or leave, against the real server on loopback."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import ExitStack

import anyio
import httpx2 as httpx
import pytest
from fastapi.testclient import TestClient

from dasarian.core.interruption import AbandonedError, stop_if_abandoned
from service.app import create_app
from service.departure import connection
from service.routing import State
from service.settings import Settings
from service.turns import Turns
from tests.service.test_server import serving

LIMIT = 1_000_000


def begin(port, path, length, sent):
    client = socket.create_connection(("127.0.0.1", port), 30)
    client.sendall(b"POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s" % (path, length, sent))
    return client


@pytest.fixture(scope="module")
def port(store):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DASARIAN_MAX_BODY_BYTES", str(LIMIT))
        patch.setenv("DASARIAN_BODY_PATIENCE_SECONDS", "1")
        with serving(store) as (_, port):
            patch.undo()
            yield port


def test_a_body_that_no_route_reads_holds_up_no_upload(port):
    with ExitStack() as clients:
        for _ in range(5):
            stalled = clients.enter_context(begin(port, b"/health/live", LIMIT, b" " * (LIMIT - 1)))
            assert stalled.recv(12) == b"HTTP/1.1 405"
        body = json.dumps({"model": "demo"}) + " " * 200_000
        assert httpx.post(f"http://127.0.0.1:{port}/forecast", content=body, trust_env=False).status_code == 200


def test_a_body_that_stalls_or_trickles_is_dropped(port):
    with (
        begin(port, b"/forecast", LIMIT, b" " * (LIMIT - 1)) as stalled,
        begin(port, b"/forecast", LIMIT, b"{") as slow,
    ):
        slow.settimeout(0.2)
        reply = b""
        for _ in range(100):
            try:
                reply = slow.recv(12)
                break
            except TimeoutError:
                slow.sendall(b" ")
        assert (stalled.recv(12), reply) == (b"HTTP/1.1 408", b"HTTP/1.1 408")


def test_shutdown_does_not_wait_for_a_stalled_client(store, monkeypatch):
    monkeypatch.setenv("DASARIAN_BODY_PATIENCE_SECONDS", "600")
    monkeypatch.setenv("DASARIAN_SHUTDOWN_SECONDS", "1")
    with serving(store) as (server, port), begin(port, b"/forecast", 100, b"{"):
        time.sleep(0.2)
        server.send_signal(signal.SIGTERM)
        assert server.wait(30) in (0, -signal.SIGTERM)


def test_work_stops_and_its_queue_empties_when_the_clients_leave():
    state, began, stopped = State(Settings(), None, Turns(1, 8)), [], []

    def endless():
        began.append(True)
        for _ in range(3000):
            stop_if_abandoned()
            time.sleep(0.01)

    async def request(leaves):
        async def receive():
            await leaves.wait()
            return {"type": "http.disconnect"}

        connection.set(receive)
        with pytest.raises(AbandonedError):
            await state.respond(endless)
        stopped.append(True)

    async def main():
        running, waiting = anyio.Event(), anyio.Event()
        async with anyio.create_task_group() as group:
            for leaves in (running, waiting, waiting):
                group.start_soon(request, leaves)
                await anyio.sleep(0.05)
            waiting.set()
            await anyio.sleep(0.05)
            running.set()

    anyio.run(main)
    assert (len(began), len(stopped)) == (1, 3)


@pytest.mark.skipif(os.name != "posix", reason="signals are POSIX's")
@pytest.mark.parametrize(("name", "status"), [("SIGKILL", 413), ("SIGSEGV", 500), ("SIGTERM", 500)])
def test_only_the_signal_of_the_memory_killer_is_called_too_large(store, monkeypatch, name, status):
    async def dies(command, **options):
        return subprocess.CompletedProcess(command, -getattr(signal, name), b"")

    monkeypatch.setattr(anyio, "run_process", dies)
    client = TestClient(create_app(Settings(artifacts=store, isolate_above_bytes=70_000)))
    assert client.post("/forecast", content="{}" + " " * 80_000).status_code == status
