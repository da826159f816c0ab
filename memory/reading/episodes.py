from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from memory.access import Caller
from memory.errors import NotFound
from memory.models import Episode, Evidence


def visible_episodes(caller: Caller, known_at: datetime | None = None) -> QuerySet[Episode]:
    episodes = Episode.objects.filter(caller.scope(domain=None))
    if known_at:
        episodes = episodes.filter(recorded_at__lte=known_at)
    if caller.domain_ids is None:
        return episodes
    # An episode has no domain of its own, so it takes those of all the facts that cite it.
    citations = Evidence.objects.filter(episode=OuterRef("pk"))
    return episodes.filter(Exists(citations), ~Exists(citations.exclude(fact__domain__in=caller.domain_ids)))


def get_episode(caller: Caller, episode_id: UUID) -> Episode:
    episode = visible_episodes(caller).select_related("subject", "actor").filter(id=episode_id).first()
    if episode is None:
        raise NotFound("There is no such episode.")
    return episode


def episode_json(caller: Caller, episode: Episode) -> dict[str, Any]:
    withheld = episode.steering and caller.is_agent
    words = {
        name: None if withheld else getattr(episode, name) for name in ("text", "speaker", "uri", "kind")
    }
    return {
        "id": episode.id,
        "subject": episode.subject.key,
        **{name: value or None for name, value in words.items()},
        "withheld": withheld,
        "origin": f"{episode.channel}:{episode.actor}",
        "occurred_at": episode.occurred_at,
        "recorded_at": episode.recorded_at,
    }
