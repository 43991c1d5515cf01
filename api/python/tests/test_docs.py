import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from conftest import ROOT, announced_url, running, until

PAGE = (ROOT / "docs/publish/libraries.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def test_the_page_serves_publishes_finds_and_calls_its_skill(hub, tmp_path):
    code, caller = blocks("python")
    *commands, printed = blocks("console")[0].splitlines()
    serve, publish, find, call = (line.removeprefix("$ ") for line in commands)
    assert len(code.splitlines()) <= 10
    (tmp_path / "greet.py").write_text(code)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/skillshub").symlink_to(hub.binary)
    path = os.pathsep.join([str(tmp_path / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]])
    place = {
        "cwd": tmp_path,
        "env": os.environ | {"PATH": path, "SKILLSHUB_URL": hub.url, "SKILLSHUB_TOKEN": hub.token},
    }

    def run(command):
        done = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=60, **place)
        assert done.returncode == 0, done.stderr
        return done.stdout

    # Only the port differs from the page.
    log = tmp_path / "log"
    server = shlex.split(serve.removesuffix("&").replace("9000", "0"))
    with log.open("w") as output, running(server, stderr=output, **place) as process:
        url = announced_url(process, log)
        assert "published examples/greet_person@1.0.0" in run(publish.replace("http://127.0.0.1:9000", url))
        until(lambda: "examples/greet_person" in run(find))
        assert run(call).strip() == printed
        assert run("python -c " + shlex.quote(caller)) == "Hello, Ada!\n"
