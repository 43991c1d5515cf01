import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from skillshub import HookContext, agent

RUNNER = Path(__file__).resolve().parents[3] / "internal/runner/python"
CALL = {
    "event": "after_skill_call",
    "skill": {"name": "pay"},
    "caller": {"id": "tok_1"},
    "context": {"user_id": "ada"},
    "params": {"amount": 3},
    "result": {"paid": True},
}


def test_a_decorated_function_can_be_called_in_a_test():
    @agent.hook("before_skill_call", priority=30)
    def limit(ctx):
        raise PermissionError(f"{ctx.user_id} may not {ctx.skill_name} {ctx.params['amount']}")

    with pytest.raises(PermissionError, match="ada may not pay 3"):
        limit(HookContext(CALL))


@pytest.mark.parametrize("event", [CALL, {"event": "on_message", "caller": {"id": "tok_1"}}])
def test_the_runner_gives_a_function_the_same_context(tmp_path, event):
    entry = tmp_path / "show.py"
    entry.write_text(
        "from skillshub import agent\n@agent.hook('on_message')\ndef show(ctx): ctx.result = dict(vars(ctx))"
    )
    program = (RUNNER / "prelude.py").read_text() + (RUNNER / "hook.py").read_text()
    reply = subprocess.run(
        [sys.executable, "-c", program, entry],
        input=json.dumps({"params": event}).encode(),
        env={**os.environ, "SKILL_DIR": str(tmp_path), "SKILL_HOOK_FUNCTION": "show"},
        capture_output=True,
        check=True,
    )
    assert json.loads(reply.stdout)["result"]["result"] == vars(HookContext(event))
