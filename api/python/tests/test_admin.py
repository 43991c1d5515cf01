"""Quotas, revoking tokens and housekeeping, through a real hub."""

import asyncio
import json
from collections.abc import Callable

import pytest
from conftest import Hub, started_hub, until

from skillshub import AsyncClient, Client, Problem, VectorPrune, skill


def shout(text: str) -> str:
    """Puts a text in capitals."""
    return text.upper()


def publish(client, serve, namespace, version="1.0.0"):
    app = skill(namespace=namespace, version=version)(shout)
    client.publish(app, endpoint=serve(app))


async def embeddings(_scope, receive, send):
    body, more = b"", True
    while more:
        message = await receive()
        body, more = body + message["body"], message.get("more_body")
    data = [{"index": index, "embedding": [0.6, 0.8]} for index, _ in enumerate(json.loads(body)["input"])]
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": json.dumps({"data": data}).encode()})


def test_a_quota_stops_a_publish(client: Client, serve: Callable[..., str]) -> None:
    publish(client, serve, "quota")
    before = client.storage("quota")
    assert 0 < before.used_bytes < before.quota_bytes

    assert client.set_storage_quota("quota", before.used_bytes).quota_bytes == before.used_bytes
    with pytest.raises(Problem) as refused:
        publish(client, serve, "quota", "1.0.1")
    assert [fault.code for fault in refused.value.errors] == ["storage_quota"]

    with pytest.raises(Problem) as refused:
        client.set_storage_quota("quota", 0)
    assert [fault.pointer for fault in refused.value.errors] == ["/quota_bytes"]
    with pytest.raises(ValueError, match="not a namespace"):
        client.storage("../tokens")


def test_only_a_cascade_revokes_the_tokens_that_a_token_made(hub: Hub, client: Client) -> None:
    parent = client.create_token("parent", ["admin", "invoke"], namespaces=["*"])
    with Client(hub.url, parent.token) as maker:
        made = maker.create_token("child", ["invoke"])
    with Client(hub.url, made.token) as child:
        client.revoke_token(parent.id)
        assert child.tasks() == []
        client.revoke_token(parent.id, cascade=True)
        with pytest.raises(Problem) as refused:
            child.tasks()
    assert refused.value.http_status == 401


def test_rekey_counts_a_new_secret(hub: Hub, client: Client, serve: Callable[..., str]) -> None:
    publish(client, serve, "vault")
    before = client.rekey()
    credential = {"origin": "https://api.example.com", "value": "Bearer test"}
    hub.request("PUT", "/v1/namespaces/vault/credentials", json=credential)
    after = client.rekey()
    assert (after.reencrypted, after.unchanged, after.unreadable) == (0, before.unchanged + 1, [])


def test_pruning_keeps_the_model_in_use(serve: Callable[..., str]) -> None:
    flags = ["--embedding-url", serve(embeddings, lifespan="off"), "--embedding-model", "tiny"]
    with started_hub(*flags) as hub, Client(hub.url, hub.token) as client:
        assert client.prune_vectors(dry_run=True).dry_run
        publish(client, serve, "vectors")
        [model] = until(lambda: client.prune_vectors(dry_run=True).models)
        assert "tiny" in model.model
        assert model.in_use
        assert 0 < model.vectors < model.bytes

        async def prune() -> VectorPrune:
            async with AsyncClient(hub.url, hub.token) as other:
                return await other.prune_vectors()

        assert not asyncio.run(prune()).dry_run
        assert [kept.model for kept in client.prune_vectors(dry_run=True).models] == [model.model]
