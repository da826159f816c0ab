"""How relevant each passage is to a question. Pure arithmetic, after every filter has been applied."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from memory.retrieval.question import Question
from memory.retrieval.rows import NO_WITNESS, Floats, Rows

#: The parts of a relevance, which add up to 1 at most. The last two only settle near ties.
MEANING_WEIGHT = 0.65
KEYWORD_WEIGHT = 0.32
RECENCY_WEIGHT = 0.01
SALIENCE_WEIGHT = 0.02
RECENCY_HALF_LIFE = timedelta(days=180)
#: Further independent witnesses than this add no salience.
ENOUGH_WITNESSES = 3

#: BM25's usual saturation. Length counts for less than usual, since passages are all short.
SATURATION = 1.2
LENGTH_PENALTY = 0.3
#: Added to each keyword's weight, so that matching more of a question counts even when the words are common.
COORDINATION = 1.0
#: With few passages their mean is mostly the answer itself. At this many, half of it is discounted.
HALF_TRUSTED_MEAN = 20

#: The relevance floor. Unrelated sentences rarely reach the first cosine; a shared keyword lowers the bar.
RELATED = 0.25
RELATED_WITH_KEYWORD = 0.2
#: Holding this share of a question's keywords is enough, whatever the model thinks.
ENOUGH_KEYWORDS = 0.5


@dataclass(frozen=True)
class Hit:
    id: UUID
    relevance: float
    parts: dict[str, float]


@dataclass(frozen=True)
class Meaning:
    """A question's unit vector, and that of the name in it."""

    query: Floats
    name: Floats | None
    #: The cosine that this model gives to unrelated texts.
    baseline: float

    @property
    def topic(self) -> Floats:
        """The query with the name's direction taken out."""
        return self.query if self.name is None else unit(self.query - (self.query @ self.name) * self.name)


@dataclass(frozen=True)
class Background:
    """What is usual among the passages being searched. A match counts for as much as it departs from this."""

    size: int
    #: How many of them hold each of the question's keywords.
    frequencies: Floats
    length: float
    mean: Floats | None


class Passages:
    """All that can be worked out of the rows before the question's vector is ready."""

    def __init__(self, rows: Rows, question: Question) -> None:
        self.rows = rows
        cited = rows.cited_terms.each()
        self.counts = np.zeros((len(question.keywords), len(rows)), np.float32)
        for counts, keyword in zip(self.counts, question.keywords, strict=True):
            in_own, in_cited = rows.terms.holding(keyword.forms), rows.cited_terms.holding(keyword.forms)
            # One message can support several facts. A word that one of them took up belongs to that one.
            taken = {cited[index] for index in np.flatnonzero(in_own & in_cited).tolist()}
            for index in np.flatnonzero(in_cited & ~in_own).tolist() if taken else ():
                in_cited[index] = cited[index] not in taken
            counts += in_own
            counts += in_cited
        self.lengths = rows.terms.lengths + rows.cited_terms.lengths
        self.embedded, self.vectors = rows.details["embedded"], rows.vectors
        self.recency, self.salience = _recency(rows), _salience(rows)

    def background(self) -> Background:
        embedded = len(self.vectors)
        return Background(
            size=len(self.rows),
            frequencies=(self.counts > 0).sum(axis=1, dtype=np.float32),
            length=float(self.lengths.mean()),
            mean=self.vectors.mean(axis=0) if embedded else None,
        )


def unit(vector: Floats) -> Floats:
    return vector / np.float32(max(float(np.linalg.norm(vector)), 1e-6))


def distinctive(meaning: Meaning, background: Background) -> Floats:
    """The query less what it shares with the passages at large, such as a name or a manner of speaking."""
    query, mean = meaning.query, background.mean
    if mean is None:
        return meaning.topic
    shared = min(max(float(query @ mean) / max(float(mean @ mean), 1e-6), 0.0), 1.0)
    apart = unit(query - np.float32(shared * background.size / (background.size + HALF_TRUSTED_MEAN)) * mean)
    return apart if meaning.name is None else unit(apart + meaning.topic)


def keyword_weights(question: Question, background: Background) -> Floats:
    frequencies = background.frequencies
    weights: Floats = np.log1p((background.size - frequencies + 0.5) / (frequencies + 0.5)) + COORDINATION
    names = np.array([keyword.is_name for keyword in question.keywords], bool)
    topical = weights[~names & (frequencies > 0)]
    if topical.size:
        # Who is asked about matters as much as what, however many of the facts name them.
        weights[names] = np.maximum(weights[names], topical.mean())
    return weights


