"""Keeps a web process from holding on to the memory of its largest requests."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
# Above the tensors of an ordinary query, which therefore cost no system calls.
LARGE_BLOCK_BYTES = 512 * 1024
SPARE_BYTES = 1024 * 1024


def return_large_blocks() -> None:
    """Fix the size from which glibc gives freed blocks back.

    Left alone, it raises that size to the largest block yet freed, and loading the model frees huge ones.
    Each thread then keeps whatever its longest query needed.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES)
        libc.mallopt(M_TRIM_THRESHOLD, SPARE_BYTES)
