"""How background work is queued and scheduled."""
