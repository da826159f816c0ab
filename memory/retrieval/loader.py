"""Holds a model for the life of a process, and lets the process carry on without it."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

logger = logging.getLogger(__name__)

#: How long a model that would not load is left alone.
RETRY_SECONDS = 60

Model = TypeVar("Model")


class Loader(Generic[Model]):
    def __init__(self, load: Callable[[str], Model]) -> None:
        self._load = load
        self._lock = threading.Lock()
        self._loaded: dict[str, Model] = {}
        self._next_try: dict[str, float] = {}

    def has(self, name: str) -> bool:
        return name in self._loaded

    def get(self, name: str) -> Model | None:
        """Give the model, waiting for it to load. None if it is switched off or cannot be had."""
        if name and name not in self._loaded:
            with self._lock:
                self._try(name)
        return self._loaded.get(name)

    def get_if_ready(self, name: str) -> Model | None:
        """Give the model if it is loaded, and otherwise start loading it for a later caller."""
        if name and self._is_due(name) and not self._lock.locked():
            threading.Thread(target=self.get, args=(name,), name="model-loader", daemon=True).start()
        return self._loaded.get(name)

    def _is_due(self, name: str) -> bool:
        return name not in self._loaded and time.monotonic() >= self._next_try.get(name, 0)

    def _try(self, name: str) -> None:
        if not self._is_due(name):
            return
        try:
            self._loaded[name] = self._load(name)
        except Exception as error:
            self._next_try[name] = time.monotonic() + RETRY_SECONDS
            logger.warning("The model %s is not available: %s", name, error)
