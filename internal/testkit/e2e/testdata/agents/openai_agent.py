"""An agent of the OpenAI Agents SDK, with a scripted model. See agents_test.go for what it reads and prints."""

import asyncio
import json
import os

from agents import Agent, Runner, set_tracing_disabled
from agents.mcp import MCPServerStreamableHttp
from agents.testing import ScriptedModel, assistant_message, function_call


async def main() -> None:
    set_tracing_disabled(True)
    calls = json.loads(os.environ["CALLS"])
    steps = [[function_call(call["name"], call["arguments"], call_id=f"call{i}")] for i, call in enumerate(calls)]
    model = ScriptedModel([*steps, [assistant_message("Done.")]])

    headers = {"Authorization": f"Bearer {os.environ['TOKEN']}"}
    params = {"url": os.environ["TOOLSET_URL"], "headers": headers, "timeout": 60}
    async with MCPServerStreamableHttp(params, client_session_timeout_seconds=60) as server:
        await Runner.run(Agent(name="support", model=model, mcp_servers=[server]), "Help me.")

    seen = model.calls[-1]
    results = [item["output"] for item in seen.input if item.get("type") == "function_call_output"]
    print(json.dumps({"tools": [tool.name for tool in seen.tools], "results": results}))


asyncio.run(main())
