"""Follows an entry's imports through its package, and exits at one that must fail. The runner puts it before check.py."""

import ast
import importlib.machinery
import importlib.util
import os
import sys

from _prelude import ENTRY, FOLDERS, FUNCTIONS, PACKAGE_INIT, module_level, needs_package, parse

sys.modules["_imports"] = sys.modules[__name__]

# What hook.py provides, unless the package or the runtime has the real one.
HOOK_MODULES = ("hermes", "hermes.agent", "skillshub")
HOOK_NAMES = ("agent", "HookContext")

# With these, code can change what an import finds, install a module, or end before the next import.
IMPORT_MODULES = {"builtins", "ctypes", "ensurepip", "imp", "importlib", "pkgutil", "runpy", "site", "subprocess", "unittest", "zipimport"}
IMPORT_WORDS = {"sys", "__builtins__", "__import__", "__package__", "__path__", "eval", "exec", "globals", "popen", "system"}
EXIT_WORDS = {"SystemExit", "_exit", "exit", "quit", "execl", "execv", "execve", "execvp"}
HARMLESS_IN_SYS = {"argv", "platform", "stderr", "stdin", "stdout", "version", "version_info"}
HARMLESS_MODULES = set(getattr(sys, "stdlib_module_names", ())) - IMPORT_MODULES


def refuse(path, line, reason):
    place = os.path.relpath(path, os.environ["SKILL_DIR"])
    sys.exit(f"{place}, line {line}: {reason}" if line else f"{place}: {reason}")


def compiled(path):
    try:
        tree = parse(path)
        # Some errors, such as a return outside a function, pass the parser.
        compile(tree, path, "exec")
    except (SyntaxError, ValueError) as error:
        refuse(path, getattr(error, "lineno", 0), f"{type(error).__name__}: {getattr(error, 'msg', error)}")
    return tree


def word_of(node: ast.AST) -> "str | None":
    return getattr(node, "id", None) or getattr(node, "attr", None)


def imports_harmlessly(node: ast.AST) -> bool:
    if isinstance(node, ast.Import):
        return all(a.name.partition(".")[0] in HARMLESS_MODULES and not (a.name == "sys" and a.asname) for a in node.names)
    if node.level or node.module.partition(".")[0] not in HARMLESS_MODULES:
        return False
    names = {alias.name for alias in node.names}
    return names <= HARMLESS_IN_SYS if node.module == "sys" else names.isdisjoint(IMPORT_WORDS | EXIT_WORDS)


def may_affect_imports(statement: ast.stmt) -> bool:
    nodes = list(ast.walk(statement))
    harmless = {node.value for node in nodes if isinstance(node, ast.Attribute) and node.attr in HARMLESS_IN_SYS}
    return any(
        not imports_harmlessly(node)
        if isinstance(node, (ast.Import, ast.ImportFrom))
        else node not in harmless and (word_of(node) in IMPORT_WORDS or word_of(node) in EXIT_WORDS)
        for node in nodes
    )


def is_constant(statement: ast.stmt) -> bool:
    """Tell a docstring, or a constant given to a plain name."""
    plain = isinstance(statement, (ast.Expr, ast.Assign)) and all(isinstance(t, ast.Name) for t in getattr(statement, "targets", ()))
    return plain and isinstance(statement.value, ast.Constant) and not may_affect_imports(statement)


def locate(name: str, folders: "list[str]") -> "tuple[str, list[str]] | None":
    """Return a module's file, and the folders of its submodules. Either may be empty."""
    spec = importlib.machinery.PathFinder.find_spec(name, folders)
    return spec and (spec.origin or "", list(spec.submodule_search_locations or ()))


def is_own(path: str) -> bool:
    return path.startswith(os.path.join(os.environ["SKILL_DIR"], ""))


