"""What admins put on record when they erase something, or answer for a failed verification."""

from django.db import models

from memory.models import Actor
from memory.models.recorded import InWorkspace, immutable


class Erasure(InWorkspace):
    STATE = ("actor_id", "at", "kind", "target", "counts")
    CONTENT = ("reason",)

    actor = models.ForeignKey(Actor, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField()
    kind = models.CharField(max_length=8, help_text="fact, episode, subject or actor")
    target = models.UUIDField()
    counts = models.JSONField()
    reason = models.TextField()

    class Meta:
        indexes = (models.Index(fields=["workspace", "entry"], name="erasure_in_order"),)
        triggers = immutable(["reason"])

    def __str__(self) -> str:
        return str(self.id)


class Acknowledgement(InWorkspace):
    STATE = ("actor_id", "at", "found_at", "total", "mended")
    CONTENT = ("note", "findings")

    actor = models.ForeignKey(Actor, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField()
    found_at = models.DateTimeField()
    total = models.BigIntegerField(help_text="How many findings there were; not all need be listed.")
    mended = models.BooleanField(help_text="The log itself was damaged, and was made a sound tree again.")
    note = models.TextField()
    findings = models.JSONField(default=list)

    class Meta:
        indexes = (models.Index(fields=["workspace", "entry"], name="acknowledgement_in_order"),)
        triggers = immutable(["note", "findings"])

    def __str__(self) -> str:
        return str(self.id)
