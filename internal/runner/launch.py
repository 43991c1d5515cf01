"""Runs a Python entry once, whether it speaks the protocol or defines run(params)."""

import ast
import json
import os
import sys
import types

ENTRY = sys.argv[1]
FOLDERS = [os.path.dirname(ENTRY), os.environ["SKILL_DIR"]]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def module_level(node):
    """Yield the nodes outside every function and class."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, (*FUNCTIONS, ast.ClassDef, ast.Lambda)):
            yield from module_level(child)


def gives_run(node):
    if isinstance(node, ast.ImportFrom) and node.module:
        # Not subprocess.run, nor asyncio.run.
        top = node.module.partition(".")[0]
        ours = any(os.path.exists(os.path.join(f, top + end)) for f in FOLDERS for end in ("", ".py"))
        return ours and any((alias.asname or alias.name) == "run" for alias in node.names)
    if isinstance(node, ast.Name):
        return node.id == "run" and isinstance(node.ctx, ast.Store)
    return isinstance(node, FUNCTIONS) and node.name == "run"


def speaks_protocol(tree):
    """Tell a main block that answers the request from one that is a demonstration."""
    nodes = list(ast.walk(tree))
    reads = any(
        (isinstance(node, ast.Attribute) and (getattr(node.value, "id", ""), node.attr) == ("sys", "stdin"))
        or (isinstance(node, ast.Name) and node.id == "stdin")
        or (isinstance(node, ast.Call) and getattr(node.func, "id", "") == "input")
        for node in nodes
    )
    return reads and any("status" in (getattr(node, "value", ""), getattr(node, "arg", "")) for node in nodes)


def execute(tree, name, **extra):
    module = sys.modules[name] = types.ModuleType(name)
    vars(module).update(extra, __file__=ENTRY)
    exec(compile(tree, ENTRY, "exec"), vars(module))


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
    name = os.path.splitext(os.path.basename(ENTRY))[0]
    if speaks_protocol(tree):
        name = "__main__"
    elif name in sys.modules:
        name = "__skill__"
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


def call(run, request):
    params, context = request["params"], request.get("context", {})
    # Read from the code object, since importing inspect would slow every call.
    positional, required, keywords = (), 0, ()
    if code := getattr(run, "__code__", None):
        bound = isinstance(run, types.MethodType)
        positional = code.co_varnames[bound : code.co_argcount]
        required = len(positional) - len(run.__defaults__ or ())
        keywords = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
    if "context" in keywords:
        result = run(params, context=context)
    elif required == 2 or positional[1:2] == ("context",):
        result = run(params, context)
    else:
        result = run(params)
    if isinstance(result, types.CoroutineType):
        import asyncio

        result = asyncio.run(result)
    return json.dumps({"status": "ok", "result": result}, allow_nan=False, ensure_ascii=False).encode()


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
    return call(names["run"], json.loads(request))


def main():
    sys.argv, sys.path[:] = [ENTRY], FOLDERS + [folder for folder in sys.path if folder]
    with open(ENTRY, "rb") as source:
        tree = ast.parse(source.read(), ENTRY)
    if not any(gives_run(node) for node in module_level(tree)):
        return execute(tree, "__main__")
    with open(0, "rb", closefd=False) as stdin, open(os.dup(1), "wb") as reply:
        try:
            reply.write(answer(tree, stdin.read()))
        except Exception as error:
            # Known by its name, so that a script imports nothing of ours and runs anywhere.
            if not error.args or all(kind.__name__ != "Refusal" for kind in type(error).__mro__):
                raise
            code, *message = map(str, error.args)
            reply.write(json.dumps({"status": "error", "code": code, "message": " ".join(message)}).encode())


def report(kind, error, trace):
    """Leave this file's frames out of a traceback."""
    while trace and trace.tb_frame.f_code.co_filename in ("<string>", ast.__file__):
        trace = trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(trace), trace)


sys.excepthook = report
# The entry may take the name __main__, which must not free this module.
launcher = sys.modules["__main__"]
main()
