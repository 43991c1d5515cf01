"""A skill's answers, and which exception becomes which."""

import json
import logging
from collections.abc import Container
from dataclasses import dataclass
from typing import Any

from ._errors import InvokeError, Refusal

MAX_BYTES = 4 << 20
# Leaves room for the ids in the envelope.
MAX_RESULT_BYTES = MAX_BYTES - 4096

logger = logging.getLogger("skillshub")


@dataclass(frozen=True)
class Outcome:
    http_status: int
    envelope: dict[str, Any]

    def with_ids(self, **ids: str) -> "Outcome":
        return Outcome(self.http_status, {key: id for key, id in ids.items() if id} | self.envelope)


def encode(value: Any) -> bytes:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    # Half a surrogate pair, as in an undecodable file name, comes out as a JSON escape.
    return text.encode(errors="backslashreplace")


def success(result: Any) -> Outcome:
    if (size := len(encode(result))) > MAX_RESULT_BYTES:
        raise ValueError(f"the result is {size} bytes, and the hub takes a reply of 4 MiB: return less")
    return Outcome(200, {"status": "ok", "result": result})


def error(http_status: int, code: str, message: str) -> Outcome:
    return Outcome(http_status, {"status": "error", "code": code, "message": message})


INTERNAL = error(500, "INTERNAL", "the skill failed: its log has the cause")
DEFERRED = Outcome(202, {"status": "in_progress"})
TIMEOUT = Outcome(504, {"status": "timeout", "code": "SKILL_TIMEOUT", "message": "the skill ran out of time"})


def explain(cause: BaseException, declared: Container[str], skill: str, request_id: str) -> Outcome:
    if isinstance(cause, Refusal):
        status = 400 if cause.code == "INVALID_PARAM" else 422 if cause.code in declared else 500
        return error(status, cause.code, str(cause.message))
    if isinstance(cause, InvokeError) and cause.code in declared:
        return error(422, cause.code, cause.message)
    logger.error("%s failed on request %.200r", skill, request_id, exc_info=cause)
    if isinstance(cause, InvokeError):
        return error(502, "DEPENDENCY_FAILED", f"a skill that this one needs answered {cause.code}")
    return INTERNAL
