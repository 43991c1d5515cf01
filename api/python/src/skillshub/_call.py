"""What a function can learn and do while it serves a call."""

import math
import threading
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from ._client import AsyncClient, Client
from ._operations import CallOptions

_FORWARDED = ("skillshub-depth", "traceparent", "tracestate")


@dataclass(frozen=True)
class Link:
    """A skill's way to the hub. dependencies maps each id to its entry in the manifest."""

    url: str = ""
    token: str = field(default="", repr=False)
    dependencies: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Call:
    """The call that a function is serving."""

    request_id: str = ""
    context: dict[str, Any] = field(default_factory=dict)
    """The request's context object, with such keys as user_id."""
    progress: float = 0.0
    ended: threading.Event = field(default_factory=threading.Event, repr=False)
    """Set once nobody waits for the result. A thread cannot be cancelled, so a long loop checks it."""
    _headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    _link: Link = field(default_factory=Link, repr=False)

    @property
    def trace_id(self) -> str:
        trace_id = self.context.get("trace_id")
        return trace_id if isinstance(trace_id, str) else ""

    @property
    def mode(self) -> str:
        """On the hub's test calls, "smoke" or "self_check". Otherwise empty."""
        mode = self.context.get("mode")
        return str(mode) if mode in ("smoke", "self_check") else ""

    @property
    def version(self) -> str:
        """The version that the hub asked for, which tells a canary's calls apart."""
        return self._headers.get("skillshub-version", "")

    @property
    def callback_url(self) -> str:
        """For Client.callback, and a secret. Direct calls and test calls have none."""
        return self._headers.get("skillshub-callback", "")

    @property
    def direct(self) -> bool:
        """Whether the call is neither the gateway's nor a test, so that the hub knows nothing of it."""
        return not self.mode and not self._headers.get("skillshub-depth")

    def _route(self, dependency: str) -> tuple[dict[str, Any], str, CallOptions]:
        link = self._link
        if dependency not in link.dependencies:
            raise ValueError(f"{dependency!r} is not a dependency of a running skill: list it in @skill")
        if not link.url:
            raise ValueError("there is no hub to call: set SKILLSHUB_URL, or pass hub_url to @skill")
        delegate = self._headers.get("skillshub-delegate")
        headers = {name: self._headers[name] for name in _FORWARDED if name in self._headers}
        options: CallOptions = {"trace_id": self.trace_id}
        if "user_id" in self.context:
            options["context"] = {"user_id": self.context["user_id"]}
        # A delegate token carries the declared range.
        target = dependency if delegate else link.dependencies[dependency]
        return {"url": link.url, "token": delegate or link.token, "headers": headers}, target, options


serving: ContextVar[Call] = ContextVar("skillshub.call")


def current_call() -> Call:
    """The call being served. Outside one, as in a unit test, an empty Call."""
    return serving.get(None) or Call()


def progress(done: float) -> None:
    """Say what share of a task is done, from 0 to 1. Outside a task nobody hears it."""
    if not math.isnan(done):
        current_call().progress = min(max(float(done), 0.0), 1.0)


def invoke(dependency: str, params: Any = None) -> Any:
    """Call a dependency, "namespace/name", through the hub as this skill's caller, for its result.

    If the InvokeError is not caught, a code that this skill declares too is passed on as a refusal,
    and any other becomes DEPENDENCY_FAILED.
    """
    connection, target, options = current_call()._route(dependency)
    with Client(**connection) as hub:
        return hub.call(target, params, **options)


async def ainvoke(dependency: str, params: Any = None) -> Any:
    """invoke, for an async function."""
    connection, target, options = current_call()._route(dependency)
    async with AsyncClient(**connection) as hub:
        return await hub.call(target, params, **options)
