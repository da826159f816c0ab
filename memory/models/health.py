from django.db import models


class Tally(models.Model):
    """Health counts for one subject and domain, so that any grant's health is a short sum.

    A row with no subject sums a domain over all subjects. One with no domain holds what belongs to none, or
    to several. All are derived from other rows.
    """

    id = models.BigAutoField(primary_key=True)
    workspace_id = models.UUIDField()
    subject_id = models.UUIDField(null=True)
    domain_id = models.UUIDField(null=True)
    counts = models.JSONField()
    ids = models.JSONField(help_text="For each count, some of the ids behind it.")
    stale_at = models.DateTimeField(null=True, help_text="When time alone next changes a count.")

    class Meta:
        indexes = (
            models.Index(fields=["workspace_id", "subject_id"], name="tally_by_subject"),
            models.Index(fields=["workspace_id", "stale_at"], name="tally_going_stale"),
        )

    def __str__(self) -> str:
        return f"{self.subject_id} in {self.domain_id}"


class TallyMark(models.Model):
    """How far into a workspace's ledger and receipts the tallies reach."""

    workspace_id = models.UUIDField(primary_key=True)
    entries = models.BigIntegerField(default=0)
    at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return str(self.workspace_id)
