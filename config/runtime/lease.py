"""A claim on a home's embedded services: they run while anyone holds one."""

import contextlib
import os
import sys
from collections.abc import Sequence
from typing import Self

import psutil

from config.runtime import postgres, programs
from config.runtime.child import read_note, wait_for_exit
from config.runtime.errors import StartupError
from config.runtime.home import Home
from config.runtime.keeper import READY
from config.runtime.locks import Lock, is_held


class Lease:
    def __init__(self, home: Home, services: Sequence[str]) -> None:
        self._home = home
        self._services = services
        self._claim = Lock(home.run / "users.lock")

    def __enter__(self) -> Self:
        if self._services:
            programs.install()
            self._home.prepare()
            try:
                with self._gate():
                    self._claim.acquire(shared=True)
                    self._ensure_keeper()
            except BaseException:
                self.__exit__()
                raise
        return self

    def __exit__(self, *_: object) -> None:
        if not self._services or not self._home.run.exists():
            return
        with self._gate():
            self._claim.release()
            # The keeper would notice by itself, but the last to leave should not return before all is still.
            if not is_held(self._home.run / "users.lock") and (keeper := self._keeper()):
                with contextlib.suppress(psutil.NoSuchProcess, ChildProcessError):
                    keeper.terminate()
                    wait_for_exit(keeper, 2 * postgres.STOP_SECONDS)
                    os.waitpid(keeper.pid, os.WNOHANG)

    def renew(self) -> None:
        """Replace the keeper if it was killed."""
        if self._services and self._keeper() is None:
            with self._gate():
                self._ensure_keeper()

    def _gate(self) -> Lock:
        return Lock(self._home.run / "gate.lock")

    def _keeper(self) -> psutil.Process | None:
        return read_note(self._home.run / "keeper.pid")

    def _ensure_keeper(self) -> None:
        if keeper := self._keeper():
            if not set(self._services) <= set(keeper.cmdline()):
                raise StartupError(f"{self._home.path} is in use with another DATABASE_URL or REDIS_URL.")
            return
        log = self._home.logs / "keeper.log"
        reading, writing = os.pipe()
        with os.fdopen(reading, errors="replace") as reports:
            # It may outlive us, so it shares neither our terminal's signals nor our output.
            os.posix_spawn(
                sys.executable,
                [sys.executable, "-P", "-m", "config.runtime.keeper", str(self._home.path), *self._services],
                os.environ,
                setsid=True,
                file_actions=[
                    (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                    (os.POSIX_SPAWN_DUP2, writing, 1),
                    (os.POSIX_SPAWN_OPEN, 2, log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600),
                ],
            )
            os.close(writing)
            report = reports.readline().strip()
        if report != READY:
            raise StartupError(report or f"Cannot start the embedded services. {log} says why.")
