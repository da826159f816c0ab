"""Triggers that stop a mistake. They cannot stop the owner of the tables; verification catches that."""

import pgtrigger


def no_truncate() -> pgtrigger.Trigger:
    # TRUNCATE fires no row-level trigger, so it needs a guard of its own.
    return pgtrigger.Trigger(
        name="no_truncate",
        level=pgtrigger.Statement,
        when=pgtrigger.Before,
        operation=pgtrigger.Truncate,
        func="RAISE EXCEPTION USING MESSAGE = 'Cannot truncate ' || TG_TABLE_NAME;",
    )


def append_only() -> list[pgtrigger.Trigger]:
    return [
        pgtrigger.Protect(name="append_only", operation=pgtrigger.Update | pgtrigger.Delete),
        no_truncate(),
    ]
