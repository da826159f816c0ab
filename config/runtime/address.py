"""The address that the web server listens on."""

import errno
import ipaddress
import os
import socket
from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import dataclass

from config.runtime.errors import StartupError

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @property
    def local_host(self) -> str:
        """The host by which this machine reaches it."""
        return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)

    @property
    def url(self) -> str:
        host = f"[{self.local_host}]" if ":" in self.local_host else self.local_host
        return f"http://{host}:{self.port}"

    def require_free(self) -> None:
        # Granian sets SO_REUSEPORT, and would share a port with another Granian without a word.
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            socket.create_server((self.host, self.port), family=family).close()
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise StartupError(f"Port {self.port} is taken. Choose another with --port.") from error
            reason = os.strerror(error.errno or errno.EINVAL)
            raise StartupError(f"Cannot listen on {self.host} port {self.port} ({reason}).") from error


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", type=_host, default=DEFAULT_HOST, help="address to listen on (%(default)s)")
    parser.add_argument("--port", type=_port, default=DEFAULT_PORT, help="port to listen on (%(default)s)")


def _host(text: str) -> str:
    try:
        return DEFAULT_HOST if text == "localhost" else str(ipaddress.ip_address(text))
    except ValueError:
        raise ArgumentTypeError("must be an IP address of this machine, or 0.0.0.0 for all") from None


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise ArgumentTypeError("must be a number from 1 to 65535")
    return int(text)
