"""Which search found each skill, so that a call can say so in found_by."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

from ._models import Hit

# A call that comes more seconds than this after a search was probably made for another reason.
HIT_LIFETIME = 600
MAX_HITS = 4096


@dataclass
class Found:
    query: str
    expires: float
    taken: bool = False


class RecentHits:
    """The latest search that found each skill, by "namespace/name" and by tool name."""

    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled
        self._lock = threading.Lock()
        self._by_name: dict[str, Found] = {}

    def remember(self, query: str, hits: Sequence[Hit]) -> None:
        if not (self._enabled and query.strip()):
            return
        with self._lock:
            if len(self._by_name) > MAX_HITS:
                self._by_name.clear()
            for hit in hits:
                found = Found(query, time.monotonic() + HIT_LIFETIME)
                self._by_name |= {_key(name): found for name in (hit.id, hit.tool_name, *hit.copies) if name}

    def take(self, skill: str) -> Found | None:
        """A search serves one call. If that call fails, clear `taken`."""
        with self._lock:
            found = self._by_name.get(_key(skill))
            if found is None or found.taken or found.expires < time.monotonic():
                return None
            found.taken = True
            return found


def _key(skill: str) -> str:
    return skill.partition("@")[0].strip().lower().replace("-", "_")
