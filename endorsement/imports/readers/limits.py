"""The sizes that keep reading a file within bounded time and memory."""

MEGABYTE = 1024 * 1024

# The documented limit. It also applies to what a workbook unpacks to.
MAX_FILE_BYTES = 200 * MEGABYTE

# One row becomes one request body, and the API takes no larger one.
MAX_RECORD_CHARACTERS = 5 * MEGABYTE

# Titles and export details take a few rows. Looking further would find headers among the data.
HEADER_SEARCH_ROWS = 30

# Large enough that reading costs little, small enough to vanish beside the interpreter's own memory.
BLOCK = 256 * 1024
