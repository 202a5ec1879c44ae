"""Times the installed package: a batch against `outflank solve`, and single calls.

An argument names the program to compare with. The default is the package's own command.
"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import outflank

POSITIONS = 100_000
EMPTIES = 12
ROUNDS = 3
CALLS = 200_000


def random_position(rng: random.Random) -> outflank.Position:
    """The end of a random line of play, at `EMPTIES` unless the game is over sooner."""
    position = outflank.Position()
    while position.empties > EMPTIES and (moves := position.legal_moves()):
        position = position.play(rng.choice(moves))
    return position


def time_batch(program: str) -> None:
    """Take turns, each with its start-up, and print the medians."""
    rng = random.Random(1)
    positions = [random_position(rng) for _ in range(POSITIONS)]
    arrays, batches, commands = outflank.bitboards(positions), [], []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "positions.obf")
        file.write_text("".join(f"{position}\n" for position in positions))
        for _ in range(ROUNDS):
            start = time.perf_counter()
            outflank.Engine().solve_batch(*arrays)
            middle = time.perf_counter()
            silent = subprocess.DEVNULL
            subprocess.run([program, "solve", file], check=True, stdout=silent, stderr=silent)
            batches.append(middle - start)
            commands.append(time.perf_counter() - middle)
    batch, command = statistics.median(batches), statistics.median(commands)
    print(f"solve_batch {batch:.2f} s, outflank solve {command:.2f} s: {batch / command:.2f} times")


class Empty:
    """What a call costs by itself."""

    def method(self) -> None:
        """Do nothing."""


def time_calls() -> None:
    """Print the best of several runs, in a midgame position."""
    position = outflank.Position("f5d6c3d3c4f4f6g5e6c5f3e3g4b5e2f7e7f8d2d1")
    names = {"position": position, "move": position.legal_moves()[0], "empty": Empty()}
    for call in ["empty.method()", "position.play(move)", "position.legal_moves()"]:
        best = min(timeit.repeat(call, globals=names, number=CALLS))
        print(f"{call} {best / CALLS * 1e9:.0f} ns")


if __name__ == "__main__":
    time_calls()
    time_batch(sys.argv[1] if len(sys.argv) > 1 else "outflank")
