from django.db import models

from memory.models import Actor


class Mailbox(models.Model):
    """How far a person's reminders have got. Its lock lets one worker write to them at a time.

    Facts join a workspace's queue in order of time, so one time stands for all that came before it.
    """

    actor = models.OneToOneField(Actor, models.CASCADE, primary_key=True, related_name="mailbox")
    told_through = models.DateTimeField(null=True, help_text="The last critical arrival they were told of.")
    chased_through = models.DateTimeField(null=True, help_text="The last one they were told is overdue.")
    wants_digest = models.BooleanField(default=True)
    digest_on = models.DateField(null=True, help_text="The day of the last digest, in the workspace's zone.")
    sent_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True, help_text="Null once a later mail has gone out.")
    failure = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return str(self.actor_id)
