"""What the clients can do, written once and with no I/O. Each operation is a generator of Steps."""

import json
import re
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeVar, runtime_checkable
from urllib.parse import quote

from pydantic_core import to_json
from typing_extensions import TypedDict, Unpack

from ._errors import HubError, Problem, StillRunning, Unreachable
from ._models import (
    Affected,
    Discovery,
    Listing,
    Page,
    Published,
    Receipt,
    Rekey,
    Reply,
    Source,
    Storage,
    Sync,
    TaskSummary,
    Token,
    ToolPage,
    Toolset,
    UnmetSearch,
    Usage,
    VectorPrune,
    Verdict,
    Withdrawn,
)
from ._outcome import logger
from ._recent import RecentHits
from ._requests import (
    RETRIES,
    Recall,
    Request,
    Steps,
    all_pages,
    expect_no_content,
    is_passing,
    read,
    read_state,
    refusal,
    send,
)

# A wait rides out this many seconds without a hub: enough for a restart.
MAX_OUTAGE = 25

_NAME = r"[\w-][\w.-]*"
_TOOL_NAME = r"[\w-]+__[\w-]+"
_REFERENCE = re.compile(rf"({_NAME}/{_NAME}|{_TOOL_NAME})(?:@(.+))?")
_CALLBACK = re.compile(r"(/v1/tasks/\w+/callback)\?signature=([\w-]+)\Z", re.ASCII)

T = TypeVar("T")
ToolFormat = Literal["openai", "openai-responses", "anthropic", "gemini", "mcp"]


@runtime_checkable
class HasManifest(Protocol):
    manifest: dict[str, Any]


class CallOptions(TypedDict, total=False):
    request_id: str
    trace_id: str
    context: Mapping[str, Any]
    timeout_ms: int
    fallback: Literal["prompt"]
    found_by: str
    """The request that the skill was chosen for. The default is the search that found it; "" sends none."""


def discover(query: str = "", *, limit: int | None = None, **fields: Any) -> Steps[Discovery]:
    """Find the skills that fit a request in words. Fields are the route's: tag, why, collapse and so on."""
    given = {key: value for key, value in {"q": query, "limit": limit, **fields}.items() if value is not None}
    found = read(Discovery, (yield from send(Request("POST", "/v1/skills/discover", to_json(given)))))
    recent: RecentHits = yield Recall()
    recent.remember(given.get("q", ""), found.results)
    return found


def get(skill: str) -> Steps[Listing]:
    """Get "namespace/name", or a tool name, at its current version, with its manifest and health."""
    path, version = _locate(skill)
    if version:
        raise ValueError(f"{skill!r} names a version, but get gives the current one: leave out @{version}")
    return read(Listing, (yield from send(Request("GET", path))))


def publish(
    manifest: HasManifest | Mapping[str, Any] | bytes,
    *,
    endpoint: str | None = None,
    dry_run: bool = False,
    promote: bool = False,
    canary: int | None = None,
    smoke: Literal["execute"] | None = None,
) -> Steps[Published]:
    """Publish a Skill, a manifest, or the bytes of a manifest's file. The skill must be serving."""
    if isinstance(manifest, HasManifest):
        manifest = manifest.manifest
    if isinstance(manifest, Mapping):
        manifest = manifest_bytes(manifest)
    if not isinstance(manifest, bytes):
        raise TypeError(f"a {type(manifest).__name__} cannot be published: pass a Skill, a dict or bytes")
    query = {"endpoint": endpoint, "dry_run": dry_run, "promote": promote, "canary": canary, "smoke": smoke}
    media_type = "application/json" if manifest.lstrip().startswith(b"{") else "application/yaml"
    return read(Published, (yield from send(Request("POST", "/v1/skills", manifest, query, media_type))))


def invoke(skill: str, params: Any = None, **options: Unpack[CallOptions]) -> Steps[Reply]:
    """Call "namespace/name" or a tool name, with "@range" if wanted. The reply is ok or in_progress."""
    if unknown := options.keys() - CallOptions.__annotations__.keys():
        raise TypeError(
            f"a call has no option {min(unknown)!r}: use {', '.join(CallOptions.__annotations__)}"
        )
    path, version = _locate(skill)

    def send_calls(calls: Sequence[Mapping[str, Any]]) -> Steps[Reply]:
        request = Request("POST", path + "/invoke", to_json(calls[0], by_alias=True), {"version": version})
        # Without an id, the hub could not tell a repeat from a second call.
        return read_state((yield from send(request, RETRIES if options.get("request_id") else 0)))

    return (
        yield from _with_found_by(
            send_calls, [{"params": {} if params is None else params, **options}], [skill]
        )
    )


