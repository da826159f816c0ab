"""What a load balancer or an orchestrator asks."""

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from config.http.errors import unavailable


def database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return False
    return True


@require_safe
def live(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "alive"})


@require_safe
def ready(request: HttpRequest) -> HttpResponse:
    """Only the database counts: without the broker or a model, writes, decisions and checks still work."""
    if not database_answers():
        return unavailable()
    return JsonResponse({"status": "ready"})
