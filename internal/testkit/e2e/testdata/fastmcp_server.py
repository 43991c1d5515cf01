"""A FastMCP server on a free loopback port. It prints its URL."""

import socket

import uvicorn
from fastmcp import FastMCP
from fastmcp.exceptions import ToolError
from pydantic import BaseModel

server = FastMCP("shop")


class Item(BaseModel):
    name: str
    cents: int


@server.tool
def total(items: list[Item]) -> int:
    """Adds up the prices in a basket."""
    return sum(item.cents for item in items)


@server.tool
def refund(order: str) -> str:
    """Refunds an order."""
    raise ToolError(f"there is no order {order}")


listener = socket.create_server(("127.0.0.1", 0))
print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
uvicorn.Server(uvicorn.Config(server.http_app(), log_level="warning")).run([listener])
