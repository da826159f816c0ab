from audit.models.checkpoint import Checkpoint
from audit.models.log import Entry, Log

__all__ = ["Checkpoint", "Entry", "Log"]
