"""One fact with the words of its evidence. Recall and search give only ids, since those words are unreviewed."""

from typing import Any
from uuid import UUID

from memory.access import Caller
from memory.reading.episodes import episode_json
from memory.reading.facts import EVIDENCE_SHOWN, get_fact
from memory.reading.lineage import evidence_of

#: A longer episode is fetched by its id.
_LONGEST_INLINE = 4000


def fact_in_detail(caller: Caller, fact_id: UUID) -> dict[str, Any]:
    fact = get_fact(caller, fact_id)
    shown = fact.as_json()
    if fact.evidence and not fact.withheld:
        shown["evidence"] = []
        for each in evidence_of(caller, fact, EVIDENCE_SHOWN):
            if each.episode:
                episode = episode_json(caller, each.episode)
                if len(each.episode.text) > _LONGEST_INLINE:
                    episode["text"] = None
                words = {name: episode[name] for name in ("text", "kind", "speaker", "uri", "occurred_at")}
                shown["evidence"].append(
                    {"episode": episode["id"], "stance": each.stance, "quote": each.quote, **words}
                )
    return shown
