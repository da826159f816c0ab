import uuid

import pytest

from tests.integrations.receiver import Receiver
from tests.integrations.remote import Remote

_NEW_WORKSPACES = """
from endorsement.actions.actors import enrol_with_token
from endorsement.actions.workspaces import create_workspace
from memory.enums import Role
for number in range(8):
    print(enrol_with_token(create_workspace(f"{prefix}-{number}"), "Ada", role=Role.ADMIN)[1])
"""


@pytest.fixture(scope="session")
def admin_tokens(served):
    """Each for a workspace of its own. Several are made at a time, since a command is slow to start."""

    def made():
        while True:
            code = f"prefix = {uuid.uuid4().hex!r}{_NEW_WORKSPACES}"
            yield from served.installation.run("shell", "-v0", "-c", code).split()

    return made()


@pytest.fixture
def remote_admin(served, admin_tokens):
    """The admin of a new workspace on the real server, in which Leena is one of the Patels."""
    admin = Remote(served, next(admin_tokens))
    admin.call("PUT", "/subjects", key="leena", name="Leena", groups=["patels"])
    return admin


@pytest.fixture
def receiver():
    with Receiver() as listening:
        yield listening
