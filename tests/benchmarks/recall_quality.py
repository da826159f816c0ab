"""Evidence recall@10 on LoCoMo, through the API, with and without the facts' evidence.

ONRECORD_TEST_DATA=DIR python -m tests.benchmarks.recall_quality
"""

from collections import defaultdict
from statistics import fmean
from typing import Any

from tests.benchmarks.live_store import LiveStore, json_lines, live_store


def scores(store: LiveStore, conversation: Any, *, with_evidence: bool) -> list[float]:
    """For each question, the share of the turns that answer it that the top ten facts cover."""
    subject = conversation["subject"] + ("" if with_evidence else "-bare")
    facts = conversation["facts"]
    written = [
        {"subject": subject, "text": fact["text"], "evidence": fact["evidence"] if with_evidence else []}
        for fact in facts
    ]
    turns = defaultdict(set)
    for fact_id, fact in zip(store.know(written), facts, strict=True):
        turns[fact_id].update(fact["turns"])
    store.wait_for("indexing")
    shares = []
    for question in conversation["questions"]:
        found = store.recall(subject, question["query"])
        assert found["semantic"], "The embedding model is not available."
        covered = {turn for fact in found["facts"] for turn in turns[fact["id"]]}
        shares.append(len(covered & set(question["turns"])) / len(set(question["turns"])))
    return shares


def main() -> None:
    conversations = json_lines("locomo.jsonl")
    with live_store(ONRECORD_NLI_MODEL="off") as store:
        for label, with_evidence in (("with evidence", True), ("facts' text only", False)):
            each = [
                scores(store, conversation, with_evidence=with_evidence) for conversation in conversations
            ]
            pooled = [share for shares in each for share in shares]
            apart = " ".join(f"{fmean(shares):.3f}" for shares in each)
            print(f"{label}: {fmean(pooled):.3f} over {len(pooled)} questions ({apart})", flush=True)


if __name__ == "__main__":
    main()
