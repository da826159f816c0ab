"""Follows `derived_from` backwards: from a premise to what was built on it."""

from collections import deque
from collections.abc import Iterator
from uuid import UUID

from endorsement.actions.states import states_of
from memory.models import Fact, FactState


def dependants(premise: FactState) -> list[tuple[UUID, str]]:
    """The id and epistemic type of each fact that is derived from this one."""
    # The exclusion says nothing new, but lets PostgreSQL use the partial index.
    derived = Fact.objects.filter(derived_from__contains=[premise.fact_id]).exclude(derived_from=[])
    return list(derived.values_list("id", "epistemic"))


def resting_on(premise: FactState) -> Iterator[FactState]:
    """All that is derived from it, at any remove. Each is read as it is given, so it can be changed."""
    waiting, seen = deque([premise]), {premise.fact_id}
    while waiting:
        basis = waiting.popleft()
        # What was derived from a fact before it was corrected now rests on the correction.
        for original in states_of({basis.corrects} - seen if basis.corrects else []):
            if original.corrected:
                seen.add(original.fact_id)
                waiting.append(original)
        for fact_id, _ in dependants(basis):
            if fact_id not in seen:
                seen.add(fact_id)
                (state,) = states_of([fact_id])
                waiting.append(state)
                yield state
