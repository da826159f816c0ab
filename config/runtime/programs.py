"""PostgreSQL, pgvector and Valkey from conda-forge, installed once and shared between homes."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

import platformdirs

from config.runtime.errors import StartupError
from config.runtime.locks import Lock

POSTGRESQL_MAJOR = "18"
VERSIONS = {"postgresql": f"{POSTGRESQL_MAJOR}.6", "pgvector": "0.8.1", "valkey-server": "9.1.0"}


def cache_folder() -> Path:
    if chosen := os.environ.get("ONRECORD_CACHE"):
        return Path(chosen).expanduser().resolve()
    # Under root PostgreSQL runs as another user, who cannot reach into root's own cache.
    return Path("/var/cache/onrecord") if os.geteuid() == 0 else platformdirs.user_cache_path("onrecord")


def folder() -> Path:
    """Where the programs are, or will be once installed."""
    return cache_folder() / "_".join(f"{name}-{version}" for name, version in VERSIONS.items()) / "bin"


def install() -> Path:
    """Download the programs unless they are here already, and give their folder."""
    prefix = folder().parent
    finished = prefix / "installed"
    if finished.exists():
        return folder()
    # The user that PostgreSQL runs as must be able to read them, whatever our own mask.
    mask = os.umask(0o022)
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with Lock(prefix.parent / "install.lock"):
            if not finished.exists():
                shutil.rmtree(prefix, ignore_errors=True)
                _download(prefix)
                finished.touch()
    except OSError as error:
        raise StartupError(
            f"Cannot install into {prefix.parent} ({error.strerror}). Set ONRECORD_CACHE to another folder."
        ) from error
    finally:
        os.umask(mask)
    return folder()


def _download(prefix: Path) -> None:
    import rattler  # Only a first run needs it.

    channel = os.environ.get("ONRECORD_CONDA_CHANNEL") or "conda-forge"
    downloads = prefix.parent / "downloads"

    async def solve_and_install() -> None:
        records = await rattler.solve(
            [channel],
            [f"{name} =={version}" for name, version in VERSIONS.items()],
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        megabytes = sum(record.size or 0 for record in records) / 1e6
        print(f"Downloading PostgreSQL, pgvector and Valkey, once ({megabytes:.0f} MB)", file=sys.stderr)
        await rattler.install(
            records, prefix, cache_dir=downloads / "packages", show_progress=sys.stderr.isatty()
        )

    try:
        asyncio.run(solve_and_install())
    except Exception as error:  # The library's errors share no base class.
        cause = str(error).strip().partition("\n")[0]
        raise StartupError(
            f"Cannot download PostgreSQL and Valkey from {channel} ({cause}). "
            "A first run needs the network, unless DATABASE_URL and REDIS_URL are set."
        ) from error
    shutil.rmtree(downloads, ignore_errors=True)
