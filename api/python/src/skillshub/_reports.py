"""Sends direct calls to the hub, in batches. Only the event loop touches this."""

import asyncio
import uuid
from typing import Any

from ._call import Link
from ._client import AsyncClient
from ._errors import HubError
from ._outcome import Outcome, logger
from ._requests import is_passing

REPORT_EVERY = 5.0
REPORT_TIMEOUT = 30
BATCH_SIZE = 1000
# Bounds memory while the hub is away. Later calls go unreported.
MAX_PENDING = 10 * BATCH_SIZE


class Reporter:
    def __init__(self, link: Link, skill: str, version: str) -> None:
        self._link = link
        self._subject = {"skill": skill, "version": version}
        self._pending: list[dict[str, Any]] = []
        self._sender: asyncio.Task[None] | None = None

    def add(self, outcome: Outcome, seconds: float) -> None:
        if len(self._pending) < MAX_PENDING:
            ending = {key: value for key, value in outcome.envelope.items() if key in ("status", "code")}
            # Callers' ids may collide or be missing. One of our own makes a batch safe to send twice.
            own = {"request_id": uuid.uuid4().hex, "duration_ms": seconds * 1000}
            self._pending.append({**self._subject, **ending, **own})
        if self._sender is None or self._sender.done():
            self._sender = asyncio.create_task(self._keep_sending())

    async def aclose(self) -> None:
        if self._sender:
            self._sender.cancel()
            await asyncio.gather(self._sender, return_exceptions=True)
        await self._flush()

    async def _keep_sending(self) -> None:
        while self._pending:
            await asyncio.sleep(REPORT_EVERY)
            await self._flush()

    async def _flush(self) -> None:
        """Keep a batch that may go through later, and drop one that the hub refused."""
        while batch := self._pending[:BATCH_SIZE]:
            try:
                async with AsyncClient(self._link.url, self._link.token) as hub:
                    await asyncio.wait_for(hub.report_usage(batch), REPORT_TIMEOUT)
            except (HubError, ValueError, asyncio.TimeoutError) as cause:
                logger.warning("%d direct calls were not reported: %r", len(batch), str(cause) or cause)
                if isinstance(cause, asyncio.TimeoutError) or is_passing(cause):
                    return
            del self._pending[: len(batch)]
            if len(batch) < BATCH_SIZE:
                return
