"""Bringing facts in from files: reading them, storing them and endorsing an upload."""
