"""The official Python client. See agents_test.go for what it reads and prints."""

import asyncio
import json
import os

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


async def main() -> None:
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {os.environ['TOKEN']}"}, timeout=60)
    async with http, Client(streamable_http_client(os.environ["TOOLSET_URL"], http_client=http)) as client:
        # This client leaves the pages to its caller.
        page = await client.list_tools()
        tools = list(page.tools)
        while page.next_cursor:
            page = await client.list_tools(cursor=page.next_cursor)
            tools += page.tools
        results = []
        for call in json.loads(os.environ["CALLS"]):
            result = await client.call_tool(call["name"], call["arguments"])
            results.append([block.model_dump() for block in result.content])
    print(json.dumps({"tools": [tool.name for tool in tools], "results": results}))


asyncio.run(main())
