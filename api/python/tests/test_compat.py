"""Every released name is still exported. Run as a program, this prints a baseline."""

import inspect
from pathlib import Path

import skillshub

BASELINES = Path(__file__).resolve().parents[3] / "internal/testkit/compat/testdata"


def parameters(name, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        by_keyword = parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD)
        yield f"{name}({parameter.name})" + ("" if by_keyword else f" at {position}")
        if parameter.default is not parameter.empty:
            yield f"{name}({parameter.name}) is optional"


def surface():
    for name in skillshub.__all__:
        exported = getattr(skillshub, name)
        yield name
        if not callable(exported):
            continue
        if not inspect.isclass(exported):
            yield from parameters(name, exported)
            continue
        for base in exported.__mro__:
            if not base.__module__.startswith("skillshub"):
                continue
            for member in [*vars(base), *inspect.get_annotations(base)]:
                if member.startswith(("_", "model_")) and member != "__init__":
                    continue
                yield f"{name}.{member}"
                if inspect.isfunction(method := getattr(exported, member, None)):
                    yield from parameters(f"{name}.{member}", method)


def test_released_names_are_still_exported():
    released = {line for path in BASELINES.glob("*/python.txt") for line in path.read_text().splitlines()}
    assert released
    assert released - set(surface()) == set()


if __name__ == "__main__":
    print(*sorted(set(surface())), sep="\n")
