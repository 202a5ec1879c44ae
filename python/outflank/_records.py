"""Reading games."""

import os
from collections.abc import Iterator

from outflank._native import Record, Records


def read_records(path: str | os.PathLike[str]) -> Iterator[Record]:
    """The games of a file in any format that Outflank reads, or of a match folder, one at a time.

    A position is a game with no moves. A bad game raises ValueError with its place, and the same
    iterator then goes on with the next.
    """
    os.stat(path)  # Raises FileNotFoundError and its kin.
    return Records.open(path)


def parse_records(data: str | bytes) -> Iterator[Record]:
    """The same for the contents of a file."""
    # The byte order mark says that the text is UTF-8 now, whatever it declares.
    return Records.from_bytes(data.encode("utf-8-sig") if isinstance(data, str) else data)
