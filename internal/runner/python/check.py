"""Exits with the reason why a Python entry cannot work, if its source shows one. It runs none of the package's code."""

import ast

from _imports import Reader, compiled, refuse, word_of
from _prelude import ENTRY, FUNCTIONS, gives_run, module_level, speaks_protocol

OUTPUT_WORDS = {"print", "input", "stdin", "stdout", "subprocess", "system", "write"}


def is_hook_decorator(decorator: ast.expr) -> bool:
    return getattr(getattr(decorator, "func", decorator), "attr", "") == "hook"


def may_print(trees: "list[ast.Module]") -> bool:
    """Tell whether any top level does more than define names, and so could write an envelope."""
    nodes = [node for tree in trees for node in module_level(tree)]
    words = OUTPUT_WORDS | {node.name for node in nodes if isinstance(node, (*FUNCTIONS, ast.ClassDef))}
    words |= {node.asname for node in nodes if isinstance(node, ast.alias) and node.asname and node.name in words}
    return any(
        isinstance(node, ast.Raise) or (isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant)) or word_of(node) in words
        for node in nodes
    )


def without_main_block(tree: ast.Module) -> ast.Module:
    guard = ast.dump(ast.parse("__name__ == '__main__'", mode="eval").body)
    return ast.Module([s for s in tree.body if not (isinstance(s, ast.If) and ast.dump(s.test) == guard and not s.orelse)], [])


def keeps_its_name(function: ast.AST, tree: ast.Module) -> bool:
    """Tell that nothing replaces a function, as in run = partial(run, 1)."""
    for node in ast.walk(tree):
        if isinstance(node, ast.alias):
            rebinds = (node.asname or node.name) in (function.name, "*")
        elif isinstance(node, ast.Name):
            rebinds = node.id == function.name and not isinstance(node.ctx, ast.Load)
        else:
            rebinds = node is not function and getattr(node, "name", "") == function.name
        if rebinds:
            return False
    return True


def accepts(function: ast.AST, count: int, keywords: "tuple[str, ...]" = ()) -> bool:
    args = function.args
    most = len(args.posonlyargs) + len(args.args)
    unfilled = [arg for i, arg in enumerate(args.kwonlyargs) if args.kw_defaults[i] is None and arg.arg not in keywords]
    return most - len(args.defaults) <= count and (count <= most or bool(args.vararg)) and not unfilled


def launcher_can_call(run: ast.AST) -> bool:
    if any(arg.arg == "context" for arg in run.args.kwonlyargs):
        return accepts(run, 1, ("context",))
    return accepts(run, 1) or accepts(run, 2)


def check_hooks(hooks: "list[ast.AST]", entry: ast.Module) -> None:
    for hook in hooks:
        # Any other decorator may change the signature.
        if all(map(is_hook_decorator, hook.decorator_list)) and keeps_its_name(hook, entry) and not accepts(hook, 1):
            refuse(ENTRY, hook.lineno, f"a hook is called with one argument: define {hook.name}(ctx)")


def check_run(functions: "list[ast.AST]", entry: ast.Module, trees: "dict[str, ast.Module]") -> None:
    # A script that answers the request itself may use the name run for anything.
    if may_print(list({**trees, ENTRY: entry if speaks_protocol(entry) else without_main_block(entry)}.values())):
        return
    for run in functions:
        if run.name == "run" and not run.decorator_list and keeps_its_name(run, entry) and not launcher_can_call(run):
            refuse(ENTRY, run.lineno, "run cannot be called with the params: define run(params) or run(params, context)")


def main():
    entry = compiled(ENTRY)
    functions = [node for node in entry.body if isinstance(node, FUNCTIONS)]
    hooks = [function for function in functions if any(map(is_hook_decorator, function.decorator_list))]
    reader = Reader(entry, is_hook=bool(hooks))
    if hooks and reader.uses_agent:
        check_hooks(hooks, entry)
    elif any(map(gives_run, module_level(entry))):
        check_run(functions, entry, reader.trees)
    elif not (hooks or may_print(list(reader.trees.values()))):
        refuse(ENTRY, 0, "it has no function named run, and prints no envelope: define run(params)")


main()
