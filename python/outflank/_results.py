"""What searches and analyses find."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Side = Literal["black", "white"]


class Line(NamedTuple):
    """A score, and the play expected: a move and the replies to it, with passes."""

    score: float
    moves: tuple[str, ...]


@dataclass(frozen=True)
class Report:
    """The result of a search. Scores are in discs, for the side to move.

    Attributes:
        lines: Best first, and never empty. A finished game has one line, with no moves.
        certainty: "exact" is the result of perfect play, and "outcome" a win or a loss proved by
            at least the score. "probable" reached the end of the game but skipped unlikely lines.
            "estimate" stopped short of the end.
        confidence: In percent: 100 for a proof, and None for an estimate.
        interval: The best score's: it holds the truth nine times in ten. None for a proof.
        depth: How many moves ahead the search looked.
        nodes: The number of positions visited.
        seconds: The time taken.
    """

    lines: tuple[Line, ...]
    certainty: Literal["estimate", "probable", "outcome", "exact"]
    confidence: int | None
    interval: tuple[float, float] | None
    depth: int
    nodes: int
    seconds: float

    @property
    def best_move(self) -> str | None:
        """A square or "pass". None if the game is over."""
        return self.pv[0] if self.pv else None

    @property
    def score(self) -> float:
        """That of the best move."""
        return self.lines[0].score

    @property
    def pv(self) -> tuple[str, ...]:
        """The best line. An exact one runs to the end of the game."""
        return self.lines[0].moves

    @property
    def exact(self) -> bool:
        """Whether the scores are those of perfect play."""
        return self.certainty == "exact"

    @property
    def outcome(self) -> Literal["win", "draw", "loss"] | None:
        """None unless it is proved."""
        if self.confidence != 100:
            return None
        return "win" if self.score > 0 else "loss" if self.score < 0 else "draw"

    @property
    def scores(self) -> dict[str, float]:
        """The score of each move that has a line, best first."""
        return {line.moves[0]: line.score for line in self.lines if line.moves}


@dataclass(frozen=True)
class AnalysedMove:
    """One move of a game.

    Attributes:
        number: From 1, without passes.
        side: Whose move it was.
        played: The move that was played.
        best: The played move, unless another scores more.
        score: That of the best move, for the mover.
        loss: How much less the played move scores.
        exact: Whether both are proved.
        choices: With `all_moves`, each legal move and its score, best first.
    """

    number: int
    side: Side
    played: str
    best: str
    score: float
    loss: float
    exact: bool
    choices: tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Analysis:
    """Where a game was won and lost.

    Attributes:
        moves: Without passes and dealt moves.
        black_loss: The sum of black's losses.
        white_loss: The sum of white's.
        margin: Black's score in the last position: the result, if the game is finished.
        winner: None for a draw, or for a game with no result.
        turning_move: The number of the move that decided the game, if one did.
        result: How the game ended, in words.
        verdict: What decided it, in words.
    """

    moves: tuple[AnalysedMove, ...]
    black_loss: float
    white_loss: float
    margin: float
    winner: Side | None
    turning_move: int | None
    result: str
    verdict: str


def to_report(fields: dict[str, Any]) -> Report:
    lines = tuple(Line(score, tuple(moves)) for score, moves in fields.pop("lines"))
    return Report(lines, **fields)


def to_analysis(fields: dict[str, Any]) -> Analysis:
    moves = (
        AnalysedMove(choices=tuple(each.pop("choices")), **each) for each in fields.pop("moves")
    )
    return Analysis(tuple(moves), **fields)
