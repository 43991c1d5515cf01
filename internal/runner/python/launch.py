"""Runs a Python entry once, whether it speaks the protocol or defines run(params)."""

import ast
import json
import os
import sys
import types

from _prelude import (
    ENTRY,
    FUNCTIONS,
    awaited,
    decode_exactly,
    denial,
    encode,
    enter_package,
    execute,
    gives_run,
    module_level,
    module_name,
    parse,
    speaks_protocol,
)

IS_HOOK = "SKILL_HOOK" in os.environ
ERROR_FIELDS = {"status", "code", "error_code", "message", "error_message", "error", "result"}


def scratch(content=b""):
    fd = os.open(".scratch", os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
    os.unlink(".scratch")
    file = open(fd, "r+b")
    file.write(content)
    file.seek(0)
    return file


def envelope_in(printed):
    for text in (printed, printed.rstrip().rpartition(b"\n")[2]):
        try:
            value = json.loads(text)
        except ValueError:
            continue
        if isinstance(value, dict) and "status" in value and ("result" in value or "code" in value):
            return text
    return None


def load(tree, request):
    """Run the top level. Return its names, what it printed, and whether it called run."""
    calls = []
    for node in module_level(tree):
        if isinstance(node, FUNCTIONS) and node.name == "run":
            mark = ast.parse("__run_was_called__(1)").body[0]
            for part in ast.walk(mark):
                ast.copy_location(part, node)
            node.body.insert(ast.get_docstring(node) is not None, mark)
    name = "__main__" if speaks_protocol(tree) else module_name()
    with scratch(request) as stdin, scratch() as stdout:
        os.dup2(stdin.fileno(), 0)
        os.dup2(stdout.fileno(), 1)
        try:
            execute(tree, name, __run_was_called__=calls.append)
        except SystemExit as stop:
            calls.append(stop)
        finally:
            if not sys.stdout.closed:
                sys.stdout.flush()
            os.dup2(2, 1)
            stdout.seek(0)
            printed = stdout.read()
    return vars(sys.modules[name]), printed, calls


def context_slot(function: object, bound: bool) -> "str | None":
    """Tell how a function takes the context. This reads the code object, since importing inspect would slow every call."""
    if not (code := getattr(function, "__code__", None)):
        return None
    if "context" in code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]:
        return "keyword"
    positional = code.co_varnames[bound : code.co_argcount]
    required = len(positional) - len(function.__defaults__ or ())
    return "second" if required == 2 or positional[1:2] == ("context",) else None


def offer_context(wrapper: object, context: dict) -> None:
    """Make the context a default of the function under a decorator. Passing it would clash with one that adds an argument."""
    function, bound = wrapper, False
    while hasattr(function, "__wrapped__") or isinstance(function, types.MethodType):
        bound |= isinstance(function, types.MethodType)
        function = getattr(function, "__func__", None) or function.__wrapped__
    slot = context_slot(function, bound)
    if slot == "keyword":
        function.__kwdefaults__ = {**(function.__kwdefaults__ or {}), "context": context}
    elif slot == "second":
        defaults, later = function.__defaults__ or (), function.__code__.co_argcount - bound - 2
        if later <= len(defaults):
            function.__defaults__ = (*defaults[: -later - 1], context, *defaults[len(defaults) - later :])


def call(run, request):
    params, context = request["params"], request.get("context", {})
    slot = context_slot(run, isinstance(run, types.MethodType))
    if slot == "keyword":
        return run(params, context=context)
    if slot == "second":
        return run(params, context)
    if hasattr(run, "__wrapped__"):
        offer_context(run, context)
    return run(params)


def failure_in(result: object) -> "dict | None":
    """Return the envelope of an error that run returned. With no code, and other fields, it may be a report on some other job."""
    if not isinstance(result, dict) or result.get("status") not in ("error", "timeout"):
        return None
    error = result.get("error")
    nested = error if isinstance(error, dict) else {}
    code = result.get("code") or result.get("error_code") or nested.get("code")
    words = result.get("message") or result.get("error_message") or nested.get("message") or error or ""
    if result["status"] == "timeout":
        failed = code == "SKILL_TIMEOUT"
    else:
        failed = code or (result.keys() <= ERROR_FIELDS and result.get("result") is None)
    if not failed:
        return None
    message = json.dumps(words, ensure_ascii=False, default=str, skipkeys=True) if isinstance(words, (dict, list)) else str(words)
    return {"status": result["status"], "code": str(code or "ERROR"), "message": message}


def envelope_for(result: object) -> bytes:
    if not (failure := failure_in(result)):
        return encode(status="ok", result=result)
    try:
        # The runner holds the output schema, which may show that this is a result after all.
        return encode(**failure, run_returned=result)
    except (TypeError, ValueError):
        return encode(**failure)


def answer(tree, request):
    names, printed, calls = load(tree, request)
    if envelope := envelope_in(printed):
        sys.stderr.buffer.write(printed[: printed.rindex(envelope)])
        return envelope
    sys.stderr.buffer.write(printed)
    if calls and isinstance(calls[-1], SystemExit) and calls[-1].code:
        raise calls[-1]
    if calls or not callable(names.get("run")):
        sys.exit("the top level did its work but printed no envelope: leave the calling of run to the runner")
    sys.stdout = sys.stderr
    decode = decode_exactly if IS_HOOK else json.loads
    return envelope_for(awaited(call(names["run"], decode(request))))


def main():
    enter_package()
    tree = parse(ENTRY)
    if not any(gives_run(node) for node in module_level(tree)):
        return execute(tree, "__main__")
    with open(0, "rb", closefd=False) as stdin, open(os.dup(1), "wb") as reply:
        try:
            reply.write(answer(tree, stdin.read()))
        except Exception as error:
            if IS_HOOK and (verdict := denial(error)):
                return reply.write(encode(status="ok", result=verdict))
            # Known by its name, so that a script imports nothing of ours and runs anywhere.
            if not error.args or all(kind.__name__ != "Refusal" for kind in type(error).__mro__):
                raise
            code, *message = map(str, error.args)
            reply.write(json.dumps({"status": "error", "code": code, "message": " ".join(message)}).encode())


main()
