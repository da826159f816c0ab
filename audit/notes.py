"""C2SP signed notes with Ed25519, and the checkpoint that is written in one. Pure."""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import Self
from uuid import UUID

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from audit.merkle import HASH_BYTES

_ED25519 = b"\x01"
_PUBLIC_KEY_BYTES = 32
_KEY_ID_BYTES = 4
_SIGNATURE_MARK = "\N{EM DASH} "
# Sizes are unsigned 64-bit numbers.
_MAX_SIZE_DIGITS = 20


class NoteError(ValueError):
    """A note or key that is malformed, or a signature that does not hold."""


def origin_of(log_id: UUID) -> str:
    """The name of a log, which is also the name of the keys that sign for it."""
    return f"onrecord/{log_id}"


@dataclass(frozen=True)
class VerifierKey:
    name: str
    public: bytes

    @classmethod
    def parse(cls, text: str) -> Self:
        # Base64 can itself contain a plus sign, so only the first two separate fields.
        fields = text.strip().split("+", 2)
        if len(fields) != 3 or not fields[0]:
            raise NoteError("A verifier key has the form NAME+ID+KEY.")
        material = _decode(fields[2])
        if material[:1] != _ED25519 or len(material) != 1 + _PUBLIC_KEY_BYTES:
            raise NoteError("The verifier key is not an Ed25519 key.")
        key = cls(fields[0], material[1:])
        if key.id.hex() != fields[1]:
            raise NoteError("The verifier key's id does not match its name and key.")
        return key

    @property
    def id(self) -> bytes:
        return sha256(self.name.encode() + b"\n" + _ED25519 + self.public).digest()[:_KEY_ID_BYTES]

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{b64encode(_ED25519 + self.public).decode()}"


def sign_note(text: str, name: str, private: Ed25519PrivateKey) -> str:
    key = VerifierKey(name, private.public_key().public_bytes_raw())
    signature = b64encode(key.id + private.sign(text.encode())).decode()
    return f"{text}\n{_SIGNATURE_MARK}{name} {signature}\n"


def open_note(note: str, keys: Iterable[VerifierKey]) -> str:
    """The note's text, if one of the keys signed it. Other signatures, such as witnesses', are skipped."""
    body, gap, signatures = note.rpartition("\n\n")
    if not gap or not signatures.endswith("\n"):
        raise NoteError("It is not a signed note.")
    text = body + "\n"
    known = {(key.name, key.id): key for key in keys}
    signed = False
    for line in signatures[:-1].split("\n"):
        name, _, encoded = line.removeprefix(_SIGNATURE_MARK).partition(" ")
        if not line.startswith(_SIGNATURE_MARK) or not encoded:
            raise NoteError("It has a malformed signature line.")
        signature = _decode(encoded)
        if key := known.get((name, signature[:_KEY_ID_BYTES])):
            try:
                Ed25519PublicKey.from_public_bytes(key.public).verify(
                    signature[_KEY_ID_BYTES:], text.encode()
                )
            except (InvalidSignature, UnicodeError):
                raise NoteError("Its signature does not match its text.") from None
            signed = True
    if not signed:
        raise NoteError("It is not signed by a known key.")
    return text


@dataclass(frozen=True)
class TreeHead:
    """What a checkpoint says."""

    origin: str
    size: int
    root: bytes

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read the first three lines. This checks no signature; `open_checkpoint` does."""
        origin, size, root, *_ = [*text.split("\n"), "", ""]
        if not (
            size.isascii() and size.isdigit() and len(size) <= _MAX_SIZE_DIGITS and size == str(int(size))
        ):
            raise NoteError("Its second line is not a tree size.")
        if len(decoded := _decode(root)) != HASH_BYTES:
            raise NoteError("Its third line is not a root hash.")
        return cls(origin, int(size), decoded)

    def text(self) -> str:
        return f"{self.origin}\n{self.size}\n{b64encode(self.root).decode()}\n"


def open_checkpoint(note: str, origin: str, keys: Iterable[VerifierKey]) -> TreeHead:
    head = TreeHead.parse(open_note(note, keys))
    if head.origin != origin:
        raise NoteError("It is a checkpoint of another log.")
    return head


def _decode(encoded: str) -> bytes:
    try:
        return b64decode(encoded, validate=True)
    except ValueError:
        raise NoteError("It holds malformed base64.") from None
