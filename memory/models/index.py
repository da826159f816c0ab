"""The search index. Being derived from other rows, it is outside the ledger and has no foreign keys."""

from django.contrib.postgres.indexes import GinIndex, OpClass
from django.db import models
from django.db.models import Func, Q
from django.db.models.functions import Cast
from pgvector.django import HalfVectorField, HnswIndex

#: A graph needs a fixed width. Vectors of any other are scanned exactly, however many there are.
GRAPH_DIMENSIONS = (384, 768, 1024)


class AllTerms(Func):
    """What the keyword index holds. A query must spell it in the same way to use the index."""

    template = "string_to_array(btrim(%(expressions)s), ' ')"
    arg_joiner = " || "


class Passage(models.Model):
    """What a query can match: a window of a fact or of an episode, or a fact with one piece of evidence.

    The last kind names both a fact and an episode. Keeping it apart lets a reader who may not see evidence
    match on the fact alone, and lets an episode be erased without touching the fact.
    """

    workspace_id = models.UUIDField()
    subject_id = models.UUIDField()
    fact_id = models.UUIDField(null=True)
    episode_id = models.UUIDField(null=True)
    witness_id = models.UUIDField(null=True, help_text="Who recorded the evidence.")
    start = models.PositiveIntegerField()
    stop = models.PositiveIntegerField()
    covered = models.BooleanField(help_text="A passage with evidence has held the same words from the start.")
    known_from = models.DateTimeField()
    dated = models.DateTimeField(help_text="When it was said, or else when it was recorded.")
    # Each term has a space on either side, so that a substring test finds it.
    terms = models.TextField()
    cited_terms = models.TextField(help_text="Those of the evidence, and of the date.")

    model = models.TextField(help_text="What made the vector. Empty until something has.")
    dimensions = models.PositiveSmallIntegerField(null=True)
    vector = HalfVectorField(null=True)
    failures = models.PositiveSmallIntegerField(db_default=0)
    retry_at = models.DateTimeField(null=True)
    large = models.BooleanField(db_default=False, help_text="Its subject is too large to scan.")

    class Meta:
        indexes = (
            models.Index(fields=["fact_id"], name="passage_by_fact"),
            models.Index(
                fields=["episode_id"], condition=Q(episode_id__isnull=False), name="passage_by_episode"
            ),
            models.Index(fields=["subject_id", "large"], name="passage_by_subject"),
            models.Index(fields=["model", "workspace_id"], name="passage_by_model"),
            # The costly indexes hold large subjects alone, so other subjects never pay for them.
            GinIndex(
                AllTerms("terms", "cited_terms"),
                condition=Q(large=True),
                fastupdate=False,
                name="passage_keywords",
            ),
            *(
                HnswIndex(
                    OpClass(Cast("vector", HalfVectorField(dimensions=width)), name="halfvec_ip_ops"),
                    condition=Q(large=True, dimensions=width),
                    name=f"passage_graph_{width}",
                )
                for width in GRAPH_DIMENSIONS
            ),
        )

    def __str__(self) -> str:
        return f"{self.fact_id or self.episode_id} [{self.start}:{self.stop}]"


class Comparison(models.Model):
    """A fact that has yet to be compared with its neighbours for a suspected conflict."""

    fact_id = models.UUIDField(unique=True)
    workspace_id = models.UUIDField(db_index=True)
    subject_id = models.UUIDField()
    domain_id = models.UUIDField()
    failures = models.PositiveSmallIntegerField(db_default=0)
    retry_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return str(self.fact_id)
