from django.db import models


class Reassessment(models.Model):
    """A fact to hold against the promotion rule at a later time. Bookkeeping, and so not in the ledger."""

    fact = models.OneToOneField("memory.Fact", models.CASCADE, primary_key=True, related_name="+")
    workspace = models.ForeignKey("memory.Workspace", models.CASCADE, related_name="+", db_index=False)
    due_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return str(self.fact_id)
