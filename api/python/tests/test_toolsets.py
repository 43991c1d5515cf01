"""Toolsets, tool names and confined tokens, through a real hub."""

import asyncio
import json

import pytest

from skillshub import AsyncClient, Client, Problem, skill

# Gemini's names may not start with a digit, and a name that is too long gets a hash.
NAMESPACE = "3d.shop"
LONG = "count_" + "many_" * 10 + "letters"
FORMATS = {
    "openai": "parameters",
    "openai-responses": "parameters",
    "anthropic": "input_schema",
    "gemini": "parametersJsonSchema",
    "mcp": "inputSchema",
}


@pytest.fixture
def publish(client, serve):
    def publish(namespace, name):
        def count(text: str) -> int:
            """Counts the letters in a text."""
            return len(text)

        app = skill(namespace=namespace, name=name, version="1.0.0")(count)
        return client.publish(app, endpoint=serve(app)).id

    return publish


def test_every_name_in_every_format_can_be_called(client, publish):
    members = {publish(NAMESPACE, "count"), publish(NAMESPACE, LONG)}
    client.put_toolset("shop/all", "3d.*")
    for format, schema in FORMATS.items():
        tools = [tool.get("function", tool) for tool in client.tools("shop/all", format)]
        assert {client.get(tool["name"]).id for tool in tools} == members
        for tool in tools:
            assert tool[schema]["required"] == ["text"]
            assert client.call(tool["name"] + "@^1", {"text": "four"}) == 4
    with pytest.raises(Problem, match="format"):
        client.tools("shop/all", "llama")


def test_a_confined_token_reaches_only_its_set(hub, client, publish):
    inside, outside = publish("desk", "inside"), publish("desk", "outside")
    saved = client.put_toolset("desk/agent", [inside + "@^1"], description="For the desk.", search=True)
    assert (saved.id, saved.description, saved.search) == ("desk/agent", "For the desk.", True)
    assert saved.url == hub.url + "/mcp/desk/agent"
    assert [member.tool_name for member in saved.members] == ["desk__inside"]
    assert saved.tokens > 0
    assert client.toolset(saved.id) == saved
    assert [hit.id for hit in client.discover("count letters", toolset=saved.id).results] == [inside]
    client.put_toolset("desk/other", [outside])

    made = client.create_token("agent", ["invoke"], toolset=saved.id, expires_in="1h")
    assert made.toolset == saved.id
    assert made.expires_at
    assert made.token not in repr(made)
    with Client(hub.url, made.token) as agent:
        assert [found.id for found in agent.toolsets()] == [saved.id]
        assert agent.call("desk__inside", {"text": "ab"}) == 2
        for name in (outside, "desk__outside"):
            with pytest.raises(Problem) as refused:
                agent.call(name, {"text": "ab"})
            assert refused.value.http_status == 404

        client.delete_toolset(saved.id)
        assert agent.discover("count letters").results == []
        client.revoke_token(made.id)
        with pytest.raises(Problem) as refused:
            agent.toolsets()
        assert refused.value.http_status == 401


def test_lists_are_read_to_their_end(hub, client, publish):
    member = publish("paged", "count")
    names = [f"set_{number:02}" for number in range(51)]
    for name in names:
        client.put_toolset("paged/" + name, [member])
    assert hub.request("GET", "/v1/namespaces/paged/toolsets")["next_cursor"]

    async def read():
        async with AsyncClient(hub.url, hub.token) as other:
            return await other.toolsets("paged"), await other.tools("paged/set_00")

    sets, tools = asyncio.run(read())
    assert [found.name for found in sets] == names
    assert "paged__count" in json.dumps(tools)


def test_bad_input_is_refused_with_its_cause(client):
    with pytest.raises(Problem) as refused:
        client.put_toolset("desk/broken", ["desk/missing"])
    assert [(fault.pointer, fault.code) for fault in refused.value.errors] == [
        ("/skills/0", "unknown_member")
    ]
    with pytest.raises(Problem, match="no toolset"):
        client.create_token("agent", ["invoke"], toolset="desk/broken")
    with pytest.raises(ValueError, match="toolset is empty"):
        client.create_token("agent", ["invoke"], toolset="")
    with pytest.raises(ValueError, match="does not name a toolset"):
        client.delete_toolset("desk/../tokens")
    with pytest.raises(ValueError, match="not a token's id"):
        client.revoke_token("..")
    for name in ("a__b/../../tokens", "a__b?version=1", "..__..", "plain"):
        with pytest.raises(ValueError, match="does not name a skill"):
            client.call(name)
