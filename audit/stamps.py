"""Stamps show that the application wrote an entry, during the seconds before a checkpoint covers it.

Anyone who can write to the database can append a well-hashed entry. Without a secret that the database
does not hold, the signer could not tell that entry from a real one, and would sign it.
"""

import hmac
from uuid import UUID

from django.conf import settings

# 128 bits cannot be guessed, and every entry carries one.
STAMP_BYTES = 16
_PURPOSE = b"onrecord entry stamp v1\n"


def stamp(log_id: UUID, leaf: bytes, secret: str | None = None) -> bytes:
    key = (secret or settings.SECRET_KEY).encode()
    return hmac.digest(key, _PURPOSE + log_id.bytes + leaf, "sha256")[:STAMP_BYTES]


def is_stamped(log_id: UUID, leaf: bytes, found: bytes) -> bool:
    secrets = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    return any(hmac.compare_digest(stamp(log_id, leaf, secret), found) for secret in secrets)
