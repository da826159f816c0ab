from django.db import models

from memory.enums import Channel, Epistemic, Stance, Trust
from memory.models.actor import Actor
from memory.models.recorded import InWorkspace, choices, immutable
from memory.models.subject import Subject

_EPISODE_CONTENT = ("kind", "speaker", "text", "uri", "digest")


class Episode(InWorkspace):
    """Something said, read or seen. It is searched and cited, and never recalled."""

    STATE = ("subject_id", "actor_id", "channel", "steering", "occurred_at", "recorded_at")
    CONTENT = _EPISODE_CONTENT

    subject = models.ForeignKey(Subject, models.PROTECT, related_name="episodes", db_index=False)
    actor = models.ForeignKey(Actor, models.PROTECT, related_name="+", db_index=False)
    channel = models.CharField(max_length=8, choices=choices(Channel))
    kind = models.CharField(max_length=40)
    speaker = models.CharField(max_length=200, blank=True)
    text = models.TextField()
    uri = models.TextField(blank=True)
    digest = models.CharField(max_length=64, help_text="Equal for the same evidence sent again.")
    steering = models.BooleanField()
    occurred_at = models.DateTimeField(null=True)
    recorded_at = models.DateTimeField()

    class Meta:
        indexes = (
            models.Index(fields=["subject", "entry"], name="episode_by_subject"),
            models.Index(fields=["workspace", "entry"], name="episode_in_order"),
        )
        triggers = immutable(_EPISODE_CONTENT)

    def __str__(self) -> str:
        return str(self.id)


class Evidence(InWorkspace):
    """One writer's word that an episode supports or contradicts a fact."""

    STATE = (
        "fact_id",
        "episode_id",
        "actor_id",
        "channel",
        "stance",
        "epistemic",
        "trust",
        "outcome",
        "recorded_at",
    )
    CONTENT = ("quote",)

    fact = models.ForeignKey("memory.Fact", models.PROTECT, related_name="evidence")
    episode = models.ForeignKey(Episode, models.PROTECT, null=True, related_name="citations")
    actor = models.ForeignKey(Actor, models.PROTECT, related_name="+", db_index=False)
    channel = models.CharField(max_length=8, choices=choices(Channel))
    stance = models.CharField(max_length=12, choices=choices(Stance))
    epistemic = models.CharField(max_length=12, choices=choices(Epistemic))
    trust = models.CharField(max_length=8, choices=choices(Trust))
    outcome = models.BooleanField(default=False, help_text="Reports how a procedure turned out.")
    quote = models.TextField(blank=True)
    recorded_at = models.DateTimeField()

    class Meta:
        indexes = (models.Index(fields=["workspace", "entry"], name="evidence_in_order"),)
        triggers = immutable(["quote"])

    def __str__(self) -> str:
        return str(self.id)
