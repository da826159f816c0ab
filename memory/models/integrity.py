import uuid

from django.db import models


class IntegrityFailure(models.Model):
    """Something that verification found. It counts until an admin records what was done."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    workspace = models.ForeignKey("memory.Workspace", models.PROTECT, related_name="+")
    subject_id = models.UUIDField(null=True, help_text="Null when the whole workspace is in doubt.")
    found_at = models.DateTimeField()
    acknowledged_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return str(self.id)


class Verification(models.Model):
    """A workspace's latest verification."""

    workspace = models.OneToOneField("memory.Workspace", models.CASCADE, primary_key=True, related_name="+")
    verified_at = models.DateTimeField()
    entries = models.BigIntegerField()
    rows = models.BigIntegerField()
    intact = models.BooleanField()

    def __str__(self) -> str:
        return str(self.workspace_id)
