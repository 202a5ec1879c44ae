"""The NumPy arrays that batches take and give. Nothing else needs NumPy, so it is imported late."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from outflank._native import Position

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MOVES = (*(column + row for row in "12345678" for column in "abcdefgh"), "pass")
"""The name of each move, by its number. A square's number is its bit in a bitboard."""

PASS = 64
"""The number of a pass."""

NO_MOVE = 65
"""Stands for the move of a finished game. It is no index of `MOVES`."""


class BatchResult(NamedTuple):
    """For each position, its score for the side to move and the number of its best move."""

    scores: NDArray[np.float32]
    moves: NDArray[np.uint8]


def bitboards(
    positions: Iterable[Position], *, size: int = 8
) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """The `player` and `opponent` arrays of a batch of these positions, which are of this size."""
    import numpy as np

    positions = list(positions)
    for index, position in enumerate(positions):
        if not isinstance(position, Position):
            raise TypeError(f"position {index} must be a Position, not {type(position).__name__}")
        # The arrays do not show their size, and a batch would solve a small board as a large one.
        if position.size != size:
            raise ValueError(
                f"position {index} is of size {position.size}, not {size}; "
                "a batch has one size, which goes to both bitboards and the engine"
            )
    return (
        np.array([position.player for position in positions], dtype=np.uint64),
        np.array([position.opponent for position in positions], dtype=np.uint64),
    )


def to_bytes(player: object, opponent: object) -> tuple[bytes, bytes]:
    """Copies, which no other thread can change during the search."""
    import numpy as np

    def checked(name: str, array: object) -> bytes:
        if not isinstance(array, np.ndarray):
            raise TypeError(f"{name} must be a NumPy array of uint64, not {type(array).__name__}")
        if array.dtype.kind != "u" or array.dtype.itemsize != 8:
            hint = "; view(numpy.uint64) keeps the bits" if array.dtype == np.int64 else ""
            raise TypeError(f"{name} must be an array of uint64, not of {array.dtype}{hint}")
        if array.ndim != 1:
            raise ValueError(f"{name} must have one dimension, not the shape {array.shape}")
        return np.asarray(array, dtype=np.uint64).tobytes()

    first, second = checked("player", player), checked("opponent", opponent)
    if len(first) != len(second):
        raise ValueError(f"player has {len(first) // 8} positions, and opponent {len(second) // 8}")
    return first, second


def to_scores(data: bytearray) -> NDArray[np.float32]:
    import numpy as np

    return np.frombuffer(data, dtype=np.float32)


def to_result(scores: bytearray, moves: bytearray) -> BatchResult:
    import numpy as np

    return BatchResult(to_scores(scores), np.frombuffer(moves, dtype=np.uint8))
