"""Recomputing a stored tree and holding it to its checkpoints, in one pass and in flat memory."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from audit.events import read_event
from audit.keys import Keyring
from audit.merkle import HASH_BYTES, Frontier, leaf_hash
from audit.models import Checkpoint, Entry, Log
from audit.notes import NoteError, TreeHead
from audit.signer import ENTRIES_PER_FETCH
from audit.stamps import is_stamped

# Enough separate places to show a pattern, few enough to read in one sentence.
MAX_RUNS_NAMED = 20

_FAULTS = {
    "entry_deleted": "deleted",
    "entry_edited": "edited",
    "entry_moved": "out of order, or inserted",
    "entry_inserted": "inserted, or written by a process with another secret key",
    "entry_unreadable": "unreadable",
    "hashes_altered": "stored hashes altered",
}


@dataclass(frozen=True)
class Damage:
    code: str
    detail: str


class Anchor(NamedTuple):
    """A checkpoint whose signature holds, and where it came from."""

    head: TreeHead
    code: str
    source: str


class _Stored(NamedTuple):
    """An entry's columns, which cost a fraction of a model instance to load."""

    position: int
    type: str
    at: datetime
    actor: UUID
    object: UUID
    leaf: bytes
    nodes: bytes
    stamp: bytes


class _Runs:
    """Indexes, kept as ranges."""

    def __init__(self) -> None:
        self.ranges: list[list[int]] = []
        self.count = 0

    def add(self, first: int, last: int) -> None:
        self.count += last - first + 1
        if self.ranges and self.ranges[-1][1] == first - 1:
            self.ranges[-1][1] = last
        elif len(self.ranges) < MAX_RUNS_NAMED:
            self.ranges.append([first, last])

    def __str__(self) -> str:
        named = ", ".join(
            str(first) if first == last else f"{first} to {last}" for first, last in self.ranges
        )
        others = self.count - sum(last - first + 1 for first, last in self.ranges)
        return f"{'Entry' if self.count == 1 else 'Entries'} {named}" + (
            f" and {others} more" if others else ""
        )


class Inspection:
    """Run it inside one snapshot, having read the outside checkpoints before that snapshot began.

    Entries from `signed` on are under no checkpoint yet, and are held to their stamps instead.
    Entries before `accepted` may be unreadable or misplaced: an admin has accepted them as they are, and the
    tree still holds them to those exact bytes.
    """

    def __init__(
        self, log_id: UUID, keys: Keyring, anchors: Sequence[Anchor], *, signed: int, accepted: int
    ) -> None:
        self.log_id, self.keys, self.accepted = log_id, keys, accepted
        self.anchors = sorted(anchors, key=lambda anchor: anchor.head.size)
        self.signed = signed
        self.size = 0
        # A gap leaves every later root unknowable, so the tree is dropped there.
        self._tree: Frontier | None = Frontier()
        self._agreed = 0
        self._faults: dict[str, _Runs] = {}
        self._damage: dict[str, Damage] = {}

    def run(self) -> list[Damage]:
        anchors = heapq.merge(self._stored_anchors(), self.anchors, key=lambda anchor: anchor.head.size)
        due = next(anchors, None)
        entries = Entry.objects.filter(log_id=self.log_id).order_by("index")
        for columns in entries.values_list("index", *_Stored._fields[1:]).iterator(ENTRIES_PER_FETCH):
            while due and due.head.size <= self.size:
                self._compare(due)
                due = next(anchors, None)
            self._take(_Stored(*columns))
        while due:
            self._compare(due)
            due = next(anchors, None)
        self._compare_head()
        faults = [Damage(code, f"{runs}: {_FAULTS[code]}.") for code, runs in self._faults.items()]
        return [*faults, *self._damage.values()]

    def _stored_anchors(self) -> Iterator[Anchor]:
        stored = Checkpoint.objects.filter(log_id=self.log_id, abandoned=False).order_by("size")
        for size, note in stored.values_list("size", "note").iterator(ENTRIES_PER_FETCH):
            try:
                head = self.keys.open(self.log_id, note)
                if head.size != size:
                    raise NoteError("It was signed for another size.")
            except NoteError as error:
                self._report(
                    "checkpoint_forged", f"The stored checkpoint at size {size} is not sound. {error}"
                )
            else:
                yield Anchor(head, "stored_checkpoint", "a stored checkpoint")

    def _take(self, entry: _Stored) -> None:
        index, leaf, nodes = entry.position, bytes(entry.leaf), bytes(entry.nodes)
        if index < 0:
            self._fault("entry_moved", index)
            return
        if index > self.size:
            self._fault("entry_deleted", self.size, index - 1)
            self._tree = None
        self.size = index + 1
        computed = b"".join(self._tree.append(leaf)) if self._tree else nodes
        event = read_event(leaf)
        if event and event.index != index and index >= self.accepted:
            self._fault("entry_moved", index)
        elif index >= self.signed and not is_stamped(self.log_id, leaf, bytes(entry.stamp)):
            self._fault("entry_inserted" if leaf_hash(leaf) == nodes[:HASH_BYTES] else "entry_edited", index)
        elif leaf_hash(leaf) != nodes[:HASH_BYTES] or (
            event
            and (event.type, event.at, event.actor, event.object)
            != (entry.type, entry.at, entry.actor, entry.object)
        ):
            self._fault("entry_edited", index)
        elif event is None and index >= self.accepted:
            self._fault("entry_unreadable", index)
        elif computed != nodes and not self._faults:
            # After any other fault every hash above it differs too, which tells nothing new.
            self._fault("hashes_altered", index)

    def _compare(self, anchor: Anchor) -> None:
        size = anchor.head.size
        if size > self.size:
            self._report(
                anchor.code,
                f"The log has {self.size} entries, but {anchor.source} was signed for {size}: "
                "it was truncated, or an older copy was put back.",
            )
        elif self._tree and self._tree.root() == anchor.head.root:
            self._agreed = size
        elif self._tree:
            self._report(
                anchor.code,
                f"Entries {min(self._agreed, size - 1)} to {size - 1} are not those that {anchor.source} "
                "was signed for: the log was rewritten.",
            )

    def _compare_head(self) -> None:
        head = Log.objects.filter(id=self.log_id).first()
        if head is None:
            self._report("head", "The log's head row was deleted.")
        elif head.size > self.size:
            self._fault("entry_deleted", self.size, head.size - 1)
        elif head.size < self.size:
            self._report("head", f"The log's head counts {head.size} entries, but they run to {self.size}.")
        elif self._tree and not self._faults and b"".join(self._tree.peaks) != bytes(head.frontier):
            self._report("head", "The hashes in the log's head are not those of its entries.")

    def _fault(self, code: str, first: int, last: int | None = None) -> None:
        self._faults.setdefault(code, _Runs()).add(first, first if last is None else last)

    def _report(self, code: str, detail: str) -> None:
        # The earliest checkpoint that disagrees says where the damage starts; later ones only repeat it.
        self._damage.setdefault(code, Damage(code, detail))
