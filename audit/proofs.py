"""Proofs from the stored tree. Each reads a logarithmic number of entries, in one query."""

from collections.abc import Sequence
from uuid import UUID

from audit.merkle import HASH_BYTES, Node, Span, consistency_spans, inclusion_spans, split_hashes
from audit.models import Entry


class MissingNodeError(LookupError):
    """The log is shorter than the proof needs, or an entry has been removed from it."""


def inclusion_proof(log_id: UUID, index: int, size: int) -> list[bytes]:
    return _roots(log_id, inclusion_spans(index, size))


def consistency_proof(log_id: UUID, first: int, second: int) -> list[bytes]:
    return _roots(log_id, consistency_spans(first, second))


def peaks_at(log_id: UUID, size: int) -> list[bytes]:
    """The frontier that the log had at this size."""
    nodes = Span(0, size).nodes()
    hashes = read_nodes(log_id, nodes)
    return [hashes[node] for node in nodes]


def _roots(log_id: UUID, spans: Sequence[Span]) -> list[bytes]:
    hashes = read_nodes(log_id, [node for span in spans for node in span.nodes()])
    return [span.root(hashes) for span in spans]


def read_nodes(log_id: UUID, nodes: Sequence[Node]) -> dict[Node, bytes]:
    entries = Entry.objects.filter(log_id=log_id, index__in={node.last for node in nodes})
    hashes = {
        Node(index, height): value
        for index, joined in entries.values_list("index", "nodes")
        for height, value in enumerate(split_hashes(bytes(joined)))
    }
    for node in nodes:
        if len(hashes.get(node, b"")) != HASH_BYTES:
            raise MissingNodeError(f"Entry {node.last} is missing or damaged.")
    return hashes
