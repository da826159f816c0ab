"""A fact's lineage in W3C PROV. Being drawn from a `Lineage`, it shows only what the reader may see."""

import json
from typing import Any
from urllib.parse import quote
from uuid import UUID

from prov.model import PROV, ProvDocument

from memory.enums import PEOPLE, Stance
from memory.reading.episodes import episode_json
from memory.reading.fact_view import FactView
from memory.reading.lineage import Lineage

_NAMESPACES = {
    "onrecord": "urn:onrecord:term:",
    "fact": "urn:onrecord:fact:",
    "episode": "urn:onrecord:episode:",
    "event": "urn:onrecord:event:",
    "actor": "urn:onrecord:actor:",
    "origin": "urn:onrecord:origin:",
}


def as_prov(lineage: Lineage) -> dict[str, Any]:
    """PROV-JSON: facts and episodes are entities, changes of standing are activities, actors are agents."""
    document = ProvDocument()
    for prefix, uri in _NAMESPACES.items():
        document.add_namespace(prefix, uri)
    related = (
        lineage.fact,
        *lineage.premises,
        *lineage.dependants,
        *lineage.predecessors,
        *lineage.successors,
    )
    facts = {fact.id: fact for fact in related}
    for fact in facts.values():
        _fact(document, fact)
        _derivations(document, fact, facts)
    _history(document, lineage)
    _evidence(document, lineage)
    serialised: dict[str, Any] = json.loads(str(document.unified().serialize(format="json")))
    return serialised


def _terms(**values: object) -> dict[Any, Any]:
    return {f"onrecord:{name}": value for name, value in values.items() if value is not None}


def _fact(document: ProvDocument, fact: FactView) -> None:
    attributes = _terms(
        subject=fact.subject or None,
        text=fact.text,
        domain=fact.domain,
        epistemic=str(fact.epistemic),
        status=str(fact.status),
        origin=fact.origin,
        validFrom=fact.valid_from,
        validUntil=fact.valid_until,
    )
    document.entity(
        f"fact:{fact.id}", {"prov:type": document.valid_qualified_name("onrecord:Fact"), **attributes}
    )


def _derivations(document: ProvDocument, fact: FactView, facts: dict[UUID, FactView]) -> None:
    for premise in fact.derived_from:
        if premise in facts:
            document.wasDerivedFrom(f"fact:{fact.id}", f"fact:{premise}")
    for other in facts.values():
        if fact.corrects == other.id or other.superseded_by == fact.id:
            document.wasRevisionOf(f"fact:{fact.id}", f"fact:{other.id}")


def _history(document: ProvDocument, lineage: Lineage) -> None:
    fact = f"fact:{lineage.fact.id}"
    for place, event in enumerate(lineage.history):
        activity, agent = f"event:{lineage.fact.id}.{place}", f"actor:{event.actor_id}"
        details = _terms(event=event.event, standing=event.standing, reason=event.reason, path=event.path)
        document.activity(activity, event.at, event.at, details)
        kind = PROV["Person"] if event.role in PEOPLE else PROV["SoftwareAgent"]
        document.agent(agent, {"prov:type": kind, "prov:label": event.by})
        role = {"prov:role": event.role, **_terms(capacity=event.capacity)}
        document.wasAssociatedWith(activity, agent, other_attributes=role)
        if place == 0:
            document.wasGeneratedBy(fact, activity, event.at)
            document.wasAttributedTo(fact, agent)
        else:
            document.used(activity, fact, event.at)


def _evidence(document: ProvDocument, lineage: Lineage) -> None:
    fact = f"fact:{lineage.fact.id}"
    for testimony in lineage.evidence:
        if testimony.episode is None:
            continue
        shown, episode = episode_json(lineage.caller, testimony.episode), f"episode:{testimony.episode.id}"
        attributes = _terms(**{name: shown[name] for name in ("text", "speaker", "kind", "uri")})
        attributes |= _terms(occurredAt=shown["occurred_at"])
        document.entity(
            episode, {"prov:type": document.valid_qualified_name("onrecord:Episode"), **attributes}
        )
        origin = f"origin:{quote(shown['origin'], safe='')}"
        document.agent(origin, {"prov:label": shown["origin"]})
        document.wasAttributedTo(episode, origin)
        details = _terms(stance=testimony.stance, quote=testimony.quote)
        if testimony.stance == Stance.SUPPORTS:
            document.hadPrimarySource(fact, episode, other_attributes=details)
        else:
            document.wasInfluencedBy(fact, episode, other_attributes=details)
