import itertools
import pickle

import pytest

import outflank
from outflank import Engine, Position, Record

WIPE_OUT = "d3c3b3d2e1d6d7e3f4"


@pytest.mark.parametrize("form", ["pgn", "ggf", "sgf", "csv"])
def test_games_read_back_as_they_were_written(tmp_path, form):
    games = [
        Record(WIPE_OUT, black="村上", white="Lee, Ann"),
        Record(["b1"], start=Position(size=4)),
    ]
    text = outflank.format_records(iter(games), form)
    (tmp_path / "games").write_text(text, encoding="utf-8")

    def facts(records):
        return [(each.black, each.white, each.start, each.moves, each.result) for each in records]

    assert facts(outflank.read_records(tmp_path / "games")) == facts(games)
    assert facts(outflank.parse_records(text)) == facts(games)


def test_transcripts_and_positions_are_written():
    record = Record(["f5", outflank.MOVES.index("d6")])
    assert record == Record("f5 d6") == eval(repr(record))
    assert outflank.format_records([record], "transcript") == "f5d6\n"
    assert outflank.format_records([record], "obf") == f"{record.end};\n"


def test_a_pickled_record_keeps_its_names_its_ending_and_its_dealt_moves():
    pgn = '[Variant "xot"]\n[Result "0-1"]\n[Termination "resignation"]\n\nf5d6c3d3c4f4f6f3e6e7\n'
    (record,) = outflank.parse_records(pgn)
    analysis = Engine(threads=1).analyze(pickle.loads(pickle.dumps(record)), level=1)
    assert [move.number for move in analysis.moves] == [9, 10]
    assert analysis.result.startswith("White won: Black resigned.")
    for odd in [Record([], black=' "a]\n'), Record("d3c3b3b2f5a3a1c1pass")]:
        back = pickle.loads(pickle.dumps(odd))
        assert (back.black, back.moves) == (odd.black, odd.moves)


def test_records_are_equal_by_their_attributes():
    (timed,) = outflank.parse_records("(;GM[Othello]PB[Ann]TY[8]B[F5/0.5/0.00041];)")
    same = [timed, pickle.loads(pickle.dumps(timed)), Record("f5", black="Ann")]
    assert len(set(same)) == 1
    assert timed not in [Record("f5"), Record("d3", black="Ann")]


def test_a_bad_game_costs_only_itself():
    records = outflank.parse_records(b"d3d4\nf5\n")
    with pytest.raises(ValueError, match=r"line 1: move 2 \(d4\) is illegal"):
        next(records)
    assert [record.moves for record in records] == [["f5"]]


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: outflank.read_records("no such file"), FileNotFoundError, "no such file"),
        (lambda: Record(itertools.repeat("f5")), ValueError, "move 2"),
        (lambda: Record(5), TypeError, "iterable"),
        (lambda: outflank.format_records([], "docx"), ValueError, "docx"),
        (lambda: outflank.format_records(["f5"], "pgn"), TypeError, "Record"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
