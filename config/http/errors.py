"""Errors that no view answered: problem details for programs, and pages for people."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults

from config.http.shortcut import API_PREFIX


def problem(status: HTTPStatus, code: str, detail: str) -> JsonResponse:
    body = {
        "type": "about:blank",
        "title": status.phrase,
        "status": status.value,
        "code": code,
        "detail": detail,
    }
    return JsonResponse(body, status=status, content_type="application/problem+json")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path_info.startswith(API_PREFIX):
        return problem(HTTPStatus.BAD_REQUEST, "invalid", "The request could not be read.")
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path_info.startswith(API_PREFIX):
        detail = "There is no such route. Routes have no trailing slash, and /api/v1/docs lists them."
        return problem(HTTPStatus.NOT_FOUND, "not_found", detail)
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path_info.startswith(API_PREFIX):
        return problem(
            HTTPStatus.INTERNAL_SERVER_ERROR, "server_error", "The server failed, and has logged why."
        )
    return defaults.server_error(request)
