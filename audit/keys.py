"""What lives outside the database, in ONRECORD_KEY_DIR: the signing key and each log's last checkpoint."""

import fcntl
import json
import os
import tempfile
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from uuid import UUID

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.conf import settings

from audit.notes import TreeHead, VerifierKey, open_checkpoint, origin_of, sign_note

KEYRING_VERSION = 1
KEYRING_FILE = "ledger-keyring.json"


class KeyringError(Exception):
    """The keyring cannot be read. It is never replaced silently, since old checkpoints depend on it."""


@dataclass(frozen=True)
class Keyring:
    """The key that signs now, and the public halves of those that signed before, oldest first."""

    private: Ed25519PrivateKey
    retired: tuple[bytes, ...] = ()

    @classmethod
    def parse(cls, stored: bytes) -> Self:
        try:
            data = json.loads(stored)
            if data["v"] != KEYRING_VERSION:
                raise KeyringError(f"The keyring has version {data['v']}, which this release cannot read.")
            private = Ed25519PrivateKey.from_private_bytes(b64decode(data["private"]))
            return cls(private, tuple(b64decode(public) for public in data["retired"]))
        except (ValueError, KeyError, TypeError) as error:
            raise KeyringError(f"{KEYRING_FILE} is damaged. Put it back from a backup.") from error

    def serialise(self) -> bytes:
        private = b64encode(self.private.private_bytes_raw()).decode()
        retired = [b64encode(public).decode() for public in self.retired]
        return json.dumps({"v": KEYRING_VERSION, "private": private, "retired": retired}).encode()

    @property
    def public(self) -> bytes:
        return self.private.public_key().public_bytes_raw()

    def verifiers(self, log_id: UUID) -> list[VerifierKey]:
        """The current key first, then the retired ones, newest first."""
        return [VerifierKey(origin_of(log_id), public) for public in (self.public, *reversed(self.retired))]

    def sign(self, head: TreeHead) -> str:
        return sign_note(head.text(), head.origin, self.private)

    def open(self, log_id: UUID, note: str) -> TreeHead:
        return open_checkpoint(note, origin_of(log_id), self.verifiers(log_id))


def key_dir() -> Path:
    return Path(settings.ONRECORD_KEY_DIR)


def keyring() -> Keyring:
    """This installation's keys, made on first use."""
    path = key_dir() / KEYRING_FILE
    if not path.exists():
        with _changing_keys():
            if not path.exists():
                write_private(path, Keyring(Ed25519PrivateKey.generate()).serialise())
    return Keyring.parse(path.read_bytes())


def rotate_key() -> Keyring:
    """Sign with a new key from now on. The old private key is destroyed, and its public half kept."""
    keyring()
    with _changing_keys():
        old = keyring()
        new = Keyring(Ed25519PrivateKey.generate(), (*old.retired, old.public))
        write_private(key_dir() / KEYRING_FILE, new.serialise())
    return new


def adopt_keyring(other: Keyring) -> None:
    """Sign with a restored keyring, still recognising whatever this installation has signed."""
    path = key_dir() / KEYRING_FILE
    with _changing_keys():
        own = Keyring.parse(path.read_bytes()) if path.exists() else other
        # A key that was retired here may have been retired for a reason, so a backup never revives it.
        private = own.private if other.public in own.retired else other.private
        current = private.public_key().public_bytes_raw()
        known = dict.fromkeys((*own.retired, own.public, *other.retired, other.public))
        write_private(path, Keyring(private, tuple(key for key in known if key != current)).serialise())


def held_checkpoint(log_id: UUID) -> str | None:
    try:
        return _held_path(log_id).read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return None


def hold_checkpoint(log_id: UUID, note: str) -> None:
    write_private(_held_path(log_id), note.encode())


def write_private(path: Path, content: bytes) -> None:
    """Replace a file so that a crash leaves the old content or the new, readable by its owner alone."""
    key_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as draft:
        draft.write(content)
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def _held_path(log_id: UUID) -> Path:
    return key_dir() / "checkpoints" / f"{log_id}.note"


@contextmanager
def _changing_keys() -> Iterator[None]:
    key_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
    with (key_dir() / ".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
