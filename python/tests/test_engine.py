import pickle
import subprocess
from pathlib import Path

import pytest

from outflank import Engine, Position

WEIGHTS = Path(__file__).parents[2] / "weights"
ENDING = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O"
WIPE_OUT = "d3c3b3d2e1d6d7e3f4"
FFO_40 = "O--OOOOX-OOOOOOXOOXXOOOXOOXOOOXXOOOOOOXX---OOOOX----O--X-------- X"


@pytest.fixture
def engine():
    return Engine(threads=1, table_mib=16)


def game(black, white, **limits):
    position, moves = Position(), []
    while not position.is_over:
        moves.append((black if position.side == "black" else white).choose_move(position, **limits))
        position = position.play(moves[-1])
    return moves, position.result


def test_ffo_40_is_solved():
    report, position = Engine().solve(Position(FFO_40)), Position(FFO_40)
    assert (report.best_move, report.score, report.exact, report.outcome) == ("a2", 38, True, "win")
    for move in report.pv:
        position = position.play(move)
    assert position.result == 38


def test_only_an_unproved_score_has_an_interval(engine):
    report = engine.search(Position(FFO_40), depth=4)
    assert report.interval[0] < report.score < report.interval[1]
    assert engine.solve(Position(ENDING)).interval is None


def test_every_move_and_every_outcome(engine):
    scores = engine.solve(Position(ENDING), all_moves=True).scores
    assert scores == {"b7": 0, "g8": -2, "h2": -2, "c8": -4, "c7": -22}
    outcomes = engine.solve(Position(ENDING), wld=True, all_moves=True)
    assert (outcomes.outcome, outcomes.exact) == ("draw", False)
    assert {move: max(score, -1) for move, score in outcomes.scores.items()} == {
        move: max(score, -1) for move, score in scores.items()
    }


def test_limits_end_a_search(engine):
    report = engine.search(Position("f5d6"), depth=5, lines=2)
    assert (report.depth, len(report.lines), report.certainty) == (5, 2, "estimate")
    assert (report.exact, report.outcome) == (False, None)
    assert pickle.loads(pickle.dumps(report)) == report
    for limits in [{}, {"nodes": 1000}, {"time": 0}, {"level": 0}]:
        assert engine.search(Position(), **limits).best_move in Position().legal_moves()
    assert engine.choose_move(Position(), clock=0.2, increment=0.01) in Position().legal_moves()


def test_a_finished_game_has_a_score_and_no_move(engine):
    report = engine.search(Position(WIPE_OUT))
    assert (report.best_move, report.score, report.scores) == (None, -64, {})
    assert engine.evaluate(Position(WIPE_OUT)) == -64
    with pytest.raises(ValueError, match="the game is over"):
        engine.choose_move(Position(WIPE_OUT))


def test_the_evaluation_is_what_a_search_of_one_move_sees(engine):
    position = Position("f5d6c3")
    expected = {move: -engine.evaluate(position.play(move)) for move in position.legal_moves()}
    # Every move's score is drawn towards the evaluation of the position by the same amount.
    shift = (engine.evaluate(position) - max(expected.values())) * 3 / 8
    expected = {move: pytest.approx(score + shift, abs=1 / 64) for move, score in expected.items()}
    assert engine.search(position, depth=1, all_moves=True).scores == expected


def test_clearing_the_table_makes_a_search_repeat(engine):
    first = engine.search(Position("f5d6"), depth=8).nodes
    assert engine.search(Position("f5d6"), depth=8).nodes < first
    engine.clear()
    assert engine.search(Position("f5d6"), depth=8).nodes == first


def test_skill_grades_the_play_and_a_seed_repeats_it(engine):
    def weak(seed):
        return Engine(threads=1, skill=0, seed=seed)

    assert game(weak(1), weak(2)) == game(weak(1), weak(2)) != game(weak(3), weak(2))
    assert game(weak(1), engine, level=6)[1] < -20


def test_variety_gives_different_openings():
    engine = Engine(threads=1, variety=2, seed=1)
    assert len({engine.choose_move(Position("f5"), level=4) for _ in range(20)}) > 1


def test_the_builtin_book_is_played_from_by_its_name():
    assert Engine(threads=1, book="builtin").choose_move(Position("f5"), level=60) in ("d6", "f6")


def test_a_book_is_played_from(tmp_path):
    book = tmp_path / "small.book"
    grow = ["outflank", "book", "grow", book, "--size", "6", "--level", "6", "--positions", "9"]
    subprocess.run(grow, check=True, capture_output=True)
    start = Position(size=6)
    replies = [start.play(move) for move in start.legal_moves()]
    # Without the book, it would search for as long as it is allowed to.
    engine = Engine(threads=1, book=book, size=6)
    assert all(engine.choose_move(each, level=60) in each.legal_moves() for each in replies)
    with pytest.raises(ValueError, match="size 6"):
        Engine(book=book)


def test_weights_serve_only_their_own_board(engine):
    small = Engine(threads=1, weights=WEIGHTS / "outflank-6x6.weights", size=6)
    assert small.evaluate(Position(size=6)) == engine.evaluate(Position(size=6))
    with pytest.raises(ValueError, match="for size 6, not 8"):
        small.search(Position())
    with pytest.raises(ValueError, match="for size 6, not 8"):
        Engine(weights=WEIGHTS / "outflank-6x6.weights")


def test_an_analysis_names_the_mistake(engine):
    analysis = engine.analyze(f"{ENDING};c7", all_moves=True)
    (move,) = analysis.moves
    assert (move.side, move.played, move.best, move.loss) == ("white", "c7", "b7", 22)
    assert (move.exact, move.choices[0], move.choices[-1]) == (True, ("b7", 0), ("c7", -22))
    assert (analysis.white_loss, analysis.turning_move, analysis.margin) == (22, 1, 22)
    assert "turned a draw into a loss" in analysis.verdict


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda _: Engine(threads=0), ValueError, "threads"),
        (lambda _: Engine(skill=21), ValueError, "skill"),
        (lambda _: Engine(table_mib=-1), ValueError, "table_mib"),
        (lambda _: Engine(variety=float("nan")), ValueError, "variety"),
        (lambda _: Engine(book="no such file"), FileNotFoundError, "no such file"),
        (lambda _: Engine(weights=__file__), ValueError, "weights"),
        (lambda _: Engine(book=__file__), ValueError, "book"),
        (lambda engine: engine.search("f5"), TypeError, "Position"),
        (lambda engine: engine.search(Position(), level=61), ValueError, "level"),
        (lambda engine: engine.search(Position(), depth=0), ValueError, "depth"),
        (lambda engine: engine.search(Position(), depth=2.5), TypeError, "depth"),
        (lambda engine: engine.search(Position(), time=-1), ValueError, "time"),
        (lambda engine: engine.search(Position(), time=float("nan")), ValueError, "time"),
        (lambda engine: engine.choose_move(Position(), increment=1), ValueError, "clock"),
        (lambda engine: engine.analyze("f5f5"), ValueError, "move 2"),
    ],
)
def test_bad_input_names_its_cause(engine, call, error, cause):
    with pytest.raises(error, match=cause):
        call(engine)