def best_hits(
    passages: Passages, question: Question, meaning: Meaning | None, background: Background, limit: int
) -> list[Hit]:
    """Give the facts or episodes above the relevance floor: by tier, then best passage, then newest."""
    details = passages.rows.details
    relevant = _above_floor(passages, question, meaning)
    if not relevant.any():
        return []
    parts = {
        "meaning": MEANING_WEIGHT * _closeness(passages, meaning, background),
        "keywords": KEYWORD_WEIGHT * _bm25(passages, question, background),
        "recency": RECENCY_WEIGHT * passages.recency,
        "salience": SALIENCE_WEIGHT * passages.salience,
    }
    totals = np.sum(list(parts.values()), axis=0)
    order = np.lexsort((-details["serial"], -totals.round(6), details["tier"]))
    hits: dict[bytes, Hit] = {}
    for index in order[relevant[order]]:
        if len(hits) == limit:
            break
        if (owner := details["owner"][index].tobytes()) not in hits:
            explained = {name: round(float(values[index]), 4) for name, values in parts.items()}
            hits[owner] = Hit(UUID(bytes=owner), round(float(totals[index]), 4), explained)
    return list(hits.values())


def _bm25(passages: Passages, question: Question, background: Background) -> Floats:
    damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * passages.lengths / background.length)
    scores: Floats = keyword_weights(question, background) @ (passages.counts / (passages.counts + damping))
    return scores / np.float32(max(float(scores.max()), 1e-6))


def _closeness(passages: Passages, meaning: Meaning | None, background: Background) -> Floats:
    closeness = np.zeros(len(passages.rows), np.float32)
    if meaning and len(passages.vectors):
        closeness[passages.embedded] = passages.vectors @ distinctive(meaning, background)
    return closeness.clip(0, 1)


def _recency(rows: Rows) -> Floats:
    # Against the newest passage and not the clock, so that the same question gets the same answer tomorrow.
    dated = rows.details["dated"]
    recency: Floats = 0.5 ** (
        (dated.max(initial=0) - dated) / (RECENCY_HALF_LIFE / timedelta(microseconds=1))
    )
    return recency


def _salience(rows: Rows) -> Floats:
    owners, witnesses = rows.details["owner"].tolist(), rows.details["witness"].tolist()
    further = np.zeros(len(rows), np.float32)
    if len(set(owners)) < len(owners):
        pairs = set(zip(owners, witnesses, strict=True))
        support = Counter(owner for owner, witness in pairs if witness != NO_WITNESS)
        further[:] = [support[owner] - 1 for owner in owners]
    salience: Floats = ((further / (ENOUGH_WITNESSES - 1)).clip(0, 1) + rows.details["critical"]) / 2
    return salience


def _above_floor(passages: Passages, question: Question, meaning: Meaning | None) -> NDArray[np.bool_]:
    if question.is_overview:
        return np.ones(len(passages.rows), bool)
    topical = [keyword for keyword in question.keywords if not keyword.is_name]
    held = passages.counts[np.array([not keyword.is_name for keyword in question.keywords], bool)] > 0
    # A word that nothing holds counts twice: "tyre pressure" is not about the pressure cooker.
    wanted = len(topical) + int((~held.any(axis=1)).sum())
    relevant: NDArray[np.bool_] = held.sum(axis=0) >= max(ENOUGH_KEYWORDS * wanted, 1)
    # One ideograph is part of too many words to be a sign by itself.
    telling = np.array([len(keyword.forms[0]) > 1 for keyword in topical], bool)
    has_keyword = held[telling].any(axis=0)
    if meaning is None or not len(passages.vectors):
        relevant |= has_keyword
        return relevant
    embedded = passages.embedded
    bar = np.where(has_keyword[embedded], RELATED_WITH_KEYWORD, RELATED)
    relevant[embedded] |= _topical_cosines(passages.vectors, meaning) >= bar
    relevant |= has_keyword & ~embedded
    return relevant


def _topical_cosines(vectors: Floats, meaning: Meaning) -> Floats:
    """Cosines with the query. Sentences that share only a name are close, so its direction is left out."""
    if meaning.name is None:
        return (vectors @ meaning.query - np.float32(meaning.baseline)) / np.float32(1 - meaning.baseline)
    cosines: Floats = vectors @ meaning.topic / np.sqrt(np.maximum(1 - (vectors @ meaning.name) ** 2, 1e-3))
    return cosines
