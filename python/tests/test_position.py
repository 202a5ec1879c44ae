import copy
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest

import outflank
from outflank import Position

WIPE_OUT = "d3c3b3d2e1d6d7e3f4"
BLACK_MUST_PASS = "d3c3b3b2f5a3a1c1"


def test_every_way_of_giving_a_position_agrees():
    position = Position().play("f5")
    cells, side = str(position).split()
    assert (side, position.side, position.empties) == ("O", "white", 59)
    for same in [
        Position("F5"),
        Position(str(position)),
        Position(cells, "white"),
        Position(cells, side="O"),
        Position.from_bitboards(np.uint64(position.player), position.opponent, "white"),
        Position().play(np.uint8(outflank.MOVES.index("f5"))),
        eval(repr(position)),
        pickle.loads(pickle.dumps(position)),
        copy.deepcopy(position),
    ]:
        assert same == position
        assert hash(same) == hash(position)
    assert position != Position(cells, "black")
    assert str(Position(size=4)) == "-----OX--XO----- X"


def test_a_position_cannot_be_changed():
    position = Position()
    position.play("f5")
    position.legal_moves().clear()
    with pytest.raises(AttributeError):
        position.side = "white"
    assert position.legal_moves() == ["d3", "c4", "f5", "e6"]


def test_the_game_tree_has_its_known_size():
    def leaves(position, depth):
        moves = position.legal_moves() if depth else []
        return sum(leaves(position.play(move), depth - 1) for move in moves) if moves else 1

    assert [leaves(Position(), depth) for depth in range(1, 7)] == [4, 12, 56, 244, 1396, 8200]


def test_passes_and_the_end():
    stuck, over = Position(BLACK_MUST_PASS), Position(WIPE_OUT)
    assert (stuck.legal_moves(), stuck.legal_bitboard, stuck.is_over) == (["pass"], 0, False)
    assert stuck.play("pass") == stuck.play(outflank.PASS)
    assert (over.legal_moves(), over.result, over.is_over) == ([], 64, True)
    assert stuck.result is None


@pytest.mark.parametrize("size", [4, 6, 8])
def test_bitboards_and_symmetries_agree_with_the_squares(size):
    rng, position = random.Random(size), Position(size=size)
    while not position.is_over:
        move = rng.choice(position.legal_moves())
        images = zip(position.symmetries(), outflank.move_symmetries(move, size=size), strict=True)
        position = position.play(move)
        assert [image.play(turned) for image, turned in images] == position.symmetries()
        for bit, name in enumerate(outflank.MOVES[:64]):
            assert position.legal_bitboard >> bit & 1 == (name in position.legal_moves())
            if max(divmod(bit, 8)) < size:
                assert position.player >> bit & 1 == (position.disc_at(name) == position.side)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: Position().play("a1"), ValueError, "a1 is illegal: it flips nothing"),
        (lambda: Position().play("pass"), ValueError, "may not pass"),
        (lambda: Position().play("z9"), ValueError, "z9"),
        (lambda: Position().play(-1), ValueError, "from 0 to 64"),
        (lambda: Position().play(outflank.NO_MOVE), ValueError, "from 0 to 64"),
        (lambda: Position().play(None), TypeError, "NoneType"),
        (lambda: Position(WIPE_OUT).play("a1"), ValueError, "the game is over"),
        (lambda: Position("f5f5"), ValueError, "move 2"),
        (lambda: Position("f5", "white"), ValueError, "side goes with cells"),
        (lambda: Position("-" * 64, "red"), ValueError, "red"),
        (lambda: Position(size=5), ValueError, "4, 6 or 8"),
        (lambda: Position(str(Position()), size=6), ValueError, "size is 6"),
        (lambda: Position(size=4).disc_at("h8"), ValueError, "h8"),
        (lambda: Position.from_bitboards(6, 4), ValueError, "overlap on c1"),
        (lambda: Position.from_bitboards(-1, 0), ValueError, "player"),
        (lambda: Position.from_bitboards(0, 1 << 64), ValueError, "opponent"),
        (lambda: Position.from_bitboards(1.0, 0), TypeError, "float"),
        (lambda: Position.from_bitboards(1 << 6, 0, size=6), ValueError, "g1 is off"),
        (lambda: outflank.move_symmetries("h8", size=6), ValueError, "h8 is off"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_the_picture_shows_the_discs_and_the_moves():
    picture = ElementTree.fromstring(Position("f5")._repr_svg_())
    circles = [(each.get("r"), each.get("fill")) for each in picture if each.tag.endswith("circle")]
    assert sorted(circles) == [("15", "#111")] * 4 + [("15", "#fff")] + [("4", "#fff")] * 3
    assert picture[-1].text == "White to move"
    assert "Black won by 64" in Position(WIPE_OUT)._repr_svg_()
