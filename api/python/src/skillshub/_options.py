"""The decorator's options, and the manifest that they make."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import ConfigDict, Field, PositiveFloat, PositiveInt, TypeAdapter, with_config
from pydantic_core import to_jsonable_python
from typing_extensions import Required, TypedDict

from ._hints import Hints


@dataclass(frozen=True)
class TaskLimits:
    """Bounds a skill's tasks. Times are in seconds."""

    running: PositiveInt = 100
    """How many may run at once. One more gets SKILL_BUSY."""
    timeout: PositiveFloat = 3600
    kept: PositiveInt = 1000
    """How many finished ones can be polled. The oldest go first."""
    retention: PositiveFloat = 3600
    """How long a finished one can be polled."""


class _ManifestFields(TypedDict, total=False):
    namespace: Required[str]
    name: str
    version: Required[str]
    title: str
    description: str
    usage: str
    category: str
    tags: list[str]
    keywords: list[str]
    intents: list[str | dict[str, str]]
    """A string is a positive intent."""
    examples: list[dict[str, Any]]
    errors: dict[str, str]
    """The codes of ordinary refusals, each with its description."""
    permissions: list[str]
    dependencies: list[str]
    capabilities: list[str]
    fallback: list[dict[str, str]]
    endpoint: str
    timeout_ms: Annotated[int, Field(ge=1, le=300_000)]
    idempotent: bool


@with_config(ConfigDict(extra="forbid", hide_input_in_errors=True, revalidate_instances="always"))
class Options(_ManifestFields, total=False):
    """The manifest's fields, and how the skill is served."""

    harmless: bool
    """Smoke calls reach the function, which must change nothing, or hold back when Call.mode is set."""
    self_check: Callable[[], Any]
    """Answers the hub's self-check with a report, or raises. It must not act."""
    task: bool | TaskLimits
    """Answer each call at once with in_progress, and run the function in the background."""
    signing_secret: str
    """Refuse every request that the hub has not signed with this in the last five minutes."""
    report_use: bool
    """Tell the hub about direct calls, so that they count toward the skill's health."""
    hub_url: str
    """For dependencies and reports. The default is SKILLSHUB_URL."""
    token: str
    """For reports, and for dependencies of calls that bring no delegate token. The default is
    SKILLSHUB_TOKEN."""


_OPTIONS = TypeAdapter(Options)


def check_options(options: Options) -> Options:
    # A set's order differs between processes, and a version's bytes may not.
    ordered = {key: sorted(it) if isinstance(it, set | frozenset) else it for key, it in options.items()}
    return _OPTIONS.validate_python(ordered)


def manifest_of(function: Callable[..., Any], hints: Hints, options: Options) -> dict[str, Any]:
    if not options.get("harmless") and any(example.get("smoke") for example in options.get("examples", [])):
        raise ValueError("an example marked smoke is really called: pass harmless=True if that is safe")
    spec: dict[str, Any] = {"namespace": options["namespace"], "name": function.__name__}
    if description := inspect.getdoc(function):
        spec["description"] = description
    given: dict[str, Any] = dict(options)
    spec |= {key: given[key] for key in _ManifestFields.__annotations__ if key in given}
    if "intents" in spec:
        spec["intents"] = [{"positive": it} if isinstance(it, str) else it for it in spec["intents"]]
    if "errors" in spec:
        spec["errors"] = [{"code": code, "description": text} for code, text in spec["errors"].items()]
    if "self_check" in options:
        spec["self_check"] = True
    spec["input_schema"] = hints.input_schema()
    if output_schema := hints.output_schema():
        spec["output_schema"] = output_schema
    return {"schema_version": "1.2", "skill": to_jsonable_python(spec)}
