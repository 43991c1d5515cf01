"""What the other files here share. The runner puts it before each of them, as one program for python -c."""

import ast
import errno
import json
import os
import sys
import types

# The file that follows imports from this one under that name.
sys.modules["_prelude"] = sys.modules[__name__]

ENTRY = sys.argv[1]
FOLDERS = [os.path.dirname(ENTRY), os.environ["SKILL_DIR"]]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# The name of the entry's folder, as a package.
PACKAGE = "__skill_package__"
PACKAGE_INIT = os.path.join(FOLDERS[0], "__init__.py")
ENCODER = json.JSONEncoder(allow_nan=False, ensure_ascii=False)
# By a float's id: its text, and the float itself, so that no other object takes the id.
NUMBER_TEXTS: "dict[int, tuple[str, float]]" = {}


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


def needs_package(tree: ast.Module) -> bool:
    """Tell whether an entry has a relative import and no fallback. A fallback may rely on the import's failing."""
    nodes = list(ast.walk(tree))
    relative = {node for node in nodes if isinstance(node, ast.ImportFrom) and node.level}
    if not relative or any(isinstance(node, ast.Name) and node.id == "__package__" for node in nodes):
        return False
    tried = (node for node in nodes if isinstance(node, ast.Try) and node.handlers)
    return not relative.isdisjoint(tree.body) or bool(relative.difference(*map(ast.walk, tried)))


def load_package() -> None:
    package = sys.modules[PACKAGE] = types.ModuleType(PACKAGE)
    package.__package__, package.__path__ = PACKAGE, FOLDERS[:1]
    if os.path.isfile(PACKAGE_INIT) and PACKAGE_INIT != ENTRY:
        package.__file__ = PACKAGE_INIT
        exec(compile(parse(PACKAGE_INIT), PACKAGE_INIT, "exec"), vars(package))


def execute(tree, name, **extra):
    module = sys.modules[name] = types.ModuleType(name)
    vars(module).update(extra, __file__=ENTRY)
    if needs_package(tree):
        load_package()
        module.__package__ = PACKAGE
    exec(compile(tree, ENTRY, "exec"), vars(module))


def enter_package():
    """Let the entry import its package's modules, which could shadow any that this program imports later."""
    sys.argv, sys.path[:] = [ENTRY], FOLDERS + [folder for folder in sys.path if folder]


def parse(path):
    with open(path, "rb") as source:
        return ast.parse(source.read(), path)


def module_name():
    name = os.path.splitext(os.path.basename(ENTRY))[0]
    return "__skill__" if name in sys.modules else name


def awaited(result):
    if not isinstance(result, types.CoroutineType):
        return result
    import asyncio

    return asyncio.run(result)


def decode_exactly(request: bytes) -> dict:
    """Parse JSON so that encode gives each number its text back. They stay plain floats, which any library accepts."""

    def remember(text: str) -> float:
        number = float(text)
        NUMBER_TEXTS[id(number)] = text, number
        return number

    def integer(text: str) -> float:
        return remember(text) if text == "-0" else int(text)

    return json.loads(request, parse_float=remember, parse_int=integer)


def exact_json(value: object) -> str:
    if isinstance(value, dict):
        keys = (ENCODER.encode(key if isinstance(key, str) else ENCODER.encode(key)) for key in value)
        return "{" + ",".join(map("{}:{}".format, keys, map(exact_json, value.values()))) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(exact_json, value)) + "]"
    return NUMBER_TEXTS[id(value)][0] if id(value) in NUMBER_TEXTS else ENCODER.encode(value)


def encode(**envelope: object) -> bytes:
    return (exact_json(envelope) if NUMBER_TEXTS else ENCODER.encode(envelope)).encode()


def denial(error: Exception) -> "dict | None":
    """Return the verdict of a hook that raised PermissionError. One from the system is a crash."""
    if not isinstance(error, PermissionError) or error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return None
    words = str(error)
    # Python takes the first of two arguments for an errno, whatever it is.
    if words.startswith("[Errno "):
        words = ": ".join(str(part) for part in (*error.args, error.filename) if part is not None)
    return {"verdict": "deny", "message": words}


def report(kind, error, trace):
    """Leave this file's frames out of a traceback."""
    while trace and trace.tb_frame.f_code.co_filename in ("<string>", ast.__file__):
        trace = trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(trace), trace)


sys.excepthook = report
# The entry may take the name __main__, which must not free this module.
launcher = sys.modules["__main__"]
