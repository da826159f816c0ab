from dataclasses import dataclass
from uuid import UUID


@dataclass(frozen=True)
class Scope:
    """What one erasure destroys."""

    workspace_id: UUID
    facts: frozenset[UUID] = frozenset()
    episodes: frozenset[UUID] = frozenset()
    subjects: frozenset[UUID] = frozenset()
    actors: frozenset[UUID] = frozenset()
    #: Every subject that those facts, episodes and subjects concern.
    about: frozenset[UUID] = frozenset()
    #: Ways to sign in that no other workspace uses.
    accounts: frozenset[UUID] = frozenset()
    #: Keys, names, aliases and addresses, for stores that know people by name and not by id.
    names: frozenset[str] = frozenset()
