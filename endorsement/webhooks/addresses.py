"""Where a webhook may go. An admin of one workspace must not be able to reach the server's own network."""

import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

Address = IPv4Address | IPv6Address

LONGEST_URL = 2000
_PORTS = {"http": 80, "https": 443}
_VISIBLE_ASCII = re.compile(r"[!-\[\]-~]+")
_HOST = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?|[0-9a-f.]*:[0-9a-f:.]*")
_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
#: Older Pythons call part of the first global. The second is a cloud's own service, on a public address.
_NOT_PUBLIC = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))


class BadAddress(ValueError):
    """Its message is a sentence for the admin, and never says what a name resolved to."""


@dataclass(frozen=True)
class Target:
    secure: bool
    host: str
    port: int
    #: With its query string.
    path: str


def parse_url(url: str) -> Target:
    if len(url) > LONGEST_URL or not _VISIBLE_ASCII.fullmatch(url):
        raise BadAddress(f"Must be a URL of at most {LONGEST_URL:,} ASCII characters, with no spaces.")
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise BadAddress("Its host or port cannot be read.") from None
    if parts.scheme not in _PORTS:
        raise BadAddress("Must start with https:// or http://.")
    if "@" in parts.netloc:
        raise BadAddress("Must not hold a user name or password. Verify the signature instead.")
    if not _HOST.fullmatch(host) or port == 0:
        raise BadAddress("Its host or port cannot be read.")
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(parts.scheme == "https", host, port or _PORTS[parts.scheme], path)


def is_allowed(address: Address, *, allow_private: bool) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    # No receiver lives at these, and clouds keep a machine's credentials at a link-local address.
    if address.is_link_local or address.is_multicast or address.is_unspecified:
        return False
    if allow_private:
        return True
    if isinstance(address, IPv6Address):
        return address.is_global and address in _GLOBAL_UNICAST
    return address.is_global and not any(address in network for network in _NOT_PUBLIC)


def look_up(host: str) -> list[Address]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(ip_address(address[0]) for *_, address in found))


def allowed_addresses(host: str, *, allow_private: bool) -> list[Address]:
    """Connect to these and never to the name, which could resolve to something else a moment later."""
    addresses = look_up(host)
    if not all(is_allowed(address, allow_private=allow_private) for address in addresses):
        if all(is_allowed(address, allow_private=True) for address in addresses):
            raise BadAddress(
                "That is a private address. The server's operator can allow those "
                "with ONRECORD_WEBHOOKS_ALLOW_PRIVATE=on."
            )
        raise BadAddress("Webhooks never go to a link-local, multicast or unspecified address.")
    return addresses
