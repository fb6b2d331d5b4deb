"""The real server, on loopback."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2 as httpx


@contextmanager
def serving(store, *options):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "dasarian.cli", "serve", "--artifacts", store, "--port", str(port), *options]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                with suppress(httpx.TransportError):
                    httpx.get(f"http://127.0.0.1:{port}/health/ready", trust_env=False)
                    break
                time.sleep(0.1)
            yield server, port
        finally:
            server.terminate()


def test_metrics_count_the_requests_of_all_workers(store):
    with serving(store, "--workers", "2") as (_, port):
        address = f"http://127.0.0.1:{port}"
        with httpx.Client(base_url=address, headers={"Connection": "close"}, trust_env=False) as client:
            for _ in range(60):
                client.post("/forecast", json={"model": "demo"})
            client.get("/health/live")
            pattern = r'dasarian_request_seconds_count\{[^}]*route="/forecast"[^}]*\} (\S+)'
            counts = [re.findall(pattern, client.get("/ops/metrics").text) for _ in range(10)]
    assert counts[-5:] == [["60.0"]] * 5


def test_shutdown_finishes_the_request_in_flight(store):
    body = b'{"model": "demo", "samples": 500}'
    with serving(store) as (server, port), socket.create_connection(("127.0.0.1", port), 30) as connection:
        head = b"POST /forecast HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(body)
        connection.sendall(head)
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        server.send_signal(signal.SIGTERM)
        time.sleep(0.5)
        connection.sendall(body)
        reply = connection.makefile("rb").read()
    assert reply.startswith(b"HTTP/1.1 200")
    assert reply.endswith(b"]}")


def test_schemathesis_finds_no_500_and_no_answer_outside_the_schema(store, tmp_path):
    """It writes too, so it has a copy of the store. DASARIAN_TEST_EXAMPLES=25 is a longer search, with edge cases."""
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    longer = os.environ.get("DASARIAN_TEST_EXAMPLES")
    options = ["--checks", checks, "--seed", "36", "--max-examples", longer or "15", "--generation-database", "none"]
    options += ["--phases", "examples,fuzzing" + ",coverage" * bool(longer), "--suppress-health-check", "all"]
    hooks = {"SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("schemathesis_hooks.py"))}
    with serving(shutil.copytree(store, tmp_path / "store")) as (_, port):
        address = f"http://127.0.0.1:{port}"
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{address}/openapi.json", *options]
        finished = subprocess.run(command, cwd=tmp_path, env=os.environ | hooks, capture_output=True, text=True)
        metrics = httpx.get(f"{address}/ops/metrics", trust_env=False).text
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert re.search(r"Selected: (\d+)/\1\s+Tested: \1\b", finished.stdout), finished.stdout
    answered = set(re.findall(r'_count\{method="POST",route="([^"]*)",status="200"', metrics))
    writes = {f"/models/{{name}}/{each}" for each in ("observations", "issued", "batches/{number}/undo")}
    assert answered >= {*writes, "/forecast", "/classify", "/plan", "/monitor", "/scheme", "/weather"}
