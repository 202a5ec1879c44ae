"""The engine."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from outflank import _native
from outflank._batches import BatchResult, to_bytes, to_result, to_scores
from outflank._native import Limits, Position, Record
from outflank._results import Analysis, Report, to_analysis, to_report

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_DEFAULT_TIME = 1.0


class Engine:
    """The search, with a table that it keeps from one call to the next.

    Searches release the GIL and stop at Ctrl-C. An engine serves one thread at a time, and raises
    RuntimeError in a second. Pickled or forked, it starts afresh with the same settings.

    Args:
        threads: By default, one for each core.
        table_mib: The most that the table may take. It grows as searches fill it.
        skill: How well `choose_move` plays, from 0 (a beginner) to 20 (full strength).
        variety: `choose_move` picks among the opening moves within this many discs of the best.
        seed: Makes the random choices of skill and variety repeat.
        book: An opening book for `choose_move`: a file, or "builtin".
        weights: A file of weights, in place of the built-in ones.
        size: The board that `book` and `weights` are for. With either, other boards are refused.
    """

    def __init__(
        self,
        threads: int | None = None,
        *,
        table_mib: int = 256,
        skill: int = 20,
        variety: float = 0.0,
        seed: int | None = None,
        book: str | os.PathLike[str] | None = None,
        weights: str | os.PathLike[str] | None = None,
        size: int = 8,
    ) -> None:
        self._settings: dict[str, Any] = {
            "threads": threads,
            "table_mib": table_mib,
            "skill": skill,
            "variety": variety,
            "seed": seed,
            "book": book if book == "builtin" else _existing(book),
            "weights": _existing(weights),
            "size": size,
        }
        self._only_size = None if book is None and weights is None else size
        self._native, self._pid = _native.Engine(**self._settings), os.getpid()

    def search(
        self,
        position: Position,
        *,
        level: int | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        lines: int = 1,
        all_moves: bool = False,
    ) -> Report:
        """The best move and its score, at full strength and with no book.

        The first limit that is reached ends the search. With none, it takes at most a second.

        Args:
            position: What to search.
            level: The midgame depth, 0 to 60. The search goes to the end of the game once that is
                about as quick: level 10 is exact from 20 empties, and 18 from 24.
            depth: Looks at most this many moves ahead, in the endgame too.
            nodes: Stops soon after this many positions.
            time: Stops after this many seconds.
            lines: Scores this many of the best moves.
            all_moves: Scores every legal move.
        """
        if level is None and depth is None and nodes is None and time is None:
            time = _DEFAULT_TIME
        limits = Limits(
            level=level, depth=depth, nodes=nodes, time=time, lines=lines, all_moves=all_moves
        )
        return to_report(self._for_position(position).search(position, limits))

    def solve(self, position: Position, *, wld: bool = False, all_moves: bool = False) -> Report:
        """The result of perfect play, however long it takes.

        Twenty empty squares take a moment, and each one more about 2.5 times as long. `wld` proves
        only a win, a draw or a loss, which is quicker: the scores then have the right sign.
        """
        limits = Limits(wld=wld, all_moves=all_moves)
        return to_report(self._for_position(position).search(position, limits))

    def choose_move(
        self,
        position: Position,
        *,
        level: int | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        clock: float | None = None,
        increment: float = 0.0,
    ) -> str:
        """The move to play in a game: from the book or a search, at the engine's skill and variety.

        The limits are those of `search`. `clock` is the mover's time for the rest of the game, and
        `increment` what each move adds to it, in seconds. ValueError if the game is over.
        """
        limits = Limits(
            level=level, depth=depth, nodes=nodes, time=time, clock=clock, increment=increment
        )
        return self._for_position(position).choose_move(position, limits)

    def evaluate(self, position: Position) -> float:
        """The static evaluation: a score with no search. That of a finished game is its result."""
        return self._for_position(position).evaluate(position)

    def analyze(
        self,
        game: Record | str,
        *,
        level: int | None = None,
        time: float | None = None,
        all_moves: bool = False,
    ) -> Analysis:
        """Each move's score and loss, and what decided a game, given as a record or a transcript.

        `time` is for each position. With neither limit the level is 18, which takes some seconds.
        """
        record = game if isinstance(game, Record) else Record(game)
        limits = Limits(level=level, time=time, all_moves=all_moves)
        return to_analysis(self._for_position(record.start).analyze(record, limits))

    def evaluate_batch(
        self, player: NDArray[np.uint64], opponent: NDArray[np.uint64], *, size: int = 8
    ) -> NDArray[np.float32]:
        """The static evaluation of many positions, on every thread.

        `player` has the bitboard of the side to move in each, and `opponent` that of the other.
        """
        return to_scores(self._for_size(size).evaluate_batch(*to_bytes(player, opponent), size))

    def search_batch(
        self,
        player: NDArray[np.uint64],
        opponent: NDArray[np.uint64],
        *,
        size: int = 8,
        level: int | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
    ) -> BatchResult:
        """`search` for many positions, one on each thread at a time. It needs a limit for each."""
        if level is None and depth is None and nodes is None and time is None:
            raise ValueError("search_batch needs a level, depth, nodes or time; solve_batch none")
        limits = Limits(level=level, depth=depth, nodes=nodes, time=time)
        engine = self._for_size(size)
        return to_result(*engine.search_batch(*to_bytes(player, opponent), size, limits))

    def solve_batch(
        self,
        player: NDArray[np.uint64],
        opponent: NDArray[np.uint64],
        *,
        size: int = 8,
        wld: bool = False,
    ) -> BatchResult:
        """`solve` for many positions, one on each thread at a time. `wld` scores 1, 0 or -1."""
        engine = self._for_size(size)
        result = to_result(*engine.search_batch(*to_bytes(player, opponent), size, Limits(wld=wld)))
        if wld:
            result.scores.clip(-1, 1, out=result.scores)
        return result

    def clear(self) -> None:
        """Empty the table, so that a search on one thread repeats node for node."""
        self._in_this_process().clear()

    def __reduce__(self) -> tuple[Callable[[], Engine], tuple[()]]:
        return partial(type(self), **self._settings), ()

    def __repr__(self) -> str:
        return f"Engine({', '.join(f'{key}={value!r}' for key, value in self._settings.items())})"

    def _for_position(self, position: object) -> _native.Engine:
        if not isinstance(position, Position):
            raise TypeError(f"position must be a Position, not {type(position).__name__}")
        return self._for_size(position.size)

    def _for_size(self, size: int) -> _native.Engine:
        if self._only_size not in (None, size):
            raise ValueError(f"the book or the weights are for size {self._only_size}, not {size}")
        return self._in_this_process()

    def _in_this_process(self) -> _native.Engine:
        # Forked copies would all make the same random choices, and may have been in mid-search.
        if self._pid != os.getpid():
            self._native, self._pid = _native.Engine(**self._settings), os.getpid()
        return self._native


def _existing(path: str | os.PathLike[str] | None) -> str | None:
    """A path that holds in any working directory. FileNotFoundError if nothing is there."""
    if path is None:
        return None
    os.stat(path)
    return os.path.abspath(path)
