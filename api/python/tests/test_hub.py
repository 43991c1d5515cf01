"""Skills and clients together, through a real hub."""

import asyncio
import base64
import hmac
import threading
import time

import httpx
import pytest
from conftest import served, until

import skillshub
from skillshub import AsyncClient, Client, InvokeError, Problem, Refusal, StillRunning, skill


def halve_number(n: int) -> int | None:
    """Halves an even number, and gives nothing for zero."""
    if n % 2:
        raise Refusal("ODD" if n > 0 else "NEGATIVE", f"{n} is odd")
    return n // 2 or None


def halver(namespace, **options):
    errors = {"ODD": "It is odd.", "NEGATIVE": "It is odd, and below zero."}
    return skill(namespace=namespace, version="1.0.0", errors=errors, **options)(halve_number)


def test_publish_get_discover_and_call(hub, client, serve):
    examples = [{"params": {"n": 4}, "smoke": True}]
    app = halver("basic", harmless=True, examples=examples, self_check=lambda: {"db": "up"})
    url = serve(app)
    assert not client.publish(app, endpoint=url, dry_run=True).created
    published = client.publish(app, endpoint=url)
    assert published.created
    assert (published.smoke.level, published.smoke.self_check) == ("result", {"db": "up"})
    assert client.get(app.id).manifest == app.manifest
    found = until(lambda: client.discover("halve", namespace="basic", format="mcp").results)
    assert [(hit.id, hit.tool_name) for hit in found] == [(app.id, "basic__halve_number")]

    assert client.call(app.id + "@>=1.0.0 <2", {"n": 8.0}) == 4
    assert client.call(app.id, {"n": 0}) is None
    assert [client.invoke(app.id, {"n": 2}, request_id="r1").replayed for _ in "12"] == [False, True]
    with pytest.raises(InvokeError, match="ODD: 3 is odd") as refused:
        client.call(app.id, {"n": 3})
    assert (refused.value.http_status, refused.value.reply.served_by.tier) == (422, 1)
    with pytest.raises(InvokeError, match="INVALID_PARAM"):
        client.call(app.id, {"n": "3"})
    with pytest.raises(Problem, match="NOT_FOUND"):
        client.get("basic/missing")
    with pytest.raises(Problem, match="INVALID_MANIFEST") as invalid:
        client.publish(b"skill: {namespace: basic, name: X Y, version: 1.0.0, input_schema: {}}")
    assert invalid.value.errors[0].pointer == "/skill/name"
    with Client(hub.url) as anonymous, pytest.raises(Problem, match="UNAUTHORIZED"):
        anonymous.call(app.id, {"n": 2})


def test_a_signed_task_is_followed_to_its_end(hub, client, serve):
    hub.request("PUT", "/v1/namespaces/signed", json={"visibility": "public"})
    secret = hub.request("GET", "/v1/namespaces/signed/signing-secret")["secret"]
    go, heard = threading.Event(), []

    @skill(namespace="signed", version="1.0.0", task=True, signing_secret=secret)
    def invert_number(n: int) -> float:
        skillshub.progress(0.5)
        go.wait(30)
        return 1 / n

    def hear(done):
        heard.append(done)
        if done == 0.5:
            go.set()

    url = serve(invert_number)
    client.publish(invert_number, endpoint=url)
    started = client.invoke(invert_number.id, {"n": 4})
    with pytest.raises(StillRunning):
        client.wait(started, timeout=0)
    assert client.wait(started.task_id, on_progress=hear).result == 0.25
    assert heard[-1] == 0.5
    with pytest.raises(InvokeError, match="INTERNAL"):
        client.call(invert_number.id, {"n": 0})

    def status(age, body):
        sent = str(int(time.time()) - age)
        digest = hmac.digest(base64.b64decode(secret[6:]), f"id.{sent}.{{}}".encode(), "sha256")
        signature = "v1,other v1," + base64.b64encode(digest).decode()
        headers = {"webhook-id": "id", "webhook-timestamp": sent, "webhook-signature": signature}
        return httpx.post(url, content=body, headers=headers).status_code

    assert [status(0, "{}"), status(600, "{}"), status(-600, "{}"), status(0, "{ }")] == [400, 401, 401, 401]
    assert httpx.get(url + "?task=x").status_code == httpx.post(url).status_code == 401


def test_each_call_counts_once(hub, client):
    app = halver("counted", report_use=True, harmless=True, hub_url=hub.url, token=hub.token)
    with served(app) as url:
        client.publish(app, endpoint=url)
        client.call(app.id, {"n": 2})
        httpx.post(url, json={"params": {"n": 2}, "context": {"mode": "smoke"}})
        for n in (2, 2, 3):
            httpx.post(url, json={"request_id": "same", "params": {"n": n}})
    # The gateway's own count arrives with its call log.
    until(lambda: hub.request("GET", "/v1/calls", params={"skill": app.id})["items"])
    health = until(lambda: (now := client.get(app.id).health).calls >= 4 and now)
    assert (health.calls, health.refusals) == (4, 1)


def test_dependencies_are_called_as_the_caller(hub, client, serve, monkeypatch):
    monkeypatch.setenv("SKILLSHUB_URL", hub.url)
    leaf = halver("chain")
    options = {"namespace": "chain", "version": "1.0.0", "dependencies": [leaf.id + "@^1"]}

    # Neither has a token, so only the delegate's can work.
    @skill(errors={"ODD": "It is odd."}, **options)
    def halve_in_thread(n: int) -> int:
        return skillshub.invoke(leaf.id, {"n": n})

    @skill(errors={"ODD": "It is odd."}, **options)
    async def halve_in_loop(n: int) -> int:
        return await skillshub.ainvoke(leaf.id, {"n": n})

    for app in (leaf, halve_in_thread, halve_in_loop):
        client.publish(app, endpoint=serve(app))
    monkeypatch.setenv("SKILLSHUB_TOKEN", hub.token)

    async def check(app):
        async with AsyncClient() as caller:
            assert await caller.call(app.id, {"n": 6}, trace_id=app.id) == 3
            with pytest.raises(InvokeError, match="ODD: 3 is odd"):
                await caller.call(app.id, {"n": 3})
            with pytest.raises(InvokeError, match=r"DEPENDENCY_FAILED.*NEGATIVE"):
                await caller.call(app.id, {"n": -3})

    asyncio.run(check(halve_in_thread))
    asyncio.run(check(halve_in_loop))
    traced = {"trace_id": halve_in_loop.id, "skill": leaf.id}
    until(lambda: hub.request("GET", "/v1/calls", params=traced)["items"])


def test_an_agents_events_are_changed_and_judged(hub, client):
    hide = {"type": "redact", "patterns": [r"sk-\w+"]}
    hub.request("PUT", "/v1/hooks/keys", json={"event": "on_message", "action": hide})
    deny = {"event": "on_message", "when": "has(context.banned)", "action": {"type": "deny", "message": "no"}}
    hub.request("PUT", "/v1/hooks/banned", json=deny)

    allowed = client.event("on_message", {"text": "use sk-123"}, context={"user_id": "u"})
    assert allowed
    assert (allowed.params, allowed.context) == ({"text": "use [redacted]"}, {"user_id": "u"})
    assert client.event("before_model_call").params == {}

    async def banned():
        async with AsyncClient(hub.url, hub.token) as other:
            return await other.event("on_message", context={"banned": True})

    denied = asyncio.run(banned())
    assert not denied
    assert (denied.code, denied.hook, denied.message) == ("DENIED", "banned", "no")
    with pytest.raises(Problem, match="on_message"):
        client.event("before_skill_call")
