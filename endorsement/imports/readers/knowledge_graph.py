"""The file of the MCP memory server: entities with observations, and relations between them."""

from typing import Any

from endorsement.imports.readers.rows import Format, Place, Record, RowError, Skip, quoted

# The server's names for the ends and the kind of a relation, then those of Mem0's graph.
_RELATIONS = (("from", "relationType", "to"), ("source", "relationship", "target"))


def recognises(value: dict[str, Any]) -> bool:
    return (
        "observations" in value
        or "entityType" in value
        or any(kind in value and start in value and "text" not in value for start, kind, _ in _RELATIONS)
    )


def records(place: Place, value: dict[str, Any]) -> list[Record | Skip]:
    if "observations" in value or "entityType" in value:
        return _observations(place, value)
    return [_relation(place, value)]


def _observations(place: Place, entity: dict[str, Any]) -> list[Record | Skip]:
    name, observations = entity.get("name"), entity.get("observations") or []
    if not isinstance(observations, list):
        raise RowError("observations must be a list.")
    if not observations:
        return [Skip(place, f"The entity {quoted(name)} has no observations.")]
    about = {"subject": name, "entity": name}
    if kind := entity.get("entityType"):
        about["metadata"] = {"entity_type": kind}
    return [Record(place, Format.KNOWLEDGE_GRAPH, {**about, "text": text}) for text in observations]


def _relation(place: Place, relation: dict[str, Any]) -> Record:
    keys = next(keys for keys in _RELATIONS if keys[1] in relation)
    for key in keys:
        if not isinstance(relation.get(key), str) or not relation[key].strip():
            raise RowError(f"The relation has no {quoted(key)}.")
    start, kind, end = (relation[key].strip() for key in keys)
    verb = kind.replace("_", " ")
    # No attribute: an entity can have many relations of one kind, and they would count as rivals.
    fields = {
        "subject": start,
        "text": f"{start} {verb.lower() if verb.isupper() else verb} {end}",
        "metadata": {"relation": kind, "to": end},
    }
    return Record(place, Format.KNOWLEDGE_GRAPH, fields)
