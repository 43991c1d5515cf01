"""The little of ASGI that a skill needs."""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from ._outcome import MAX_BYTES, Outcome, encode

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


async def read_body(receive: Receive) -> bytes | None:
    """None stands for a body that is too large, or was cut short."""
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > MAX_BYTES:
            break
        if not message.get("more_body"):
            return bytes(body)
    return None


async def respond(send: Send, outcome: Outcome) -> None:
    body = encode(outcome.envelope)
    headers = [
        (b"content-type", b"application/json"),
        (b"content-length", b"%d" % len(body)),
        (b"cache-control", b"no-store"),
    ]
    if outcome.http_status == 405:
        headers.append((b"allow", b"POST"))
    await send({"type": "http.response.start", "status": outcome.http_status, "headers": headers})
    await send({"type": "http.response.body", "body": body})


async def live(receive: Receive, send: Send, close: Callable[[], Awaitable[None]]) -> None:
    while (await receive())["type"] == "lifespan.startup":
        await send({"type": "lifespan.startup.complete"})
    await close()
    await send({"type": "lifespan.shutdown.complete"})
