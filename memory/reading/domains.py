from collections.abc import Sequence

from django.db.models import QuerySet

from memory.access import Caller
from memory.errors import Forbidden, Invalid
from memory.models import Domain


def visible_domains(caller: Caller) -> QuerySet[Domain]:
    domains = Domain.objects.filter(workspace=caller.workspace_id).order_by("name")
    return domains if caller.domain_ids is None else domains.filter(id__in=caller.domain_ids)


def named_domains(caller: Caller, names: Sequence[str], field: str) -> list[Domain]:
    known = {domain.name: domain for domain in visible_domains(caller)}
    for name in names:
        if name in known:
            continue
        if caller.domain_ids is not None:
            raise Forbidden(f"The domain {name!r} is outside your grant.")
        raise Invalid(field, f"There is no domain {name!r}. Choose from: {', '.join(known)}.")
    return [known[name] for name in names]
