import uuid
from enum import StrEnum

from django.contrib.postgres.fields import ArrayField
from django.db import models

from memory.models.recorded import choices


class Topic(StrEnum):
    PROPOSALS = "proposals"
    DECISIONS = "decisions"
    CONFLICTS = "conflicts"
    CHECKPOINTS = "checkpoints"


class Progress(StrEnum):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


class Webhook(models.Model):
    """An address that is told of a workspace's events, and how far it has been told."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    workspace = models.ForeignKey("memory.Workspace", models.CASCADE, related_name="+")
    url = models.TextField()
    secret = models.CharField(max_length=100)
    events = ArrayField(models.CharField(max_length=16, choices=choices(Topic)))
    active = models.BooleanField(default=True)
    created_at = models.DateTimeField()

    next_entry = models.BigIntegerField(help_text="Index of the first ledger entry not yet looked at.")
    last_checkpoint = models.BigIntegerField(help_text="Id of the last checkpoint looked at.")
    failures = models.PositiveIntegerField(default=0, help_text="Attempts that have failed in a row.")
    resting_until = models.DateTimeField(null=True, help_text="Nothing is sent to it before then.")


class Delivery(models.Model):
    """One event for one webhook, with the result of the latest attempt. It holds no one's words."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_index=False)
    number = models.BigIntegerField(help_text="Its place in its webhook's log.")
    type = models.CharField(max_length=32)
    body = models.TextField(help_text="Exactly what is sent, the same in every attempt.")
    created_at = models.DateTimeField(db_index=True)

    status = models.CharField(max_length=10, choices=choices(Progress), default=Progress.PENDING.value)
    due_at = models.DateTimeField(null=True, help_text="Null once it is no longer pending.")
    attempts = models.PositiveIntegerField(default=0)
    attempted_at = models.DateTimeField(null=True)
    response_status = models.PositiveSmallIntegerField(null=True)
    error = models.CharField(max_length=200, blank=True)

    class Meta:
        indexes = (
            models.Index(
                fields=["webhook", "due_at", "number"],
                condition=models.Q(due_at__isnull=False),
                name="delivery_due",
            ),
        )
        constraints = (models.UniqueConstraint(fields=["webhook", "number"], name="delivery_number"),)
