"""The calls that run in the background, and their results. Only the event loop touches these."""

import asyncio
import secrets
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from urllib.parse import urlencode

from ._call import Call
from ._options import TaskLimits
from ._outcome import INTERNAL, Outcome, error

# It turns the endpoint into a progress_url, so one route serves both.
TASK_PARAMETER = "task"


class Tasks:
    def __init__(self, limits: TaskLimits) -> None:
        self.limits = limits
        self._running: dict[str, tuple[asyncio.Future[Outcome], Call, str]] = {}
        self._finished: OrderedDict[str, tuple[float, Outcome]] = OrderedDict()

    def start(
        self, call: Call, query: list[tuple[str, str]], run: Callable[[], Awaitable[Outcome]]
    ) -> Outcome:
        if len(self._running) >= self.limits.running:
            return error(429, "SKILL_BUSY", "the skill can take no more tasks now: try again later")
        # Whoever knows the id can read the result.
        task_id = secrets.token_urlsafe(16)
        # The endpoint's own query stays, since a router may need it.
        kept = [pair for pair in query if pair[0] != TASK_PARAMETER]
        worker = asyncio.ensure_future(run())
        worker.add_done_callback(lambda _: self._finish(task_id))
        self._running[task_id] = (worker, call, "?" + urlencode([*kept, (TASK_PARAMETER, task_id)]))
        return Outcome(202, self.poll(task_id).envelope)

    def poll(self, task_id: str) -> Outcome:
        """A failed task gets 200 too: an error status would say that the poll failed."""
        self._prune()
        if task_id in self._finished:
            return Outcome(200, self._finished[task_id][1].envelope)
        if task_id in self._running:
            _, call, url = self._running[task_id]
            state = {"status": "in_progress", "task_id": task_id, "progress_url": url}
            return Outcome(200, {**state, "progress": call.progress})
        return error(404, "NOT_FOUND", "there is no such task: it has expired, or the skill has restarted")

    async def aclose(self) -> None:
        workers = [worker for worker, _, _ in self._running.values()]
        for worker in workers:
            worker.cancel()
        await asyncio.gather(*workers, return_exceptions=True)

    def _finish(self, task_id: str) -> None:
        worker, _, _ = self._running.pop(task_id)
        outcome = INTERNAL if worker.cancelled() else worker.result()
        self._finished[task_id] = (
            time.monotonic() + self.limits.retention,
            outcome.with_ids(task_id=task_id),
        )
        self._prune()

    def _prune(self) -> None:
        while self._finished:
            expires, _ = next(iter(self._finished.values()))
            if len(self._finished) <= self.limits.kept and time.monotonic() < expires:
                return
            self._finished.popitem(last=False)
