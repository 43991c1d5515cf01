"""Hooks as decorated functions, for the files of a plugin."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar


class HookContext:
    """What a hook's function is given. To test one, make this from the event that a webhook would receive."""

    def __init__(self, event: Mapping[str, Any]) -> None:
        self.event: str | None = event.get("event")
        self.request_id: str | None = event.get("request_id")
        self.skill: dict[str, Any] = event.get("skill", {})
        self.caller: dict[str, Any] = event.get("caller", {})
        self.context: dict[str, Any] = event.get("context", {})
        self.params: Any = event.get("params", {})
        self.result: Any = event.get("result")
        self.error: dict[str, str] | None = event.get("error")
        self.skill_name: str | None = self.skill.get("name")
        self.user_id: Any = self.context.get("user_id", self.caller.get("id"))


Function = TypeVar("Function", bound=Callable[[HookContext], object])


class Agent:
    """The type of `agent`."""

    def hook(self, event: str, priority: int = 0) -> Callable[[Function], Function]:
        """Mark a top-level function as a hook on an event. The lowest priority runs first.

        The function denies a call by raising PermissionError. Any other exception lets the call go on.
        The hub reads both arguments from the source, so they must be literals. The function is unchanged.
        """
        return lambda function: function


agent = Agent()
