"""The SQL that says which passages a search may read. Every filter is in it, ahead of any ranking."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from memory.access import Caller
from memory.enums import LIVE
from memory.reading.selection import IN_FORCE, Selection

_STANDINGS = "ARRAY[" + ", ".join(f"'{status}'" for status in LIVE) + "]"
_FACT_TIER = f"""coalesce(CASE WHEN {IN_FORCE} THEN array_position({_STANDINGS}, s.standing::text) END,
    {len(LIVE) + 1})"""

# OFFSET 0 keeps a lookup by key. The planner would otherwise hash a whole table that it thinks is small,
# and a subject's cost would grow with its workspace.
_FACTS = """
    SELECT s.fact_id AS id, {tier} AS tier, s.critical, f.entry
    FROM memory_factstate s, LATERAL (SELECT * FROM memory_fact WHERE id = s.fact_id OFFSET 0) f
    WHERE {where}"""
_EPISODES = "SELECT e.id, 1 AS tier, false AS critical, e.entry FROM memory_episode e WHERE {where}"
_ONLY_CITED_WITHIN_GRANT = """(
    SELECT bool_and(f.domain_id = ANY(%(domains)s::uuid[]))
    FROM memory_evidence v JOIN memory_fact f ON f.id = v.fact_id WHERE v.episode_id = e.id)"""


@dataclass(frozen=True)
class Source:
    #: A query for the facts or episodes that may be returned: `id`, `tier`, `critical` and `entry`.
    owners: str
    #: The column of a passage that holds such an id.
    key: str
    #: Which of their passages, as `p`, may be matched.
    passages: str
    params: dict[str, Any]
    #: The subjects that were named, or None for all that the caller may read.
    subject_ids: Sequence[UUID] | None
    tiers: Sequence[int]

    def of_tier(self, tier: int) -> "Source":
        return replace(self, owners=f"SELECT * FROM ({self.owners}) o WHERE tier = {tier:d}", tiers=[tier])


def fact_source(selection: Selection) -> Source:
    where, params = selection.where()
    # An episode may be cited from another domain too, so a caller limited to domains matches on facts alone.
    passages = "NOT p.covered" if selection.caller.domain_ids is None else "p.episode_id IS NULL"
    if selection.known_at is not None:
        passages += " AND p.known_from <= %(known_at)s"
    tiers = [tier for tier, status in enumerate(LIVE, start=1) if status in selection.statuses]
    if selection.upcoming or len(tiers) < len(set(selection.statuses)):
        tiers.append(len(LIVE) + 1)
    owners = _FACTS.format(tier=_FACT_TIER, where=where)
    return Source(owners, "fact_id", passages, params, selection.subject_ids, tiers)


def episode_source(caller: Caller, subject_ids: Sequence[UUID] | None) -> Source:
    params: dict[str, Any] = {"workspace": caller.workspace_id}
    clauses = ["e.workspace_id = %(workspace)s", "e.salt IS NOT NULL"]
    subjects = subject_ids if subject_ids is not None else caller.readable_ids
    if subjects is not None:
        clauses.append("e.subject_id = ANY(%(subjects)s::uuid[])")
        params["subjects"] = list(subjects)
    if caller.domain_ids is not None:
        clauses.append(_ONLY_CITED_WITHIN_GRANT)
        params["domains"] = list(caller.domain_ids)
    if caller.is_agent:
        clauses.append("NOT e.steering")
    owners = _EPISODES.format(where=" AND ".join(clauses))
    return Source(owners, "episode_id", "p.fact_id IS NULL", params, subject_ids, [1])
