"""The decorator, and the ASGI app that it makes."""

import asyncio
import contextvars
import functools
import inspect
import os
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, ParamSpec, TypeVar
from urllib.parse import parse_qsl

from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python
from typing_extensions import Unpack

from ._asgi import Message, Receive, Send, live, read_body, respond
from ._call import Call, Link, serving
from ._errors import Deferred
from ._hints import Hints
from ._options import Options, TaskLimits, check_options, manifest_of
from ._outcome import DEFERRED, TIMEOUT, Outcome, error, explain, success
from ._reports import Reporter
from ._signature import Verifier
from ._tasks import TASK_PARAMETER, Tasks

DEFAULT_TIMEOUT_MS = 3000
# As many calls as a replica of the hub makes to one skill at once.
THREADS = 128

P = ParamSpec("P")
R = TypeVar("R")
Work = Callable[[], Awaitable[Any]]


class _Body(BaseModel):
    request_id: str | None = None
    params: Any = None
    context: dict[str, Any] | None = None


class Skill(Generic[P, R]):
    """An ASGI app that serves one function, at any path. `function` is the function as it was."""

    def __init__(self, function: Callable[P, R], options: Options) -> None:
        self.function = function
        self._options = options = check_options(options)
        self._hints = Hints(function)
        self.manifest = manifest_of(function, self._hints, options)
        self.id = f"{options['namespace']}/{self.manifest['skill']['name']}"
        self._link = link = Link(
            options.get("hub_url", os.environ.get("SKILLSHUB_URL", "")),
            options.get("token", os.environ.get("SKILLSHUB_TOKEN", "")),
            {entry.partition("@")[0]: entry for entry in options.get("dependencies", [])},
        )
        if options.get("report_use") and not (link.url and link.token):
            raise ValueError("report_use needs a hub and a token: set SKILLSHUB_URL and SKILLSHUB_TOKEN")
        self._reporter = Reporter(link, self.id, options["version"]) if options.get("report_use") else None
        self._verifier = Verifier(options["signing_secret"]) if "signing_secret" in options else None
        limits = options.get("task", False)
        self._tasks = Tasks(TaskLimits() if limits is True else limits) if limits else None
        # The loop's own pool has only a few threads, which some slow calls would fill.
        threads = THREADS + (self._tasks.limits.running if self._tasks else 0)
        self._threads = ThreadPoolExecutor(threads, self.id)

    @property
    def path(self) -> str:
        """Where the hub calls a skill whose endpoint has no path of its own."""
        return f"/v1/skills/{self.id}/invoke"

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await live(receive, send, self.aclose)
        elif scope["type"] == "http":
            await respond(send, await self._answer(scope, await read_body(receive)))

    async def aclose(self) -> None:
        """Cancel running tasks and send the last reports. A server's shutdown does this."""
        if self._tasks:
            await self._tasks.aclose()
        if self._reporter:
            await self._reporter.aclose()

    async def _answer(self, scope: Message, body: bytes | None) -> Outcome:
        headers = {
            name.decode("latin-1").lower(): value.decode("latin-1") for name, value in scope["headers"]
        }
        query = parse_qsl(scope["query_string"].decode("latin-1"), keep_blank_values=True)
        if body is None:
            return error(400, "INVALID_PARAM", "the request cannot be read: send up to 4 MiB of JSON")
        if self._verifier and not self._verifier.accepts(headers, body):
            advice = "call through it, or check the signing secret and the clock"
            return error(401, "UNAUTHORIZED", f"the request has no fresh signature from the hub: {advice}")
        if scope["method"] == "GET" and self._tasks and (task_id := dict(query).get(TASK_PARAMETER)):
            return self._tasks.poll(task_id)
        if scope["method"] != "POST":
            return error(405, "METHOD_NOT_ALLOWED", 'this is a skill: POST {"params": {...}} to it')
        try:
            request = _Body.model_validate_json(body or b"{}")
        except ValidationError as misfit:
            why = misfit.errors()[0]["msg"]
            return error(400, "INVALID_PARAM", f'the body is not a call ({why}): send {{"params": {{...}}}}')
        call = Call(request.request_id or "", request.context or {}, _headers=headers, _link=self._link)
        return await self._serve(call, {} if request.params is None else request.params, query)

    async def _serve(self, call: Call, params: Any, query: list[tuple[str, str]]) -> Outcome:
        began = time.monotonic()

        def finish(outcome: Outcome) -> Outcome:
            if self._reporter and call.direct and outcome.envelope["status"] != "in_progress":
                self._reporter.add(outcome, time.monotonic() - began)
            return outcome.with_ids(request_id=call.request_id, trace_id=call.trace_id)

        work = self._choose(call, params)
        if isinstance(work, Outcome):
            return finish(work)

        async def run(seconds: float) -> Outcome:
            try:
                return finish(await asyncio.wait_for(self._perform(call, work), seconds))
            except asyncio.TimeoutError:
                return finish(TIMEOUT)
            finally:
                call.ended.set()

        # A test call needs its result at once.
        if self._tasks and not call.mode:
            return finish(self._tasks.start(call, query, functools.partial(run, self._tasks.limits.timeout)))
        return await run(self._options.get("timeout_ms", DEFAULT_TIMEOUT_MS) / 1000)

    def _choose(self, call: Call, params: Any) -> Work | Outcome:
        """Return the work that a call may do, or else the answer to give."""
        if call.mode == "self_check":
            if check := self._options.get("self_check"):
                return functools.partial(self._run, check, {}, to_jsonable_python)
            return error(422, "NOT_RUN", "this skill has no self-check")
        try:
            arguments = self._hints.arguments(params)
        except Exception as cause:  # a validator is the author's code too
            return self._explain(call, cause)
        if call.mode == "smoke" and not self._options.get("harmless"):
            why = "this skill does not run on a smoke call: harmless=True allows that"
            return error(422, "NOT_RUN", f"the params are valid, but {why}")
        return functools.partial(self._run, self.function, arguments, self._hints.result)

    async def _run(
        self, function: Callable[..., Any], arguments: dict[str, Any], convert: Callable[[Any], Any]
    ) -> Any:
        bound = functools.partial(function, **arguments)
        if inspect.iscoroutinefunction(function):
            return convert(await bound())
        loop = asyncio.get_running_loop()
        returned = await loop.run_in_executor(self._threads, contextvars.copy_context().run, bound)
        # A plain wrapper around an async function returns its coroutine.
        return convert(await returned if inspect.isawaitable(returned) else returned)

    async def _perform(self, call: Call, work: Work) -> Outcome:
        token = serving.set(call)
        try:
            return success(await work())
        except (Exception, SystemExit) as cause:
            return self._explain(call, cause)
        finally:
            serving.reset(token)

    def _explain(self, call: Call, cause: BaseException) -> Outcome:
        if isinstance(cause, Deferred) and call.callback_url and not self._tasks:
            return DEFERRED
        return explain(cause, self._options.get("errors", {}), self.id, call.request_id)


def skill(**options: Unpack[Options]) -> Callable[[Callable[P, R]], Skill[P, R]]:
    """Turn a function, sync or async, into a Skill.

    Its name, docstring and type hints give the manifest its name, description and schemas.
    """
    return lambda function: Skill(function, options)
