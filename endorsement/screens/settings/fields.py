from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.safestring import SafeString


class Lines(forms.Field):
    """A list typed one item a line. Commas would not do, since a key can hold one."""

    widget = forms.Textarea({"rows": 2, "autocapitalize": "none", "spellcheck": "false"})

    def to_python(self, value: Any) -> list[str]:
        return [line.strip() for line in (value or "").splitlines() if line.strip()]

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value


def seen_field() -> forms.IntegerField:
    """The version that the form was filled from."""
    return forms.IntegerField(widget=forms.HiddenInput, error_messages={"required": "Open the form again."})


def explained(label: str, explanation: str) -> SafeString:
    return format_html("{}<small>{}</small>", label, explanation)
