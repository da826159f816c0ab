import ipaddress

from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """Who connected to the proxy. It appends that address; any before it are the client's own claims."""
    forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
    try:
        return str(ipaddress.ip_address(forwarded))
    except ValueError:
        return str(request.META["REMOTE_ADDR"])
