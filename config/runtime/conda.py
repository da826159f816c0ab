"""Installs conda packages: `python -m config.runtime.conda CHANNEL PREFIX SPEC...`. Prints why it failed.

It is a process of its own because rattler's threads can abort an interpreter that is shutting down.
"""

import asyncio
import os
import shutil
import signal
import sys
from pathlib import Path

import rattler


async def install(channel: str, prefix: Path, specs: list[str]) -> None:
    downloads = prefix.parent / "downloads"
    records = await rattler.solve(
        [channel],
        specs,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"Downloading PostgreSQL, pgvector and Valkey, once ({megabytes:.0f} MB)", file=sys.stderr)
    await rattler.install(
        records, prefix, cache_dir=downloads / "packages", show_progress=sys.stderr.isatty()
    )
    shutil.rmtree(downloads, ignore_errors=True)


def main(channel: str, prefix: str, *specs: str) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        asyncio.run(install(channel, Path(prefix), list(specs)))
    except Exception as error:  # The library's errors share no base class.
        print(str(error).strip().partition("\n")[0], flush=True)
        return 1
    return 0


if __name__ == "__main__":
    os._exit(main(*sys.argv[1:]))
