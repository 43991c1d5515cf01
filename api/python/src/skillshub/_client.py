"""The two clients, which drive the same operations.

A rate-limited request is sent again after the pause that the hub asks for. No redirect is followed.
"""

import asyncio
import functools
import os
import time
from collections.abc import Callable, Coroutine, Mapping
from typing import Any, Concatenate, ParamSpec, TypeVar

import httpx
from typing_extensions import Self

from . import _operations as operations
from ._errors import NotAHub, Unreachable
from ._recent import RecentHits
from ._requests import Answer, Recall, Request, Steps

DEFAULT_URL = "http://127.0.0.1:8080"
MAX_REPLY_BYTES = 64 << 20
# The gateway holds a call for up to 300 s.
DEFAULT_TIMEOUT = httpx.Timeout(310, connect=10)

P = ParamSpec("P")
T = TypeVar("T")

# Loading the certificates is most of the cost of a client, and a dependency call makes one.
_tls = functools.cache(httpx.create_ssl_context)


class _Connection:
    def __init__(
        self, url: str | None, token: str | None, headers: Mapping[str, str] | None, send_found_by: bool
    ) -> None:
        url = (url or os.environ.get("SKILLSHUB_URL") or DEFAULT_URL).strip().rstrip("/")
        try:
            parsed = httpx.URL(url)
        except httpx.InvalidURL:
            parsed = httpx.URL()
        if parsed.scheme not in ("http", "https") or not parsed.host or "?" in url or "#" in url:
            raise ValueError(f"{url!r} is not a hub's URL: write it like {DEFAULT_URL}")
        token = (os.environ.get("SKILLSHUB_TOKEN", "") if token is None else token).strip()
        # Left to httpx, the error would quote the token.
        if not (token.isascii() and token.isprintable()):
            raise ValueError("the token holds a line break or a character that is not ASCII: copy it again")
        self.url = url
        self._recent = RecentHits(send_found_by)
        self._redacted = parsed.copy_with(userinfo=b"")
        self._headers = {**(headers or {}), **({"Authorization": f"Bearer {token}"} if token else {})}

    def _arguments(self, request: Request) -> dict[str, Any]:
        query = (request.query or {}).items()
        return {
            "method": request.method,
            "url": self.url + request.path,
            "params": {key: value for key, value in query if value is not None and value is not False},
            "content": request.body,
            "headers": self._headers | ({"Content-Type": request.media_type} if request.body else {}),
            "follow_redirects": False,
        }

    def _append(self, body: bytearray, chunk: bytes) -> None:
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            raise NotAHub(f"the reply from {self._redacted} is over 64 MiB, which no hub sends")

    def _unreachable(self, error: httpx.RequestError) -> Unreachable:
        return Unreachable(f"no answer from a hub at {self._redacted}: {error!r}")


