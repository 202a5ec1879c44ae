"""A strong Othello engine and exact endgame solver.

>>> import outflank
>>> position = outflank.Position("f5d6")
>>> position.legal_moves()
['c3', 'c4', 'c5', 'c6', 'c7']
>>> report = outflank.Engine().search(position, level=10)
>>> position.play(report.best_move).side
'white'

Scores are in discs, for the side to move.
"""

from outflank._batches import MOVES, NO_MOVE, PASS, BatchResult, bitboards
from outflank._engine import Engine
from outflank._native import VERSION as __version__
from outflank._native import Position, Record, format_records, move_symmetries
from outflank._records import parse_records, read_records
from outflank._results import AnalysedMove, Analysis, Line, Report

__all__ = [
    "MOVES",
    "NO_MOVE",
    "PASS",
    "AnalysedMove",
    "Analysis",
    "BatchResult",
    "Engine",
    "Line",
    "Position",
    "Record",
    "Report",
    "__version__",
    "bitboards",
    "format_records",
    "move_symmetries",
    "parse_records",
    "read_records",
]
