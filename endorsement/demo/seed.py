from django.db import transaction

from endorsement.actions.actors import put_actor
from endorsement.actions.subjects import register_subject
from endorsement.actions.workspaces import create_workspace
from endorsement.actions.write import operator
from endorsement.demo.people import EVERYONE, HOUSEHOLD
from endorsement.models.demo import Demo
from memory.access import Caller


def seed() -> Caller:
    """Gives the demo workspace's operator."""
    if demo := Demo.objects.first():
        return operator(demo.workspace_id)
    with transaction.atomic():
        caller = create_workspace("demo")
        Demo.objects.create(workspace=caller.workspace)
        register_subject(caller, "leena", name="Leena", groups=[HOUSEHOLD])
        for part in EVERYONE:
            put_actor(caller, part.name, role=part.role, grant=part.grant, trust=part.trust)
    return caller
