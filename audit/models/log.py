import json
from functools import cached_property
from typing import Any

import pgtrigger
from django.db import models

from audit.models.guards import append_only, no_truncate


class Log(models.Model):
    """The head of one tree. Writers queue on this row, which is why indexes have no gaps."""

    id = models.UUIDField(primary_key=True)
    size = models.BigIntegerField(default=0)
    # The roots of the perfect subtrees that make up the tree, largest first: all that an append must read.
    frontier = models.BinaryField(default=b"")
    last_at = models.DateTimeField(null=True)

    class Meta:
        triggers = (
            pgtrigger.Protect(name="no_delete", operation=pgtrigger.Delete),
            pgtrigger.Protect(
                name="only_grows",
                operation=pgtrigger.Update,
                condition=pgtrigger.Q(new__size__lte=pgtrigger.F("old__size")),
            ),
            no_truncate(),
        )

    def __str__(self) -> str:
        return f"log {self.id}"


class Entry(models.Model):
    """One event. `leaf` is what was hashed; the other columns repeat parts of it, for queries."""

    pk = models.CompositePrimaryKey("log_id", "index")
    log = models.ForeignKey(Log, on_delete=models.PROTECT, related_name="entries", db_index=False)
    index = models.BigIntegerField()
    type = models.TextField()
    at = models.DateTimeField()
    actor = models.UUIDField()
    object = models.UUIDField()
    # Bytes, because jsonb would rewrite them.
    leaf = models.BinaryField()
    # The roots of the perfect subtrees that end at this leaf, smallest first. Proofs are read from these.
    nodes = models.BinaryField()
    stamp = models.BinaryField()

    class Meta:
        indexes = (
            models.Index(fields=["log", "object", "index"], name="entry_by_object"),
            models.Index(fields=["log", "type", "index"], name="entry_by_type"),
            models.Index(fields=["log", "actor", "index"], name="entry_by_actor"),
        )
        triggers = append_only()
        verbose_name_plural = "entries"

    def __str__(self) -> str:
        return f"entry {self.index}: {self.type}"

    @cached_property
    def event(self) -> dict[str, Any]:
        """The leaf, parsed: `{v, index, type, at, actor, object, state, commitments}`."""
        event: dict[str, Any] = json.loads(bytes(self.leaf))
        return event
