import doctest
import re
from pathlib import Path

import outflank

MANUAL = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")


def run_example(heading):
    section = MANUAL[MANUAL.index(f"# {heading}\n") :]
    names = {}
    exec(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1], names)
    return names


def test_the_first_example():
    names = run_example("Python")
    assert names["report"].best_move in names["position"].legal_moves()


def test_the_agent_beats_the_lowest_grade_and_meets_its_match():
    names = run_example("An opponent of graded strength")
    assert names["skill"] > 0
    assert names["wins"] <= 10


def test_the_labels_are_exact():
    names, engine = run_example("Labelling positions exactly"), outflank.Engine(threads=1)
    assert names["scores"].tolist() == [engine.solve(each).score for each in names["positions"]]


def test_the_packages_own_example():
    failed, attempted = doctest.testmod(outflank)
    assert attempted > 0
    assert failed == 0
