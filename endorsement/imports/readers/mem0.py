"""Memories as Mem0 lists them."""

from typing import Any

from endorsement.imports.readers.rows import Format, Place, Record, RowError

# A memory belongs to the narrowest of these that it has.
_OWNERS = ("user_id", "agent_id", "app_id", "run_id")


def recognises(value: dict[str, Any]) -> bool:
    return "memory" in value and "subject" not in value and any(key in value for key in (*_OWNERS, "hash"))


def records(place: Place, memory: dict[str, Any]) -> list[Record]:
    metadata = memory.get("metadata") or {}
    if not isinstance(metadata, dict):
        raise RowError("metadata must be a JSON object.")
    categories = memory.get("categories") or []
    kept = {"mem0_id": memory.get("id"), "categories": categories}
    fields = {
        "subject": next((memory[key] for key in _OWNERS if memory.get(key)), None),
        "text": memory["memory"],
        "domain": "health" if isinstance(categories, list) and "health" in categories else None,
        "date": memory.get("created_at") or memory.get("updated_at"),
        "valid_until": memory.get("expiration_date"),
        "metadata": {key: value for key, value in kept.items() if value} | metadata,
    }
    return [Record(place, Format.MEM0, {key: value for key, value in fields.items() if value})]
