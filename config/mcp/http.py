"""Runs the SDK's stateless HTTP transport for one request, from inside a WSGI thread.

The SDK speaks ASGI, and serving all of Django that way would slow every REST request. So an event loop lives
for one exchange, and the tool runs back on the request's own thread, with its database connection.
"""

import anyio
from asgiref.sync import async_to_sync
from django.http import HttpRequest, HttpResponse
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Message

from config.mcp.server import build_server
from config.mcp.tools import call_tool
from memory.access import Caller


def exchange(caller: Caller, request: HttpRequest, body: bytes) -> HttpResponse:
    server = build_server(lambda tool, arguments: call_tool(caller, tool, arguments))
    # The endpoint has applied the API's limit, which is above the SDK's own.
    manager = StreamableHTTPSessionManager(
        server, json_response=True, stateless=True, max_request_body_size=len(body) + 1
    )
    headers = {name.lower(): value for name, value in request.headers.items()}
    headers["content-length"] = str(len(body))
    scope = {
        "type": "http",
        "method": request.method,
        "path": request.path,
        "query_string": b"",
        "headers": [(name.encode(), value.encode("latin-1", "replace")) for name, value in headers.items()],
    }
    unread = [{"type": "http.request", "body": body}]
    response = HttpResponse()
    del response["Content-Type"]

    async def receive() -> Message:
        if not unread:
            # The next message would say that the client has gone, which WSGI never tells.
            await anyio.sleep_forever()
        return unread.pop()

    async def send(message: Message) -> None:
        if message["type"] == "http.response.start":
            response.status_code = message["status"]
            for name, value in message["headers"]:
                response[name.decode()] = value.decode("latin-1")
        else:
            response.write(message.get("body", b""))

    async def run() -> None:
        async with manager.run():
            await manager.handle_request(scope, receive, send)

    async_to_sync(run)()
    return response
