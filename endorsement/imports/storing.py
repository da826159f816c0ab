"""Storing a file's rows. Their channel is `import`, which quarantines them and makes a repeat add nothing."""

from collections.abc import Iterator
from datetime import datetime

from endorsement.actions.write import writing
from endorsement.imports.batches import Ready, batches, failure
from endorsement.imports.exported import ExportedIds
from endorsement.imports.outcomes import Outcome, Tally, outcome_for
from endorsement.imports.readers.reading import Reading
from endorsement.imports.together import Proposer, proposing
from endorsement.imports.uploads import admin_of, move_on
from endorsement.models.upload import Stage, Upload, UploadedFact
from memory.access import Permission
from memory.enums import Channel
from memory.errors import Refusal


def store_rows(upload: Upload, reading: Reading) -> Iterator[list[Outcome]]:
    """Import what is left of the upload, giving each batch's outcomes once they are committed."""
    caller = admin_of(upload.actor_id, Channel.IMPORT)
    exported = ExportedIds(caller, reading.premises)
    tally = Tally.from_json(upload.report if upload.done else {})
    for batch in batches(caller, reading, after=upload.done):
        caller = admin_of(upload.actor_id, Channel.IMPORT)
        with writing(caller, Permission.ADMINISTER) as write:
            exported.look_up(batch)
            with proposing(write, [item.claim for item in batch.ready]) as proposer:
                outcomes = [
                    _store(proposer, item, exported, write.now) if isinstance(item, Ready) else item
                    for item in batch.items
                ]
            if batch.through == upload.done:
                continue
            tally.add(outcomes)
            if upload.by_command:
                # They go to the terminal. Not storing them leaves nothing here for an erasure to miss.
                tally.remarks.clear()
            # Under the same lock as an erasure, so that no row of a cancelled upload commits after it.
            move_on(upload, Stage.IMPORTING, done=batch.through, total=reading.total, report=tally.as_json())
            _link(upload, outcomes)
        yield outcomes


def _store(proposer: Proposer, item: Ready, exported: ExportedIds, now: datetime) -> Outcome:
    state, created = exported.original(item), False
    if state is None:
        try:
            proposed = proposer.propose(exported.linked(item))
        except Refusal as refusal:
            return failure(item.row, refusal)
        state, created = proposed.state, proposed.created
    exported.remember(item, state.fact_id)
    return outcome_for(item.row.place, item.row.body, state, now, created=created)


def _link(upload: Upload, outcomes: list[Outcome]) -> None:
    facts = (outcome.endorsable for outcome in outcomes if outcome.endorsable)
    UploadedFact.objects.bulk_create(
        [UploadedFact(upload=upload, fact_id=fact, version=version) for fact, version in facts],
        ignore_conflicts=True,
    )
