import random

import numpy as np
import pytest

import outflank
from outflank import Engine, Position


def random_positions(count, empties, size=8):
    rng, positions = random.Random(1), []
    for _ in range(count):
        position = Position(size=size)
        while position.empties > empties and not position.is_over:
            position = position.play(rng.choice(position.legal_moves()))
        positions.append(position)
    return positions


@pytest.fixture(scope="module")
def engine():
    return Engine(threads=3, table_mib=16)


@pytest.mark.parametrize("size", [4, 6, 8])
def test_a_batch_agrees_with_single_calls(engine, size):
    positions = [each for left in [0, 1, 3, 9] for each in random_positions(300, left, size)]
    arrays = outflank.bitboards(positions, size=size)
    scores, moves = engine.solve_batch(*arrays, size=size)
    assert {outflank.PASS, outflank.NO_MOVE} <= set(moves)
    for position, score, move in zip(positions, scores, moves, strict=True):
        assert score == engine.solve(position).score
        assert (move == outflank.NO_MOVE) == position.is_over
        assert position.is_over or score == -engine.solve(position.play(move)).score
    assert (engine.solve_batch(*arrays, size=size, wld=True).scores == np.sign(scores)).all()
    evaluations = [engine.evaluate(position) for position in positions]
    assert engine.evaluate_batch(*arrays, size=size).tolist() == evaluations
    one_move = [engine.search(position, depth=1).score for position in positions]
    assert engine.search_batch(*arrays, size=size, depth=1).scores.tolist() == one_move


def test_the_layout_of_an_array_does_not_matter(engine):
    player, opponent = outflank.bitboards(random_positions(10, 30))
    expected = engine.evaluate_batch(player, opponent)
    columns = np.stack([player, opponent], axis=1)
    assert (engine.evaluate_batch(columns[:, 0], columns[:, 1]) == expected).all()
    assert (engine.evaluate_batch(player[::-1], opponent[::-1]) == expected[::-1]).all()
    assert (engine.evaluate_batch(player.astype(">u8"), opponent) == expected).all()
    assert engine.evaluate_batch(player[:0], opponent[:0]).shape == (0,)
    assert engine.solve_batch(player[:0], opponent[:0]).moves.shape == (0,)


def test_boards_that_no_game_reaches_are_answered(engine):
    rng = np.random.default_rng(1)
    bits, *masks = rng.integers(0, 1 << 64, size=(4, 500), dtype=np.uint64)
    for filled in [bits & 0, masks[0] & masks[1], masks[0], masks[0] | masks[1] | masks[2]]:
        scores, _ = engine.search_batch(filled & bits, filled & ~bits, level=3)
        assert (abs(scores) <= 64).all()


GOOD = np.array([1, 2], dtype=np.uint64)


@pytest.mark.parametrize(
    ("player", "error", "cause"),
    [
        (np.array([4, 2], dtype=np.uint64), ValueError, "position 1: the bitboards overlap on b1"),
        (np.zeros(3, dtype=np.uint64), ValueError, "3 positions, and opponent 2"),
        (np.zeros((2, 1), dtype=np.uint64), ValueError, r"shape \(2, 1\)"),
        (np.array(4, dtype=np.uint64), ValueError, "one dimension"),
        (np.zeros(2), TypeError, "float64"),
        (np.zeros(2, dtype=np.int64), TypeError, "view"),
        (np.zeros(4, dtype=np.uint32), TypeError, "uint32"),
        (np.array([4, 8], dtype=object), TypeError, "object"),
        ([4, 8], TypeError, "list"),
        (None, TypeError, "NoneType"),
    ],
)
def test_bad_arrays_are_refused(engine, player, error, cause):
    for call in [engine.evaluate_batch, engine.solve_batch]:
        with pytest.raises(error, match=cause):
            call(player, GOOD)


def test_other_mistakes_are_refused(engine):
    with pytest.raises(ValueError, match="needs a level"):
        engine.search_batch(GOOD << np.uint64(2), GOOD)
    with pytest.raises(ValueError, match="position 0: e1 is off the 4x4 board"):
        engine.solve_batch(GOOD << np.uint64(4), GOOD, size=4)
    with pytest.raises(ValueError, match="position 0 is of size 6, not 8"):
        outflank.bitboards([Position(size=6)])
    with pytest.raises(TypeError, match="Position, not str"):
        outflank.bitboards(["f5"])