def _blocking(operation: Callable[P, Steps[T]]) -> Callable[Concatenate["Client", P], T]:
    def method(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        steps = operation(*args, **kwargs)
        try:
            step = next(steps)
            while True:
                try:
                    answer = self._take(step)
                except httpx.RequestError as error:
                    step = steps.throw(self._unreachable(error))
                else:
                    step = steps.send(answer)
        except StopIteration as end:
            result: T = end.value
            return result

    method.__name__, method.__doc__ = operation.__name__, operation.__doc__
    return method


def _awaitable(
    operation: Callable[P, Steps[T]],
) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, T]]:
    async def method(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        steps = operation(*args, **kwargs)
        try:
            step = next(steps)
            while True:
                try:
                    answer = await self._take(step)
                except httpx.RequestError as error:
                    step = steps.throw(self._unreachable(error))
                else:
                    step = steps.send(answer)
        except StopIteration as end:
            result: T = end.value
            return result

    method.__name__, method.__doc__ = operation.__name__, operation.__doc__
    return method


class Client(_Connection):
    """Talks to one hub. Threads may share it.

    The URL and the token default to SKILLSHUB_URL and SKILLSHUB_TOKEN; an empty token calls
    anonymously. Pass `http` for other timeouts, TLS settings or proxies: it is closed with the client.

    When a skill that discover found in the last ten minutes is called or reported, the search's words go
    with it as found_by, until one call succeeds. The hub learns from them. Pass `send_found_by=False` if
    requests must not be stored, or if one client searches for many users at once.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        http: httpx.Client | None = None,
        send_found_by: bool = True,
    ) -> None:
        super().__init__(url, token, headers, send_found_by)
        self._http = http or httpx.Client(timeout=DEFAULT_TIMEOUT, verify=_tls())

    discover = _blocking(operations.discover)
    get = _blocking(operations.get)
    publish = _blocking(operations.publish)
    call = _blocking(operations.call)
    invoke = _blocking(operations.invoke)
    task = _blocking(operations.task)
    tasks = _blocking(operations.tasks)
    wait = _blocking(operations.wait)
    callback = _blocking(operations.callback)
    report_usage = _blocking(operations.report_usage)
    forget_learned = _blocking(operations.forget_learned)
    usage = _blocking(operations.usage)
    deprecate = _blocking(operations.deprecate)
    retire = _blocking(operations.retire)
    yank = _blocking(operations.yank)
    restore = _blocking(operations.restore)
    unmet_searches = _blocking(operations.unmet_searches)
    erase_searches = _blocking(operations.erase_searches)
    event = _blocking(operations.event)
    put_source = _blocking(operations.put_source)
    sync_source = _blocking(operations.sync_source)
    source = _blocking(operations.source)
    sources = _blocking(operations.sources)
    delete_source = _blocking(operations.delete_source)
    put_toolset = _blocking(operations.put_toolset)
    toolset = _blocking(operations.toolset)
    toolsets = _blocking(operations.toolsets)
    delete_toolset = _blocking(operations.delete_toolset)
    tools = _blocking(operations.tools)
    create_token = _blocking(operations.create_token)
    revoke_token = _blocking(operations.revoke_token)
    storage = _blocking(operations.storage)
    set_storage_quota = _blocking(operations.set_storage_quota)
    rekey = _blocking(operations.rekey)
    prune_vectors = _blocking(operations.prune_vectors)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _take(self, step: Request | Recall | float) -> Answer | RecentHits | None:
        if isinstance(step, Recall):
            return self._recent
        if not isinstance(step, Request):
            time.sleep(step)
            return None
        body = bytearray()
        with self._http.stream(**self._arguments(step)) as response:
            for chunk in response.iter_bytes():
                self._append(body, chunk)
        return Answer(response, bytes(body))


class AsyncClient(_Connection):
    """Client, for asyncio."""

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        http: httpx.AsyncClient | None = None,
        send_found_by: bool = True,
    ) -> None:
        super().__init__(url, token, headers, send_found_by)
        self._http = http or httpx.AsyncClient(timeout=DEFAULT_TIMEOUT, verify=_tls())

    discover = _awaitable(operations.discover)
    get = _awaitable(operations.get)
    publish = _awaitable(operations.publish)
    call = _awaitable(operations.call)
    invoke = _awaitable(operations.invoke)
    task = _awaitable(operations.task)
    tasks = _awaitable(operations.tasks)
    wait = _awaitable(operations.wait)
    callback = _awaitable(operations.callback)
    report_usage = _awaitable(operations.report_usage)
    forget_learned = _awaitable(operations.forget_learned)
    usage = _awaitable(operations.usage)
    deprecate = _awaitable(operations.deprecate)
    retire = _awaitable(operations.retire)
    yank = _awaitable(operations.yank)
    restore = _awaitable(operations.restore)
    unmet_searches = _awaitable(operations.unmet_searches)
    erase_searches = _awaitable(operations.erase_searches)
    event = _awaitable(operations.event)
    put_source = _awaitable(operations.put_source)
    sync_source = _awaitable(operations.sync_source)
    source = _awaitable(operations.source)
    sources = _awaitable(operations.sources)
    delete_source = _awaitable(operations.delete_source)
    put_toolset = _awaitable(operations.put_toolset)
    toolset = _awaitable(operations.toolset)
    toolsets = _awaitable(operations.toolsets)
    delete_toolset = _awaitable(operations.delete_toolset)
    tools = _awaitable(operations.tools)
    create_token = _awaitable(operations.create_token)
    revoke_token = _awaitable(operations.revoke_token)
    storage = _awaitable(operations.storage)
    set_storage_quota = _awaitable(operations.set_storage_quota)
    rekey = _awaitable(operations.rekey)
    prune_vectors = _awaitable(operations.prune_vectors)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _take(self, step: Request | Recall | float) -> Answer | RecentHits | None:
        if isinstance(step, Recall):
            return self._recent
        if not isinstance(step, Request):
            await asyncio.sleep(step)
            return None
        body = bytearray()
        async with self._http.stream(**self._arguments(step)) as response:
            async for chunk in response.aiter_bytes():
                self._append(body, chunk)
        return Answer(response, bytes(body))
