"""Sources, through a real hub."""

import base64
import json

import pytest

from skillshub import InvokeError, Problem

PNG = b"\x89PNG\r\n\x1a\n"
OK = {"200": {"description": "ok"}}
DOCUMENT = {
    "openapi": "3.0.3",
    "info": {"title": "Charts", "version": "1"},
    "paths": {
        "/chart": {"get": {"operationId": "getChart", "summary": "Draws a chart.", "responses": OK}},
        "/gone": {"get": {"operationId": "getGone", "summary": "Finds nothing.", "responses": OK}},
    },
}


async def charts(scope, _receive, send):
    status, kind, body = (200, b"image/png", PNG) if scope["path"] == "/chart" else (410, b"text/plain", b"")
    await send({"type": "http.response.start", "status": status, "headers": [(b"content-type", kind)]})
    await send({"type": "http.response.body", "body": body})


def test_import_call_and_delete(client, serve):
    settings = {"document": json.dumps(DOCUMENT), "base_url": serve(charts, lifespan="off")}
    assert len(client.put_source("art/charts", "openapi", dry_run=True, **settings).changes) == 2
    assert client.sources("art") == []

    client.put_source("art/charts", "openapi", **settings)
    assert [(source.name, source.skills) for source in client.sources("art")] == [("charts", 2)]
    assert client.source("art/charts").last_sync.counts == {"published": 2}
    assert {change.action for change in client.sync_source("art/charts").changes} == {"unchanged"}

    [block] = client.invoke("art/get_chart").content
    assert (block["type"], base64.b64decode(block["data"])) == ("image", PNG)
    with pytest.raises(InvokeError) as refused:
        client.invoke("art/get_gone")
    assert refused.value.reply.upstream_status == 410

    client.delete_source("art/charts")
    with pytest.raises(Problem, match="no source"):
        client.delete_source("art/charts")


def test_a_name_cannot_change_the_path(client):
    with pytest.raises(ValueError, match="does not name a source"):
        client.delete_source("art/../tokens")
    with pytest.raises(ValueError, match="not a namespace"):
        client.sources("..")
