"""Exits with the reason why a Python entry cannot work, if its source shows one. It runs none of the package's code."""

import ast
import importlib.machinery
import importlib.util
import os
import sys

from _prelude import ENTRY, FOLDERS, FUNCTIONS, gives_run, module_level, parse

# The runner provides these to a decorated hook.
HOOK_PACKAGES = ("hermes", "skillshub")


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


def imports(statement):
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    if isinstance(statement, ast.ImportFrom) and not statement.level:
        return [statement.module, *(f"{statement.module}.{alias.name}" for alias in statement.names)]
    return []


def own_files(module):
    """Yield the files of the package that importing a dotted name runs."""
    parts = module.split(".")
    for end in range(1, len(parts) + 1):
        stems = [os.path.join(folder, *parts[:end]) for folder in FOLDERS]
        yield from [path for stem in stems for path in (stem + "/__init__.py", stem + ".py") if os.path.isfile(path)][:1]


def exists(top):
    in_package = importlib.machinery.PathFinder.find_spec(top, FOLDERS)
    return top in sys.modules or in_package or importlib.util.find_spec(top)


def keeps_path(statement):
    """Tell a statement that cannot change where later imports look. Relative imports are not followed, so they might."""
    is_constant = isinstance(getattr(statement, "value", None), ast.Constant)
    return is_constant or bool(imports(statement)) or isinstance(statement, (ast.ClassDef, *FUNCTIONS))


def has_hooks(tree):
    functions = [node for node in tree.body if isinstance(node, FUNCTIONS)]
    return any(getattr(getattr(d, "func", d), "attr", "") == "hook" for f in functions for d in f.decorator_list)


class Reader:
    """Follows the imports that always run, in their order."""

    def __init__(self):
        self.trees = {}
        self.path_is_known = True

    def read(self, path):
        if path in self.trees:
            return
        tree = self.trees[path] = compiled(path)
        provided = HOOK_PACKAGES if has_hooks(self.trees[ENTRY]) else ()
        for statement in tree.body:
            self.path_is_known &= keeps_path(statement)
            for module in imports(statement):
                top = module.partition(".")[0]
                if self.path_is_known and top not in provided and not exists(top):
                    refuse(path, statement.lineno, f"No module named {top!r}: put it in the package, or ask for a --runtime")
                for file in own_files(module):
                    self.read(file)


def may_print(tree):
    """Tell whether the top level does more than define names, and so could write an envelope."""
    own = {node.name for node in tree.body if isinstance(node, (*FUNCTIONS, ast.ClassDef))}
    return any(
        isinstance(node, ast.Raise)
        or (isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant))
        or (isinstance(node, ast.Name) and node.id in own | {"print", "input"})
        or (isinstance(node, ast.Attribute) and node.attr in ("stdin", "stdout"))
        for node in module_level(tree)
    )


def main():
    reader = Reader()
    reader.read(ENTRY)
    entry = reader.trees[ENTRY]
    if not (any(map(gives_run, module_level(entry))) or has_hooks(entry) or any(map(may_print, reader.trees.values()))):
        refuse(ENTRY, 0, "it has no function named run, and prints no envelope: define run(params)")


main()
