"""What a sound hub does not do on demand, played by a scripted server."""

import json
import socket

import httpx
import pytest
from conftest import until

from skillshub import Client, InvokeError, NotAHub, Unreachable, _reports, skill

OK = (200, {}, {"status": "ok", "result": 1, "cost": 7})
BUSY = (429, {"retry-after": "0"}, {"status": "error", "code": "SKILL_BUSY"})
AWAY = (503, {"content-type": "application/problem+json"}, {"code": "UNAVAILABLE", "detail": "later"})


@pytest.fixture
def script(serve):
    def start(*answers):
        received = []

        async def app(scope, receive, send):
            body = b""
            while (message := await receive()).get("more_body"):
                body += message["body"]
            received.append(body + message["body"])
            status, headers, reply = answers[len(received) - 1]
            pairs = [(name.encode(), value.encode()) for name, value in headers.items()]
            await send({"type": "http.response.start", "status": status, "headers": pairs})
            await send({"type": "http.response.body", "body": json.dumps(reply).encode()})

        return serve(app, lifespan="off"), received

    return start


def test_rekey_names_the_secrets_that_no_key_decrypts(script):
    lost = [{"namespace": "a"}, {"namespace": "b", "origin": "https://api.example.com"}]
    url, _ = script((200, {}, {"reencrypted": 1, "unchanged": 0, "unreadable": lost}))
    with Client(url) as client:
        unreadable = client.rekey().unreadable
    assert [(it.namespace, it.origin) for it in unreadable] == [("a", ""), ("b", "https://api.example.com")]


def test_a_call_is_repeated_only_with_an_id_and_new_fields_are_kept(script):
    url, received = script(BUSY, BUSY, OK)
    with Client(url) as client:
        with pytest.raises(InvokeError, match="SKILL_BUSY"):
            client.invoke("a/b")
        assert len(received) == 1
        assert client.invoke("a/b", request_id="r1").cost == 7


def test_a_wait_rides_out_an_outage(script):
    url, _ = script(AWAY, (502, {}, "Bad Gateway"), OK)
    with Client(url) as client:
        assert client.wait("t1").result == 1


@pytest.mark.parametrize(
    "answer", [(200, {}, {"status": "ok"}), (307, {"location": "/v2"}, ""), (404, {}, "")]
)
def test_another_service_is_not_a_hub(script, answer):
    url, received = script(answer)
    with Client(url) as client, pytest.raises(NotAHub, match="check the URL"):
        client.invoke("a/b")
    assert len(received) == 1


def test_no_answer_is_unreachable():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://me:hunter2@127.0.0.1:{silent.getsockname()[1]}"
        with Client(url, http=httpx.Client(timeout=0.05)) as client, pytest.raises(Unreachable) as failure:
            client.discover("anything")
    assert "hunter2" not in str(failure.value)


def test_bad_input_is_named_before_anything_is_sent(script):
    url, received = script()
    with pytest.raises(ValueError, match="not a hub's URL"):
        Client(url.removeprefix("http://"))
    with pytest.raises(ValueError, match="line break"):
        Client(url, "a\nb")
    with Client(url) as client:
        for name in ("a", "a/b/c", "../tokens", "a/b?x"):
            with pytest.raises(ValueError, match="namespace/name"):
                client.invoke(name)
        with pytest.raises(TypeError, match="bytes"):
            client.publish("greet.yaml")
        with pytest.raises(TypeError, match="version"):
            client.invoke("a/b", version="^1")
    assert received == []


def test_a_report_is_sent_again_after_an_outage(script, serve, monkeypatch):
    monkeypatch.setattr(_reports, "REPORT_EVERY", 0.01)
    url, received = script(AWAY, (202, {}, {"accepted": 1, "duplicates": 0}))

    @skill(namespace="tests", version="1.0.0", report_use=True, hub_url=url, token="token")
    def do_nothing() -> None:
        pass

    httpx.post(serve(do_nothing))
    until(lambda: len(received) == 2)
    assert received[0] == received[1]
    assert [call["status"] for call in json.loads(received[0])["calls"]] == ["ok"]


HIT = {"namespace": "a", "name": "get-rate", "version": "1.0.0", "kind": "endpoint", "state": "active"}
HIT |= {"health": {"calls": 0, "refusals": 0, "score": 1}, "score": 1, "tool_name": "a__get_rate"}
FOUND = (200, {}, {"mode": "lexical", "results": [HIT]})


def found_by(received: list[bytes]) -> list[str | None]:
    bodies = [json.loads(body) for body in received[1:]]
    return [body.get("calls", [body])[0].get("found_by") for body in bodies]


def test_a_search_goes_with_calls_of_its_hit_until_one_succeeds(script) -> None:
    url, received = script(FOUND, OK, OK, BUSY, OK, OK)
    with Client(url) as client:
        client.discover("yen")
        client.call("a/other")
        client.call("a/get_rate", found_by="")
        with pytest.raises(InvokeError):
            client.call("a/get_rate@^1")
        client.call("a__get_rate")
        client.call("a/get_rate")
    assert found_by(received) == [None, None, "yen", "yen", None]


@pytest.mark.parametrize(("send", "want"), [(True, "yen"), (False, None)])
def test_a_report_carries_the_search_unless_that_is_off(script, send: bool, want: str | None) -> None:
    url, received = script(FOUND, (202, {}, {"accepted": 1, "duplicates": 0}))
    with Client(url, send_found_by=send) as client:
        client.discover("yen")
        client.report_usage([{"skill": "a/get_rate", "status": "ok"}])
    assert found_by(received) == [want]


def test_a_hub_that_does_not_know_found_by_is_called_without_it(script) -> None:
    unknown = {"pointer": "/found_by", "code": "unknown_field", "message": "not known"}
    url, received = script(
        FOUND, (422, {}, {"status": "error", "code": "INVALID_REQUEST", "errors": [unknown]}), OK
    )
    with Client(url) as client:
        client.discover("yen")
        assert client.call("a/get_rate") == 1
    assert found_by(received) == ["yen", None]
