"""Whatever keeps people's words outside the recorded rows has a module here, with `forget(scope)`.

Each runs inside the erasure's transaction, before the recorded rows are blanked.
"""
