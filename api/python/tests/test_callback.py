import pytest

from skillshub import Client, Deferred, InvokeError, Problem, current_call, skill


def test_a_deferred_call_is_ended_by_a_callback(hub, client, serve):
    queue = []

    @skill(namespace="deferring", version="1.0.0")
    def print_report(pages: int) -> str:
        """Prints a long report."""
        queue.append(current_call().callback_url)
        raise Deferred

    client.publish(print_report, endpoint=serve(print_report))
    started = client.invoke(print_report.id, {"pages": 9})
    with Client(hub.url, "") as worker:
        worker.callback(queue[0], {"status": "in_progress", "progress": 0.5})
        assert client.task(started.task_id).progress == 0.5
        worker.callback(queue[0], {"status": "ok", "result": "printed"})
        assert client.wait(started).result == "printed"
        with pytest.raises(Problem, match="has ended"):
            worker.callback(queue[0], {"status": "ok", "result": "again"})
        with pytest.raises(ValueError, match="not a callback URL"):
            worker.callback(hub.url + "/v1/tokens", {"status": "ok"})


def test_a_call_can_ask_for_a_prompt(client, serve):
    @skill(namespace="prompting", version="1.0.0")
    def share_cake(guests: int) -> float:
        """Divides one cake among the guests."""
        return 1 / guests

    client.publish(share_cake, endpoint=serve(share_cake))
    with pytest.raises(InvokeError) as failure:
        client.call(share_cake.id, {"guests": 0}, fallback="prompt")
    assert "Divides one cake" in failure.value.reply.prompt