def call(skill: str, params: Any = None, **options: Unpack[CallOptions]) -> Steps[Any]:
    """Invoke a skill, wait if the call becomes a task, and return the result alone.

    A warning of the hub's, such as that the skill is deprecated, goes to the logger "skillshub".
    """
    reply = yield from invoke(skill, params, **options)
    for warning in reply.warnings:
        logger.warning("%s", warning.message)
    return (yield from wait(reply)).result


def tasks() -> Steps[list[TaskSummary]]:
    """List the tasks and parked calls that the token started, newest first."""
    return (yield from all_pages(Page[TaskSummary], "/v1/tasks"))


def task(task_id: str) -> Steps[Reply]:
    """Get the state of a task. One that has failed raises InvokeError."""
    if not task_id.strip("."):
        raise ValueError(f"{task_id!r} is not a task's id: only a reply that is in_progress has one")
    return read_state((yield from send(Request("GET", "/v1/tasks/" + quote(task_id, safe="")))))


def wait(
    started: Reply | str, *, on_progress: Callable[[float], object] | None = None, timeout: float = 86400
) -> Steps[Reply]:
    """Follow a task, given its reply or its id, to its end. on_progress gets each new share done."""
    if isinstance(started, Reply) and started.status == "ok":
        return started
    task_id = started if isinstance(started, str) else started.task_id
    began = heard = time.monotonic()
    pause, done = 0.05, None
    while True:
        try:
            state = yield from task(task_id)
        except (Unreachable, Problem) as error:
            if not is_passing(error) or time.monotonic() - heard > MAX_OUTAGE:
                raise
        else:
            if state.status == "ok":
                return state
            heard = time.monotonic()
            if on_progress and state.progress is not None and state.progress != done:
                on_progress(done := state.progress)
        left = began + timeout - time.monotonic()
        if left <= 0:
            raise StillRunning(f"task {task_id} has not ended after {timeout} s: wait for it again")
        yield min(pause, left)
        pause = min(pause * 1.5, 1.0)


def callback(callback_url: str, envelope: Mapping[str, Any]) -> Steps[None]:
    """Report a task's progress or its outcome, as the skill that got this URL with the call.

    It goes to this client's hub whatever host the URL names: anyone who can reach a skill can hand it one.
    """
    match = _CALLBACK.search(callback_url)
    if not match:
        raise ValueError("this is not a callback URL: only a call through the hub's gateway brings one")
    request = Request("POST", match[1], to_json(envelope), {"signature": match[2]})
    expect_no_content((yield from send(request)))


def report_usage(calls: Sequence[Mapping[str, Any]]) -> Steps[Receipt]:
    """Tell the hub of 1 to 1,000 calls that did not pass through its gateway."""

    def send_calls(calls: Sequence[Mapping[str, Any]]) -> Steps[Receipt]:
        return read(Receipt, (yield from send(Request("POST", "/v1/usage", to_json({"calls": calls})))))

    succeeded = [str(call.get("skill")) if call.get("status") == "ok" else "" for call in calls]
    return (yield from _with_found_by(send_calls, calls, succeeded))


def forget_learned(skill: str) -> Steps[None]:
    """Erase the requests that discovery has learned for "namespace/name"."""
    expect_no_content((yield from send(Request("DELETE", _whole_skill(skill) + "/learned"))))


def _whole_skill(skill: str) -> str:
    if not re.fullmatch(rf"{_NAME}/{_NAME}", skill.strip()):
        raise ValueError(f"{skill!r} does not name a skill: write namespace/name, with no version")
    return f"/v1/skills/{skill.strip()}"


def usage(skill: str) -> Steps[Usage]:
    """Get the callers by version, and the errors, of "namespace/name" for 30 days, as its owner."""
    return read(Usage, (yield from send(Request("GET", _whole_skill(skill) + "/usage"))))


def deprecate(skill: str, *, reason: str = "", successor: str = "", dry_run: bool = False) -> Steps[Affected]:
    """Have calls to "namespace/name" carry a warning, and return what relies on it."""
    change = {"state": "deprecated", "reason": reason, "successor": successor}
    return (yield from _withdraw(_whole_skill(skill) + "/state", to_json(change), dry_run))


def retire(skill: str, *, reason: str = "", successor: str = "", dry_run: bool = False) -> Steps[Affected]:
    """Take "namespace/name" out of service, and return what relied on it.

    With neither a reason nor a successor, those of its deprecation stay.
    """
    change = {"state": "retired", "reason": reason, "successor": successor}
    return (yield from _withdraw(_whole_skill(skill) + "/state", to_json(change), dry_run))


