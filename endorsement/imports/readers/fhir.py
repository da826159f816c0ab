"""FHIR AllergyIntolerance resources (STU3, R4 and R5), alone or as the entries of a Bundle."""

import re
from typing import Any

from endorsement.imports.readers.rows import Format, Notes, Place, Record, RowError, Skip, quoted

# SNOMED CT: no known allergy, and no known drug, food, environmental or latex allergy.
_NO_KNOWN_ALLERGY = frozenset({"716186003", "409137002", "429625007", "428607008", "716184000", "1003774007"})
_PATIENT_ID = re.compile(r"(?:Patient/|urn:uuid:|urn:oid:)([^/]+)(?:/_history/[^/]+)?$")


class Patients:
    """The Patient resources met so far. A file is read twice, so by the second time these are all of them."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[str, str]] = {}

    def learn(self, address: str, patient: dict[str, Any]) -> None:
        key = _text(patient, "id") or _key(address)
        parts = [*_all(patient, "name", 0, "given"), _text(patient, "name", 0, "family")]
        name = _text(patient, "name", 0, "text") or " ".join(p for p in parts if p and isinstance(p, str))
        for alias in (key, _key(address)):
            if alias:
                self._known[alias] = (key, name)

    def find(self, allergy: dict[str, Any]) -> tuple[str, str]:
        """The patient's key and name."""
        reference, shown = _text(allergy, "patient", "reference"), _text(allergy, "patient", "display")
        if reference.startswith("#"):
            # A contained patient's id means something only inside this one resource.
            own = Patients()
            for resource in _all(allergy, "contained"):
                own.learn("", resource)
            name = own._known.get(reference[1:], ("", ""))[1] or shown
            return name, name
        key, name = self._known.get(_key(reference), (_key(reference), ""))
        return key or _text(allergy, "patient", "identifier", "value") or shown, shown or name


def recognises(value: dict[str, Any]) -> bool:
    return "resourceType" in value or bool(_text(value, "resource", "resourceType"))


def records(place: Place, value: dict[str, Any], patients: Patients, notes: Notes) -> list[Record | Skip]:
    resource = value if "resourceType" in value else value["resource"]
    kind = _text(resource, "resourceType")
    if kind == "AllergyIntolerance":
        return [_allergy(place, resource, patients)]
    if kind == "Patient":
        patients.learn(_text(value, "fullUrl"), resource)
    elif kind == "Bundle" and resource.get("entry"):
        raise RowError("This is a Bundle inside a Bundle. Save it as a file of its own.")
    else:
        notes.add("FHIR resources other than AllergyIntolerance are not imported.")
    return []


def _allergy(place: Place, allergy: dict[str, Any], patients: Patients) -> Record | Skip:
    if allergy.get("modifierExtension"):
        raise RowError(
            "It has a modifierExtension, which may change its meaning in a way that we cannot know."
        )
    reactions = _all(allergy, "reaction")
    allergen = _concept(allergy.get("code")) or _concept(_at(reactions, 0, "substance"))
    if any(_text(coding, "code") in _NO_KNOWN_ALLERGY for coding in _all(allergy, "code", "coding")):
        return Skip(place, f"It records that there is no allergy: {quoted(allergen or 'no known allergy')}.")
    if not allergen:
        raise RowError("The allergen is not named: code has neither text nor a display.")
    key, name = patients.find(allergy)
    signs = [sign for reaction in reactions for sign in _all(reaction, "manifestation")]
    # Criticality is the risk of the next reaction, so it outranks how the past ones went.
    severities = (
        ["severe"] if allergy.get("criticality") == "high" else [_text(r, "severity") for r in reactions]
    )
    fields = {
        "subject": key,
        "name": name,
        "allergen": [allergen],
        "allergy_type": _code(allergy.get("type")),
        "category": "food" if "food" in _all(allergy, "category") else _text(allergy, "category", 0),
        "severity": list(filter(None, severities)),
        "status": _code(allergy.get("clinicalStatus")),
        "verification": _code(allergy.get("verificationStatus")),
        "valid_from": _text(allergy, "onsetDateTime") or _text(allergy, "onsetPeriod", "start"),
        "date": _text(allergy, "recordedDate") or _text(allergy, "assertedDate"),
        "speaker": _text(allergy, "asserter", "display") or _text(allergy, "recorder", "display"),
        "reaction": list(filter(None, (_concept(_at(sign, "concept") or sign) for sign in signs))),
        "notes": list(filter(None, (_text(note, "text") for note in _all(allergy, "note")))),
    }
    return Record(place, Format.FHIR, {field: value for field, value in fields.items() if value})


def _key(reference: str) -> str:
    found = _PATIENT_ID.search(reference)
    return found[1] if found else reference


def _concept(concept: Any) -> str:
    displays = (_text(coding, "display") for coding in _all(concept, "coding"))
    return _text(concept, "text") or next(filter(None, displays), "")


def _code(concept: Any) -> str:
    """A plain code in STU3, and a CodeableConcept since."""
    return concept if isinstance(concept, str) else _text(concept, "coding", 0, "code") or _concept(concept)


def _at(value: Any, *path: str | int) -> Any:
    for step in path:
        try:
            value = None if isinstance(value, str) else value[step]
        except (LookupError, TypeError):
            return None
    return value


def _text(value: Any, *path: str | int) -> str:
    found = _at(value, *path)
    return found.strip() if isinstance(found, str) else ""


def _all(value: Any, *path: str | int) -> list[Any]:
    found = _at(value, *path)
    return found if isinstance(found, list) else []
