"""Usage, warnings and the affected, through a real hub."""

from collections.abc import Callable

import pytest

from skillshub import Client, skill


def test_an_owner_sees_a_caller_and_the_caller_is_warned(
    client: Client, serve: Callable[..., str], caplog: pytest.LogCaptureFixture
) -> None:
    @skill(namespace="owners", name="count", version="1.0.0")
    def count(text: str) -> int:
        """Counts the letters in a text."""
        return len(text)

    name = client.publish(count, endpoint=serve(count)).id
    assert client.deprecate(name, dry_run=True).callers == []
    assert client.invoke(name, {"text": "abc"}).warnings == []
    assert [(row.version, row.calls) for row in client.usage(name).callers] == [("1.0.0", 1)]

    assert len(client.deprecate(name, reason="slow").callers) == 1
    assert client.call(name, {"text": "abc"}) == 3
    assert "is deprecated" in caplog.text
    client.yank(name, "1.0.0")
    warnings = client.invoke(name + "@1.0.0", {"text": "abc"}).warnings
    assert [warning.code for warning in warnings] == ["DEPRECATED", "YANKED"]
    client.retire(name)
    client.restore(name)
    assert client.get(name).state == "active"
