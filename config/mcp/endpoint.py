"""`/mcp`: who may come in, and with how much. The protocol itself is the SDK's."""

from http import HTTPStatus
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.request import validate_host
from django.views.decorators.csrf import csrf_exempt
from rest_framework.exceptions import MethodNotAllowed

from memory.access import Permission
from memory.api import problems
from memory.api.authentication import authenticate
from memory.api.parsing import TooLarge
from memory.enums import Channel
from memory.errors import Forbidden

#: JSON-RPC leaves this code to servers. The HTTP status and the problem in `data` say more.
_REFUSED = -32000


@csrf_exempt
def serve(request: HttpRequest) -> HttpResponse:
    try:
        _require_own_origin(request)
        caller = authenticate(request.headers.get("Authorization", ""), Channel.MCP)
        caller.require(Permission.READ)
        if request.method != "POST":
            raise MethodNotAllowed(str(request.method), "This server keeps no sessions. Send a POST.")
        body = _body(request)
    except Exception as error:
        response = _refusal(error)
    else:
        from config.mcp.http import exchange

        response = exchange(caller, request, body)
    response["Cache-Control"] = "no-store"
    return response


def _require_own_origin(request: HttpRequest) -> None:
    """The protocol asks for this, so that another site cannot call a server on its visitor's machine."""
    origin = request.headers.get("Origin")
    if origin is None:
        return
    try:
        host = urlsplit(origin).hostname or ""
    except ValueError:
        host = ""
    if not validate_host(f"[{host}]" if ":" in host else host, filter(None, settings.ALLOWED_HOSTS)):
        raise Forbidden("Pages of other sites may not call this server.")


def _body(request: HttpRequest) -> bytes:
    most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    body = request.read(most + 1)
    if len(body) > most:
        raise TooLarge(f"A request can be at most {most // 2**20} MB.")
    return body


def _refusal(error: Exception) -> HttpResponse:
    """The API's status and headers, with a body whose message an MCP client will show."""
    problem = problems.handle(error, {})
    if problem is None:
        raise error
    failure = {"code": _REFUSED, "message": problem.data["detail"], "data": problem.data}
    headers = {name: value for name, value in problem.items() if name != "Content-Type"}
    if problem.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
        headers["Allow"] = "POST"
    return JsonResponse(
        {"jsonrpc": "2.0", "id": None, "error": failure}, status=problem.status_code, headers=headers
    )
