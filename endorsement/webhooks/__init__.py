"""Tells other systems what has happened. It follows the ledger, so a write waits for none of it."""
