"""One signed POST, to an address that has just been checked, within a fixed time.

It uses `http.client` on a socket of its own, which follows no redirect, uses no proxy and resolves no name.
"""

import contextlib
import http.client
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from standardwebhooks import Webhook as Signer

from endorsement.webhooks.addresses import BadAddress, Target, allowed_addresses, parse_url

#: For the whole exchange. A receiver should answer first, and do its work afterwards.
TIMEOUT_SECONDS = 15
#: For each of a name's addresses, so that one that is down leaves time for the next.
_CONNECT_SECONDS = 5


@dataclass(frozen=True)
class Answer:
    #: None if there was no reply.
    status: int | None
    #: Blank for a success. In our own words: nothing that a receiver says is kept.
    error: str = ""
    retry_after: int = 0


def send(url: str, secret: str, id_: str, body: str, now: datetime, *, allow_private: bool) -> Answer:
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "OnRecord",
        "webhook-id": id_,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(secret).sign(id_, now, body),
    }
    try:
        return _post(parse_url(url), headers, body.encode(), allow_private)
    except BadAddress as refusal:
        return Answer(None, str(refusal))
    except (OSError, http.client.HTTPException) as error:
        return Answer(None, _explain(error))


def _post(target: Target, headers: dict[str, str], body: bytes, allow_private: bool) -> Answer:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    connection = http.client.HTTPConnection(target.host, target.port)
    connection.default_port = http.client.HTTPS_PORT if target.secure else http.client.HTTP_PORT
    with (
        _connect(target, deadline, allow_private) as plain,
        _cut_off_at(deadline, plain),
        contextlib.closing(connection),
    ):
        connection.sock = _tls().wrap_socket(plain, server_hostname=target.host) if target.secure else plain
        connection.request("POST", target.path, body, headers)
        with connection.getresponse() as response:
            return _answer(response.status, response.headers.get("Retry-After", ""))


def _connect(target: Target, deadline: float, allow_private: bool) -> socket.socket:
    failure: OSError = TimeoutError()
    for address in allowed_addresses(target.host, allow_private=allow_private):
        if (left := deadline - time.monotonic()) > 0:
            try:
                return socket.create_connection((str(address), target.port), min(left, _CONNECT_SECONDS))
            except OSError as error:
                failure = error
    raise failure


@contextlib.contextmanager
def _cut_off_at(deadline: float, plain: socket.socket) -> Iterator[None]:
    """A socket's own timeout starts again with each byte, so it never ends a slow drip."""
    plain.settimeout(TIMEOUT_SECONDS)
    # TLS takes the socket over, and a duplicate still reaches the connection underneath.
    with plain.dup() as handle:

        def cut() -> None:
            with contextlib.suppress(OSError):
                handle.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(deadline - time.monotonic(), cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
            if time.monotonic() >= deadline:
                raise TimeoutError


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _answer(status: int, retry_after: str) -> Answer:
    if 200 <= status < 300:
        return Answer(status)
    if 300 <= status < 400:
        return Answer(status, f"It answered {status}. Redirects are not followed, so give the final address.")
    seconds = int(retry_after) if retry_after.isdecimal() and len(retry_after) < 10 else 0
    return Answer(status, f"It answered {status}.", seconds)


def _explain(error: Exception) -> str:
    match error:
        case socket.gaierror():
            return "Its host name was not found."
        case TimeoutError():
            return "It did not answer in time."
        case ssl.SSLCertVerificationError():
            return "Its certificate is not trusted, has expired or is for another name."
        case ssl.SSLError():
            return "A secure connection could not be agreed."
        case ConnectionRefusedError():
            return "It refused the connection."
        case OSError():
            return "The connection failed before it answered."
        case _:
            return "Its answer was not HTTP."
