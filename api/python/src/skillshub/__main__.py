"""Print a skill's manifest: python -m skillshub MODULE:NAME."""

import argparse
import contextlib
import pkgutil
import sys

from ._operations import manifest_bytes
from ._skill import Skill


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m skillshub", description="Print a skill's manifest.")
    parser.add_argument("target", metavar="MODULE:NAME", help="such as greet:greet_person, for greet.py")
    target = parser.parse_args().target
    try:
        # What a module prints as it loads must not end up in the manifest.
        with contextlib.redirect_stdout(sys.stderr):
            found = pkgutil.resolve_name(target)
    except (ImportError, AttributeError, ValueError) as error:
        parser.error(f"cannot load {target!r}: {error}")
    if not isinstance(found, Skill):
        parser.error(f"{target!r} is not a skill: name a function that has the decorator @skill")
    sys.stdout.buffer.write(manifest_bytes(found.manifest))


if __name__ == "__main__":
    main()
