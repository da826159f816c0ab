from django.db import models
from django.utils import timezone

from audit.models.guards import append_only
from audit.models.log import Log


class Checkpoint(models.Model):
    """A signed statement of a tree's size and root. The newest is also held outside the database."""

    log = models.ForeignKey(Log, on_delete=models.PROTECT, related_name="checkpoints", db_index=False)
    size = models.BigIntegerField()
    note = models.TextField()
    signed_at = models.DateTimeField(default=timezone.now)
    # Set when an admin accepts a log that no longer extends this checkpoint. It stays as evidence.
    abandoned = models.BooleanField(default=False)

    class Meta:
        indexes = (models.Index(fields=["log", "size"], name="checkpoint_by_size"),)
        triggers = append_only()

    def __str__(self) -> str:
        return f"checkpoint at size {self.size}"
