"""Turning a file into bodies for `POST /facts`, with no database. Start at `reading.read_file`."""
