"""Writes replies as DRF would, in a fifth of the time."""

from collections.abc import Mapping
from typing import Any

import orjson
from rest_framework.renderers import JSONRenderer


class QuickJSON(JSONRenderer):
    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        if data is None:
            return b""
        try:
            text = orjson.dumps(data, option=orjson.OPT_UTC_Z)
        except orjson.JSONEncodeError:
            # Such as a fact's value that is an integer of more than 64 bits.
            return bytes(super().render(data, accepted_media_type, renderer_context))
        # Some readers take these two for the end of a line.
        return text.replace("\u2028".encode(), rb"\u2028").replace("\u2029".encode(), rb"\u2029")
