"""Erasure: working out what goes, and destroying it everywhere while the ledger still verifies."""
