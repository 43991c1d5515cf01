"""Calls one function that is decorated with @agent.hook, and writes its verdict."""

import importlib.util
import json
import os
import sys
import traceback
import types

from _prelude import (
    ENTRY,
    awaited,
    decode_exactly,
    denial,
    encode,
    enter_package,
    execute,
    module_name,
    parse,
    report,
)

FUNCTION = os.environ["SKILL_HOOK_FUNCTION"]
BEFORE_A_CALL = ("on_task_start", "before_skill_call")


class HookContext:
    """An event, as a function gets it. api/python has the same class, with types."""

    def __init__(self, event):
        self.event, self.request_id = event.get("event"), event.get("request_id")
        self.skill, self.caller, self.context = (event.get(name, {}) for name in ("skill", "caller", "context"))
        self.params, self.result, self.error = event.get("params", {}), event.get("result"), event.get("error")
        self.skill_name = self.skill.get("name")
        self.user_id = self.context.get("user_id", self.caller.get("id"))


def provide_agent():
    """The hub has read the decorators from the source, so here they have nothing left to do."""
    agent = types.SimpleNamespace(hook=lambda *_, **__: lambda function: function)
    names = ["hermes", "hermes.agent"]
    if not importlib.util.find_spec("skillshub"):
        names.append("skillshub")
    real = importlib.util.find_spec("hermes")
    for name in names:
        module = sys.modules[name] = types.ModuleType(name)
        module.agent, module.HookContext = agent, HookContext
    # A plugin may bring the rest of hermes itself.
    sys.modules["hermes"].__path__ = list(getattr(real, "submodule_search_locations", None) or ())
    # "hermes.agent.agent.hook" and "from hermes import agent" both work.
    agent.agent = agent


def verdict_of(request):
    ctx, before = (HookContext(decode_exactly(request)["params"]) for _ in range(2))
    name = module_name()
    execute(parse(ENTRY), name)
    try:
        awaited(getattr(sys.modules[name], FUNCTION)(ctx))
    except PermissionError as error:
        if verdict := denial(error):
            return verdict
        raise
    if ctx.params != before.params and ctx.event in BEFORE_A_CALL:
        raise TypeError("a function cannot change a skill's params: use a hook with the action set")
    changed = {part: getattr(ctx, part) for part in ("params", "result") if getattr(ctx, part) != getattr(before, part)}
    return {"verdict": "allow", **changed}


def main():
    enter_package()
    provide_agent()
    with open(0, "rb", closefd=False) as stdin, open(os.dup(1), "wb") as reply:
        os.dup2(2, 1)
        try:
            reply.write(encode(status="ok", result=verdict_of(stdin.read())))
        except (Exception, SystemExit) as error:
            report(type(error), error, error.__traceback__)
            lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == ENTRY]
            message = f"{type(error).__name__}: {error}"[:250] + (f" (line {lines[-1]})" if lines else "")
            reply.write(json.dumps({"status": "error", "code": "HOOK_RAISED", "message": message}).encode())


main()
