"""The tools as the SDK wants them, for either transport."""

import json
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from typing import Any

from asgiref.sync import sync_to_async
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

from config.mcp.schemas import input_schema, output_schema
from config.mcp.tools import GUIDANCE, TOOLS, Tool
from memory.api import problems
from memory.api.rendering import QuickJSON

Call = Callable[[Tool, dict[str, Any]], dict[str, Any]]

_VERSION = version("onrecord")


def build_server(call: Call) -> Server[Any]:
    async def list_tools(context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(tool) for tool in TOOLS.values()])

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in TOOLS:
            message = f"There is no such tool. There are: {', '.join(TOOLS)}. Only people decide on facts."
            raise MCPError(types.INVALID_PARAMS, message)
        return await sync_to_async(_result)(call, TOOLS[params.name], params.arguments or {})

    return Server(
        "onrecord",
        title="OnRecord",
        version=_VERSION,
        instructions=GUIDANCE["instructions"],
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        # No argument is mirrored in a header. Without this the SDK lists every tool to find that out.
        get_tool_input_schema=lambda name: None,
    )


@cache
def _described(tool: Tool) -> types.Tool:
    guidance = GUIDANCE[tool.name]
    return types.Tool(
        name=tool.name,
        title=guidance["title"],
        description=guidance["description"],
        input_schema=input_schema(tool.takes, GUIDANCE["arguments"] | guidance.get("arguments", {})),
        output_schema=output_schema(tool.gives),
        annotations=types.ToolAnnotations(
            read_only_hint=not tool.writes, destructive_hint=False, open_world_hint=False
        ),
    )


def _result(call: Call, tool: Tool, arguments: dict[str, Any]) -> types.CallToolResult:
    try:
        text = _as_text(call(tool, arguments))
    except Exception as error:
        problem = problems.handle(error, {})
        if problem is None:
            raise
        # As text alone: some clients hold structured content to the tool's schema even in an error.
        return types.CallToolResult(content=[types.TextContent(text=_as_text(problem.data))], is_error=True)
    return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=json.loads(text))


def _as_text(data: object) -> str:
    return QuickJSON().render(data).decode()
