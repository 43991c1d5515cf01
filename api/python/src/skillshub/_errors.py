"""What a skill raises to say no, and what a client raises when it gets no result."""

from ._models import Fault, ProblemDetails, Reply


class Refusal(Exception):
    """A skill's ordinary way to say no. The caller sees the code and the message.

    The code should be INVALID_PARAM or one of the skill's `errors`: any other is sent as a
    failure, which counts against the skill's health.
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class Deferred(Exception):
    """Raised by a function that has handed its work on, with `current_call().callback_url`.

    The call becomes a task, which ends when any process passes its outcome to `Client.callback`.
    Only a call through the hub, to a skill without `task`, can be deferred.
    """


class HubError(Exception):
    """The base of all that a client raises about a hub."""


class Unreachable(HubError):
    """No whole answer came. The request may still have had its effect."""


class NotAHub(HubError):
    """Something answered, but not as a hub does."""


class StillRunning(HubError, TimeoutError):
    """The wait for a task ran out. The task goes on, and can be waited for again."""


class Problem(HubError):
    """The hub said no. Programs branch on `code`."""

    def __init__(self, details: ProblemDetails, http_status: int) -> None:
        super().__init__(details, http_status)
        self.http_status = http_status
        self.code: str = details.code
        self.message: str = details.detail
        self.errors: list[Fault] = details.errors
        self.reason: str | None = details.reason
        self.successor: str | None = details.successor

    def __str__(self) -> str:
        faults = (f"\n  {f.pointer}: {f.message}" for f in self.errors if f.message != self.message)
        return f"{self.code}: {self.message}{''.join(faults)}"


class InvokeError(Problem):
    """A call or a task ended without a result. The code is the hub's, or the skill's own."""

    def __init__(self, reply: Reply, http_status: int) -> None:
        details = ProblemDetails(
            code=reply.code, detail=reply.message, errors=reply.errors, successor=reply.successor
        )
        super().__init__(details, http_status)
        self.args = (reply, http_status)  # as the constructor takes them, for pickle
        self.reply = reply
