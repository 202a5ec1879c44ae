import json
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest

import outflank


def run(*args, program=("outflank",), text=""):
    return subprocess.run([*program, *args], input=text, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("program", [["outflank"], [sys.executable, "-I", "-m", "outflank"]])
def test_the_command_is_the_program(program):
    assert outflank.__version__ in run("--version", program=program).stdout
    assert json.loads(run("solve", "--size", "4", "--json", program=program).stdout)["score"] == -10
    assert run("solve", "--position", "f5f5", program=program).returncode == 1
    assert run("--no-such-option", program=program).returncode == 2


def test_a_gui_gets_its_move():
    finished = run("--level", "4", text="genmove b\nquit\n")
    assert finished.returncode == 0
    assert finished.stdout.split()[1].lower() in outflank.Position().legal_moves()


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C needs a console there")
def test_ctrl_c_ends_the_command():
    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = ["outflank", "solve", "-", "--size", "4"]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, preexec_fn=heed_ctrl_c) as child:
        child.stdin.write(b"b1\n")
        child.stdin.flush()
        assert b"exact" in child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.wait(timeout=60) == -signal.SIGINT
