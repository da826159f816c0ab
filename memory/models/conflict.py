import uuid

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models

from memory.enums import Certainty, Outcome, Path, Role
from memory.models.actor import Actor
from memory.models.recorded import InWorkspace, choices, immutable
from memory.models.subject import Subject

_STATE_CONTENT = ("note", "capacity")


class Conflict(InWorkspace):
    STATE = ("subject_id", "certainty", "opened_at")

    subject = models.ForeignKey(Subject, models.PROTECT, related_name="conflicts")
    certainty = models.CharField(max_length=10, choices=choices(Certainty))
    opened_at = models.DateTimeField()

    class Meta:
        indexes = (models.Index(fields=["workspace", "entry"], name="conflict_in_order"),)
        triggers = immutable([])

    def __str__(self) -> str:
        return str(self.id)


class ConflictState(InWorkspace):
    """A conflict as it stood from `known_from`, kept in the same way as a fact's states.

    Open with an outcome, it awaits a second person. Closed with none, its facts stopped being rivals.
    """

    STATE = (
        "conflict_id",
        "subject_id",
        "sequence",
        "version",
        "known_from",
        "event",
        "actor_id",
        "role",
        "path",
        "facts",
        "open",
        "outcome",
        "winner",
        "effective_at",
    )
    CONTENT = _STATE_CONTENT

    conflict = models.ForeignKey(Conflict, models.PROTECT, related_name="states", db_index=False)
    subject = models.ForeignKey(Subject, models.PROTECT, related_name="+")
    sequence = models.PositiveIntegerField()
    version = models.PositiveIntegerField()
    known_from = models.DateTimeField()
    known_until = models.DateTimeField(null=True)

    event = models.CharField(max_length=32)
    actor = models.ForeignKey(Actor, models.PROTECT, related_name="+", db_index=False)
    role = models.CharField(max_length=16, choices=choices(Role))
    capacity = models.CharField(max_length=100, blank=True)
    path = models.CharField(max_length=10, choices=choices(Path), blank=True)
    note = models.TextField(blank=True)

    facts = ArrayField(models.UUIDField())
    open = models.BooleanField()
    outcome = models.CharField(max_length=8, choices=choices(Outcome), blank=True)
    winner = models.UUIDField(null=True)
    effective_at = models.DateTimeField(null=True)

    class Meta:
        indexes = (
            GinIndex(fields=["facts"], name="conflict_by_fact", fastupdate=False),
            models.Index(fields=["workspace", "entry"], name="conflict_state_in_order"),
            models.Index(
                fields=["workspace", "entry"],
                condition=models.Q(known_until=None, open=True),
                name="conflict_open",
            ),
        )
        constraints = (
            models.UniqueConstraint(fields=["conflict", "sequence"], name="conflict_sequence"),
            models.UniqueConstraint(
                fields=["conflict"], condition=models.Q(known_until=None), name="one_current_conflict_state"
            ),
        )
        triggers = immutable(_STATE_CONTENT, closes=True)

    def __str__(self) -> str:
        return f"{self.conflict_id} #{self.sequence}"

    def ledger_object(self) -> uuid.UUID:
        return self.conflict_id
