"""Reads passages for scoring as a few long values, since a Python object for each costs more than scoring."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

#: From owners `o` and their passages `p`. A passage has a vector once the current model has embedded it.
COLUMNS = """
    string_agg(
        uuid_send(o.id) || uuid_send(coalesce(p.witness_id, '00000000-0000-0000-0000-000000000000'))
        || int8send(p.id) || timestamptz_send(p.dated) || int4send(o.tier)
        || boolsend(o.critical) || boolsend(p.model = %(model)s), ''),
    string_agg(p.terms, '|'), string_agg(p.cited_terms, '|'),
    string_agg(halfvec_send(p.vector), '') FILTER (WHERE p.model = %(model)s)"""
#: The first of those values. `serial` is higher for a later passage, and `dated` is in microseconds.
DETAILS = np.dtype(
    [
        ("owner", "V16"),
        ("witness", "V16"),
        ("serial", ">i8"),
        ("dated", ">i8"),
        ("tier", ">i4"),
        ("critical", "?"),
        ("embedded", "?"),
    ]
)
NO_WITNESS = bytes(16)

#: pgvector sends a vector's width ahead of it, in the space of this many elements.
_HEADER = 2


class TermLists:
    """Each passage's terms, searched as one text. A term has a space on either side."""

    def __init__(self, joined: str | None) -> None:
        self._text = b"" if joined is None else f"|{joined}".encode()
        characters = np.frombuffer(self._text, np.uint8)
        self._starts = np.flatnonzero(characters == ord("|"))
        #: One more than the number of terms.
        self.lengths: Floats = np.add.reduceat(characters == ord(" "), self._starts, dtype=np.float32)

    def each(self) -> list[bytes]:
        return self._text.split(b"|")[1:]

    def holding(self, forms: Sequence[str]) -> NDArray[np.bool_]:
        """Which passages have any of these terms."""
        places = []
        for form in forms:
            needle, place = f" {form} ".encode(), 0
            while place := self._text.find(needle, place) + 1:
                places.append(place)
        found = np.zeros(len(self._starts), bool)
        if places:
            found[self._starts.searchsorted(places) - 1] = True
        return found


@dataclass(frozen=True)
class Rows:
    details: NDArray[np.void]
    terms: TermLists
    cited_terms: TermLists
    #: One for each passage that is embedded.
    vectors: Floats

    def __len__(self) -> int:
        return len(self.details)


def as_rows(fetched: Sequence[Any]) -> Rows:
    """Lay out the result of selecting `COLUMNS`."""
    packed_details, terms, cited_terms, packed_vectors = fetched[:4]
    details = np.frombuffer(packed_details or b"", DETAILS)
    halves = widen(packed_vectors or b"")
    return Rows(
        details,
        TermLists(terms),
        TermLists(cited_terms),
        halves.reshape(details["embedded"].sum(), -1)[:, _HEADER:] if packed_vectors else halves,
    )


def widen(packed: bytes) -> Floats:
    """Read finite big-endian half floats, several times faster than NumPy's own conversion."""
    bits = np.frombuffer(packed, ">i2").astype(np.int32)
    # Widening copied the sign into the top bits. Keep one copy, then correct the exponent's bias.
    bits <<= 13
    bits &= ~0x70000000
    floats = bits.view(np.float32)
    floats *= np.float32(2.0 ** (127 - 15))
    return floats
