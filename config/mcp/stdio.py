"""Serves one client on standard input and output, until it hangs up."""

from typing import Any

import anyio
from django.db import connection
from mcp.server.stdio import stdio_server

from config.mcp.server import build_server
from config.mcp.tools import Tool, call_tool
from memory.api.authentication import authenticate
from memory.enums import Channel


def serve(token: str) -> None:
    def call(tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
        # A client stays for days. The token is looked up each time, so that revoking it holds at once.
        try:
            return call_tool(authenticate(f"Bearer {token}", Channel.MCP), tool, arguments)
        finally:
            connection.close()

    async def run() -> None:
        server = build_server(call)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)
