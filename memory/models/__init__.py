from memory.loading import modules_of
from memory.models.actor import Account, Actor, Token
from memory.models.conflict import Conflict, ConflictState
from memory.models.episode import Episode, Evidence
from memory.models.fact import Fact, FactState
from memory.models.subject import Membership, Subject
from memory.models.workspace import Domain, Workspace

__all__ = [
    "Account",
    "Actor",
    "Conflict",
    "ConflictState",
    "Domain",
    "Episode",
    "Evidence",
    "Fact",
    "FactState",
    "Membership",
    "Subject",
    "Token",
    "Workspace",
]

modules_of(__name__)