class Reader:
    """Follows the imports that always run, in their order."""

    def __init__(self, entry: ast.Module, is_hook: bool) -> None:
        self.trees = {}
        self.is_hook, self.uses_agent, self.has_unread_code = is_hook, False, False
        # Once code that may affect imports is in reach, any statement could run it, and a missing module proves nothing.
        self.risk_in_reach, self.path_is_known = False, True
        if needs_package(entry) and os.path.isfile(PACKAGE_INIT):
            self.read(PACKAGE_INIT, 1)
        self.read(ENTRY, 1)

    def read(self, path: str, depth: int) -> None:
        """Read a module that has depth packages around it."""
        if path in self.trees:
            return
        self.trees[path] = compiled(path)
        for statement in self.trees[path].body:
            if isinstance(statement, (ast.Import, ast.ImportFrom)):
                self.follow(statement, path, depth)
                continue
            self.risk_in_reach |= may_affect_imports(statement)
            only_defines = isinstance(statement, FUNCTIONS) and not statement.decorator_list
            if self.risk_in_reach and not (only_defines or is_constant(statement)):
                self.path_is_known = False

    def fail(self, path: str, statement: ast.stmt, reason: str) -> None:
        if self.path_is_known:
            refuse(path, statement.lineno, reason)

    def follow(self, statement: ast.stmt, path: str, depth: int) -> None:
        names = [alias.name for alias in statement.names]
        if isinstance(statement, ast.Import):
            for alias in statement.names:
                self.follow_absolute(ast.copy_location(ast.Import([alias]), statement), path, alias.name, [])
        elif not statement.level:
            self.follow_absolute(statement, path, statement.module, names)
        elif statement.level > depth:
            self.fail(path, statement, "this relative import leaves its Python package: import the module by its name from the root")
        else:
            folder = os.path.normpath(os.path.join(path, *[".."] * statement.level))
            parts = statement.module.split(".") if statement.module else []
            if not self.descend(parts, names, [folder], depth - statement.level + 1):
                self.fail(path, statement, f"No module named {'.' * statement.level + statement.module!r}")

    def follow_absolute(self, statement: ast.stmt, path: str, module: str, names: "list[str]") -> None:
        parts, search = module.split("."), FOLDERS + sys.path
        file, folders = (parts[0] not in sys.modules and locate(parts[0], search)) or ("", [])
        exists = file or folders or parts[0] in sys.modules or importlib.util.find_spec(parts[0])
        self.uses_agent |= parts[0] in HOOK_MODULES
        if self.is_hook and module in HOOK_MODULES and {*names} <= {*HOOK_NAMES, "*"}:
            return
        if not exists and self.is_hook and parts[0] in HOOK_MODULES:
            self.fail(path, statement, f"the runner provides only agent and HookContext from {parts[0]}: put the rest in the plugin")
        elif not exists:
            self.fail(path, statement, f"No module named {parts[0]!r}: put it in the package, or ask for a --runtime")
        elif not any(map(is_own, [file, *folders])):
            self.risk_in_reach |= not imports_harmlessly(statement)
        elif not self.descend(parts, names, search, 0):
            self.fail(path, statement, f"No module named {module!r}")

    def descend(self, parts: "list[str]", names: "list[str]", folders: "list[str]", depth: int) -> bool:
        """Read each module on the way to a dotted name, and those among the names taken from it. Tell whether it may exist."""
        for part in parts:
            if not (found := locate(part, folders)):
                # Code that was not read, such as an extension, may provide it.
                return self.has_unread_code
            file, folders = found
            depth += bool(folders)
            if is_own(file) and file.endswith(".py"):
                self.read(file, depth)
            elif file:
                self.risk_in_reach = self.has_unread_code = True
        for name in names:
            if not any(self.defines(os.path.join(folder, "__init__.py"), name) for folder in folders):
                self.descend([name], [], folders, depth)
        return True

    def defines(self, path: str, name: str) -> bool:
        """Tell whether a package has a name of its own, which an import takes in place of a submodule."""
        nodes = module_level(self.trees[path]) if path in self.trees else ()
        return any(name in (getattr(node, "name", ""), word_of(node)) for node in nodes if not isinstance(node, ast.alias))