def yank(skill: str, version: str, *, dry_run: bool = False) -> Steps[Affected]:
    """Make ranges skip a version of "namespace/name", and return what relied on it."""
    path = f"{_whole_skill(skill)}/versions/{quote(version, safe='')}/yank"
    return (yield from _withdraw(path, None, dry_run))


def _withdraw(path: str, body: bytes | None, dry_run: bool) -> Steps[Affected]:
    request = Request("PUT", path, body, {"dry_run": "true" if dry_run else None})
    return read(Withdrawn, (yield from send(request))).affected


def restore(skill: str) -> Steps[None]:
    """Give a zombie its earlier state back, or make a deprecated or retired skill active."""
    answer = yield from send(Request("PUT", _whole_skill(skill) + "/state", to_json({"restore": True})))
    if not answer.response.is_success:
        raise refusal(answer)


def unmet_searches() -> Steps[list[UnmetSearch]]:
    """List the searches that led to nothing, commonest first, as an admin of the whole hub."""
    return (yield from all_pages(Page[UnmetSearch], "/v1/admin/searches"))


def erase_searches(caller: str | None = None) -> Steps[None]:
    """Erase the log of searches or, given a caller's id, only its searches and all that it taught."""
    if caller == "":
        raise ValueError("the caller's id is empty: give it as the call log shows it, or pass None for all")
    expect_no_content((yield from send(Request("DELETE", "/v1/admin/searches", query={"caller": caller}))))


def event(
    name: Literal["on_message", "before_model_call", "after_model_call"],
    params: Any = None,
    *,
    context: Mapping[str, Any] | None = None,
) -> Steps[Verdict]:
    """Run the hooks of a step of an agent's own loop. If allowed, go on with the verdict's params."""
    body = to_json({"params": {} if params is None else params, "context": context or {}}, by_alias=True)
    return read(Verdict, (yield from send(Request("POST", "/v1/events/" + quote(name, safe=""), body))))


def put_source(
    source: str, type: Literal["mcp", "openapi", "git", "hub"], *, dry_run: bool = False, **settings: Any
) -> Steps[Sync]:
    """Save "namespace/name" as a source, and sync it. Settings are the route's, such as url or document."""
    body = to_json({"type": type, **settings})
    request = Request("PUT", _path_of("source", source), body, {"dry_run": dry_run})
    return read(Sync, (yield from send(request)))


def sync_source(source: str, *, dry_run: bool = False) -> Steps[Sync]:
    """Sync a source now."""
    request = Request("POST", _path_of("source", source) + "/sync", query={"dry_run": dry_run})
    return read(Sync, (yield from send(request)))


def source(source: str) -> Steps[Source]:
    """Get a source, with its last sync."""
    return read(Source, (yield from send(Request("GET", _path_of("source", source)))))


def sources(namespace: str) -> Steps[list[Source]]:
    """List all of a namespace's sources."""
    return (yield from all_pages(Page[Source], _namespace_path(namespace) + "/sources"))


def delete_source(source: str) -> Steps[None]:
    """Stop following a source, and deprecate its skills."""
    expect_no_content((yield from send(Request("DELETE", _path_of("source", source)))))


def put_toolset(
    toolset: str, skills: Sequence[str], *, description: str = "", search: bool = False
) -> Steps[Toolset]:
    """Save "namespace/name" as a toolset. Each of skills is "namespace/name@range" or a namespace pattern."""
    items = [skills] if isinstance(skills, str) else list(skills)
    body = to_json({"description": description, "skills": items, "search": search})
    return read(Toolset, (yield from send(Request("PUT", _path_of("toolset", toolset), body))))


def toolset(toolset: str) -> Steps[Toolset]:
    """Get a toolset, with its members."""
    return read(Toolset, (yield from send(Request("GET", _path_of("toolset", toolset)))))


def toolsets(namespace: str | None = None) -> Steps[list[Toolset]]:
    """List all the toolsets that the token may see, or those of one namespace, without their members."""
    parent = "/v1" if namespace is None else _namespace_path(namespace)
    return (yield from all_pages(Page[Toolset], parent + "/toolsets"))


def delete_toolset(toolset: str) -> Steps[None]:
    """Delete a toolset. The tokens that are confined to it then reach nothing."""
    expect_no_content((yield from send(Request("DELETE", _path_of("toolset", toolset)))))


def tools(toolset: str, format: ToolFormat = "mcp") -> Steps[list[dict[str, Any]]]:
    """Get all of a toolset's definitions, for a model's API. call takes the names in them."""
    return (yield from all_pages(ToolPage, _path_of("toolset", toolset) + "/tools", format=format))


