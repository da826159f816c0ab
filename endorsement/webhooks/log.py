"""What an admin may read of a workspace's webhooks."""

from uuid import UUID

from django.db.models import QuerySet

from endorsement.models.webhook import Delivery, Webhook
from memory.access import Caller, Permission
from memory.errors import NotFound
from memory.reading.listing import Page, page


def visible_webhooks(caller: Caller) -> QuerySet[Webhook]:
    caller.require(Permission.ADMINISTER)
    return Webhook.objects.filter(workspace=caller.workspace_id).order_by("created_at", "id")


def get_webhook(caller: Caller, webhook_id: UUID, *, lock: bool = False) -> Webhook:
    found = visible_webhooks(caller).filter(id=webhook_id)
    webhook = (found.select_for_update() if lock else found).first()
    if webhook is None:
        raise NotFound("There is no such webhook.")
    return webhook


def delivery_log(webhook: Webhook, status: str | None, after: UUID | None, limit: int) -> Page[Delivery]:
    """Newest first."""
    deliveries = webhook.deliveries.filter(status=status) if status else webhook.deliveries.all()
    return page(deliveries, ["-number"], after, limit)
