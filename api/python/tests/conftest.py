"""A real hub with a private PostgreSQL, and real servers for skills, all on loopback."""

import contextlib
import os
import re
import secrets
import socket
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
import uvicorn

from skillshub import Client

ROOT = Path(__file__).resolve().parents[3]


@dataclass
class Hub:
    binary: Path
    url: str
    token: str

    def request(self, method, path, **arguments):
        headers = {"Authorization": f"Bearer {self.token}"}
        return httpx.request(method, self.url + path, headers=headers, **arguments).raise_for_status().json()


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


@contextlib.contextmanager
def running(command, **arguments):
    with subprocess.Popen(command, **arguments) as process:
        try:
            yield process
        finally:
            process.terminate()


def announced_url(process, log):
    def read():
        assert process.poll() is None, log.read_text()
        return re.search(r"(http://127\.0\.0\.1:\d+)\D", log.read_text())

    return until(read, 60)[1]


@contextlib.contextmanager
def served(app, **settings):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, **settings))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            until(lambda: server.started)
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session", autouse=True)
def clean_environment():
    """Keeps the tests away from the developer's own hub, database and proxy."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if re.fullmatch(r"SKILLSHUB_(?!TEST_).*|DATABASE_URL|OTEL_.*|(HTTPS?|ALL)_PROXY", name.upper()):
                patch.delenv(name)
        yield


@contextlib.contextmanager
def started_hub(*flags):
    binary = ROOT / (os.environ.get("SKILLSHUB_TEST_BINARY") or "bin/test/skillshub")
    assert binary.is_file(), f"there is no hub at {binary}: run make python"
    token = secrets.token_hex(16)
    # Under root, PostgreSQL runs as another user, who cannot enter pytest's own folders.
    with tempfile.TemporaryDirectory(prefix="hub") as folder:
        os.chmod(folder, 0o755)
        log = Path(folder, "log")
        command = [binary, "serve", "--listen", "127.0.0.1:0", "--data-dir", Path(folder, "data"), *flags]
        environment = os.environ | {
            "SKILLSHUB_ADMIN_TOKEN": token,
            "SKILLSHUB_RATE_LIMIT": "0",
            "SKILLSHUB_SECRET_KEY": secrets.token_hex(32),
        }
        with (
            log.open("w") as output,
            running(command, env=environment, stdout=output, stderr=output) as process,
        ):
            url = announced_url(process, log)
            until(lambda: httpx.get(url + "/readyz", timeout=30).is_success)
            yield Hub(binary, url, token)


@pytest.fixture(scope="session")
def hub():
    with started_hub() as hub:
        yield hub


@pytest.fixture
def client(hub):
    with Client(hub.url, hub.token) as client:
        yield client


@pytest.fixture
def serve():
    with contextlib.ExitStack() as stack:
        yield lambda app, **settings: stack.enter_context(served(app, **settings))
