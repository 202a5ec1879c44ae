import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from outflank import Engine, Position

SMALL = Position(size=4)
WEAK = Engine(threads=2, table_mib=4, skill=0)


def random_game(_):
    position = Position()
    while not position.is_over:
        position = position.play(WEAK.choose_move(position))
    return position


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_engines_positions_and_reports_cross_processes(method):
    assert WEAK.solve(SMALL).score == -10
    with multiprocessing.get_context(method).Pool(2, maxtasksperchild=1) as pool:
        reports = pool.map(WEAK.solve, [SMALL, SMALL.play("b1")])
        assert [report.score for report in reports] == [-10, 10]
        assert len(set(pool.map(random_game, range(3), chunksize=1))) == 3


def test_python_runs_during_a_search_and_a_busy_engine_says_so():
    engine, started = Engine(threads=1), threading.Event()

    def search():
        started.wait()
        while True:
            try:
                return engine.search(Position(), time=1)
            except RuntimeError:
                continue

    def disturb():
        started.set()
        while not searching.done():
            engine.evaluate(Position())

    with ThreadPoolExecutor(1) as pool:
        searching = pool.submit(search)
        with pytest.raises(RuntimeError, match="busy in another thread"):
            disturb()
    assert searching.result().best_move in Position().legal_moves()
    assert engine.solve(SMALL).score == -10


def test_threads_with_their_own_engines_agree():
    def solve(_):
        return Engine(threads=1, table_mib=1).solve(SMALL).score

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(solve, range(8))) == [-10] * 8


@pytest.mark.parametrize(
    "endless",
    [
        "engine.solve(start)",
        "engine.solve(start, wld=True, all_moves=True)",
        "engine.choose_move(start, level=60)",
        "engine.analyze('f5d6', level=60)",
        "engine.analyze('f5d6', level=40, all_moves=True)",
        "engine.solve_batch(*outflank.bitboards([start] * 1000))",
    ],
)
def test_ctrl_c_stops_a_search_and_the_engine_lives_on(endless):
    script = f"""
import signal, threading, numpy, outflank
signal.signal(signal.SIGINT, signal.default_int_handler)
engine, start = outflank.Engine(threads=2), outflank.Position()
try:
    threading.Timer(0.3, signal.raise_signal, [{signal.SIGINT.value}]).start()
    {endless}
except KeyboardInterrupt:
    print(engine.solve(outflank.Position(size=4)).score)
"""
    assert python(script) == "-10.0\n"


def test_python_can_leave_while_a_daemon_thread_searches():
    script = """
import threading, time, outflank
solve = outflank.Engine(threads=1).solve
threading.Thread(target=solve, args=[outflank.Position()], daemon=True).start()
time.sleep(0.2)
"""
    assert python(script) == ""


def python(script):
    command = [sys.executable, "-I", "-c", script]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (finished.returncode, finished.stderr) == (0, "")
    return finished.stdout
