"""Sends a request, retries it and parses its reply, with no I/O.

Steps is a generator. It yields a Request to be sent its Answer, a number of seconds to sleep, or
Recall to be sent the client's RecentHits. Each client drives these in its own way.
"""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from ._errors import InvokeError, NotAHub, Problem, Unreachable
from ._models import Page, ProblemDetails, Reply

RETRIES = 3
# A longer Retry-After is for the caller to decide on.
MAX_PAUSE = 30


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    body: bytes | None = None
    query: Mapping[str, str | int | None] | None = None
    media_type: str = "application/json"


@dataclass(frozen=True)
class Answer:
    response: httpx.Response
    body: bytes


class Recall:
    """Asks the client for its RecentHits."""


T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)
Steps = Generator[Request | Recall | float, Any, T]


def send(request: Request, retries: int = RETRIES) -> Steps[Answer]:
    while True:
        answer: Answer = yield request
        asked = answer.response.headers.get("Retry-After", "")
        pause = float(asked) if asked.isdecimal() else 1.0
        if answer.response.status_code != 429 or retries == 0 or pause > MAX_PAUSE:
            return answer
        retries -= 1
        yield pause


def all_pages(model: type[Page[T]], path: str, **query: str) -> Steps[list[T]]:
    found: list[T] = []
    cursor = None
    while True:
        page = read(model, (yield from send(Request("GET", path, query={**query, "cursor": cursor}))))
        found += page.items
        if page.next_cursor is None:
            return found
        if page.next_cursor == cursor:
            raise NotAHub(f"the pages of {path} do not advance")
        cursor = page.next_cursor


def is_passing(error: Exception) -> bool:
    """Whether the same request may do better later."""
    if isinstance(error, Problem):
        return not isinstance(error, InvokeError) and (error.http_status == 429 or error.http_status >= 500)
    return isinstance(error, Unreachable)


def _parse(model: type[M], answer: Answer) -> M | None:
    try:
        return model.model_validate_json(answer.body)
    except ValidationError:
        return None


def read(model: type[M], answer: Answer) -> M:
    if answer.response.is_success and (reply := _parse(model, answer)) is not None:
        return reply
    raise refusal(answer)


def expect_no_content(answer: Answer) -> None:
    if answer.response.status_code != 204:
        raise refusal(answer)


def read_state(answer: Answer) -> Reply:
    reply = _parse(Reply, answer)
    if reply and reply.status in ("error", "timeout"):
        raise InvokeError(reply, answer.response.status_code)
    if reply and ("result" in reply.model_fields_set if reply.status == "ok" else reply.task_id):
        return reply
    raise refusal(answer)


def refusal(answer: Answer) -> Exception:
    response = answer.response
    media_type = response.headers.get("Content-Type", "").partition(";")[0]
    if media_type == "application/problem+json" and (details := _parse(ProblemDetails, answer)):
        return Problem(details, response.status_code)
    what = f"HTTP {response.status_code} of type {media_type!r}"
    if response.has_redirect_location:
        what = f"a redirect to {response.headers['Location']!r}"
    # These three are a proxy's way to say that the hub behind it is away.
    kind = Unreachable if response.status_code in (502, 503, 504) else NotAHub
    url = response.url.copy_with(userinfo=b"")
    return kind(f"{url} gave {what}, not a hub's reply: check the URL, and any proxy in front of the hub")
