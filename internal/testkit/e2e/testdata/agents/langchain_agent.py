"""A LangChain agent, with its MCP adapter and a scripted model. See agents_test.go for what it reads and prints."""

import asyncio
import json
import os
from collections.abc import Sequence
from typing import Any, Self

from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_mcp_adapters.client import MultiServerMCPClient

offered: list[str] = []


class ScriptedModel(GenericFakeChatModel):
    def bind_tools(self, tools: Sequence[BaseTool], **_: Any) -> Self:
        # A real model's class converts each schema like this.
        offered[:] = [convert_to_openai_tool(tool)["function"]["name"] for tool in tools]
        return self


async def main() -> None:
    steps = [
        AIMessage("", tool_calls=[{"id": f"call{i}", "name": call["name"], "args": call["arguments"]}])
        for i, call in enumerate(json.loads(os.environ["CALLS"]))
    ]
    model = ScriptedModel(messages=iter([*steps, AIMessage("Done.")]))

    headers = {"Authorization": f"Bearer {os.environ['TOKEN']}"}
    client = MultiServerMCPClient({"hub": {"transport": "http", "url": os.environ["TOOLSET_URL"], "headers": headers}})
    state = await create_agent(model, await client.get_tools()).ainvoke({"messages": "Help me."})

    results = [message.content for message in state["messages"] if isinstance(message, ToolMessage)]
    print(json.dumps({"tools": offered, "results": results}))


asyncio.run(main())