def create_token(
    name: str,
    scopes: Sequence[str],
    *,
    namespaces: Sequence[str] = (),
    toolset: str | None = None,
    expires_in: str | None = None,
) -> Steps[Token]:
    """Make a token, as an admin. With a toolset it finds and calls nothing else. expires_in is like "90d"."""
    fields = {"scopes": scopes, "namespaces": namespaces, "toolset": toolset, "expires_in": expires_in}
    # The hub reads "" as no toolset, so an unset variable would make a token with no limit.
    if toolset == "":
        raise ValueError("the toolset is empty: write namespace/name, or pass None for no limit")
    body = to_json({"name": name} | {key: value for key, value in fields.items() if value is not None})
    return read(Token, (yield from send(Request("POST", "/v1/tokens", body))))


def revoke_token(token_id: str, *, cascade: bool = False) -> Steps[None]:
    """Revoke a token, given its id. With cascade, also revoke the tokens that it made, and theirs."""
    if not token_id.strip("."):
        raise ValueError(f"{token_id!r} is not a token's id")
    request = Request("DELETE", "/v1/tokens/" + quote(token_id, safe=""), query={"cascade": cascade})
    expect_no_content((yield from send(request)))


def storage(namespace: str) -> Steps[Storage]:
    """Get how many bytes a namespace has published, and its quota. It needs the publish scope."""
    return read(Storage, (yield from send(Request("GET", _namespace_path(namespace) + "/storage"))))


def set_storage_quota(namespace: str, quota_bytes: int) -> Steps[Storage]:
    """Set how many bytes a namespace may hold, as an admin of the whole hub."""
    request = Request("PUT", _namespace_path(namespace) + "/storage", to_json({"quota_bytes": quota_bytes}))
    return read(Storage, (yield from send(request)))


def rekey() -> Steps[Rekey]:
    """Re-encrypt every stored secret under the hub's first key, as an admin of the whole hub.

    It is safe to repeat. A secret that no key decrypts raises nothing: check the reply's unreadable.
    """
    return read(Rekey, (yield from send(Request("POST", "/v1/admin/rekey"))))


def prune_vectors(*, dry_run: bool = False) -> Steps[VectorPrune]:
    """Delete the vectors of the embedding models that no replica uses, as an admin of the whole hub."""
    request = Request("POST", "/v1/admin/prune-vectors", query={"dry_run": dry_run})
    return read(VectorPrune, (yield from send(request)))


def manifest_bytes(manifest: Mapping[str, Any]) -> bytes:
    """A version is its exact bytes, so every way to publish must write them alike."""
    return json.dumps(dict(manifest), indent=2, ensure_ascii=False).encode() + b"\n"


def _with_found_by(
    send_calls: Callable[[Sequence[Mapping[str, Any]]], Steps[T]],
    calls: Sequence[Mapping[str, Any]],
    skills: Sequence[str],
) -> Steps[T]:
    """Send calls, each with the words of a recent search that found its skill, unless it has its own."""
    recent: RecentHits = yield Recall()
    taken = [
        None if "found_by" in call else recent.take(name) for call, name in zip(calls, skills, strict=True)
    ]
    plain = [{key: it for key, it in call.items() if key != "found_by" or it} for call in calls]
    taught = [call | {"found_by": it.query} if it else call for call, it in zip(plain, taken, strict=True)]
    try:
        return (yield from send_calls(taught))
    except HubError as error:
        if not (any(taken) and _refuses_found_by(error)):
            for found in filter(None, taken):
                found.taken = False
            raise
    return (yield from send_calls(plain))


def _refuses_found_by(error: HubError) -> bool:
    """A hub that does not know the field refuses it, and has then done nothing."""
    if not isinstance(error, Problem) or error.code != "INVALID_REQUEST":
        return False
    return any(re.fullmatch(r"(/calls/\d+)?/found_by", fault.pointer) for fault in error.errors)


def _locate(skill: str) -> tuple[str, str | None]:
    match = _REFERENCE.fullmatch(skill.strip())
    if not match:
        raise ValueError(f"{skill!r} does not name a skill: write namespace/name, such as text/count_words")
    return ("/v1/skills/" if "/" in match[1] else "/v1/tools/") + match[1], match[2]


def _namespace_path(namespace: str) -> str:
    if not re.fullmatch(_NAME, namespace):
        raise ValueError(f"{namespace!r} is not a namespace")
    return "/v1/namespaces/" + namespace


def _path_of(kind: Literal["source", "toolset"], name: str) -> str:
    match = re.fullmatch(rf"({_NAME})/({_NAME})", name.strip())
    if not match:
        raise ValueError(f"{name!r} does not name a {kind}: write namespace/name, such as support/tickets")
    return f"/v1/namespaces/{match[1]}/{kind}s/{match[2]}"
