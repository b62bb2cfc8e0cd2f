"""Input past a size limit is refused quickly, with the quantity and its value."""

from pathlib import Path

import pytest

import placewise as pw
from placewise.problem import encoding
from placewise.util import size_limits
from placewise.util.cancellation import never_cancel


@pytest.mark.parametrize(
    ("name", "size", "parameters", "size_limit"),
    [
        ("no-three-in-line", 300, {}, size_limits.MAX_LITERALS),
        ("domination", 450, {}, size_limits.MAX_LITERALS),
        ("domination", 499, {"piece": "knight"}, size_limits.MAX_LITERALS),
        ("queens", 7, {"dimensions": 6}, size_limits.MAX_LITERALS),
        ("knights", 280, {}, size_limits.MAX_ATTACKS),
        ("peaceable", 50, {}, size_limits.MAX_ATTACKS),
        ("peaceable", 50, {"wrap": "torus"}, size_limits.MAX_ATTACKS),
        ("amazons", 400, {}, size_limits.MAX_ATTACKS),
        ("pentominoes", 300, {}, size_limits.MAX_VARIABLES),
        ("queens", "0x10000000", {}, size_limits.MAX_VARIABLES),
    ],
)
def test_large_model_is_refused_before_it_is_built(name, size, parameters, size_limit):
    problem = pw.puzzle(name, size, **parameters)
    if not problem.choices.has_one_variable_per_cell and size_limit != size_limits.MAX_VARIABLES:
        assert problem.choices.table  # building it ticks too
    ticks = []
    with pytest.raises(pw.TooLarge, match=f"exceeds the maximum of {size_limit.maximum:,};"):
        problem.build_model(lambda: ticks.append(None))
    assert len(ticks) <= 1


@pytest.mark.parametrize(
    ("name", "size"), [("no-three-in-line", "7x9"), ("queens", "5x8"), ("nightriders", "4x5x6")]
)
def test_model_of_exactly_the_maximum_size_is_accepted(monkeypatch, name, size):
    problem = pw.puzzle(name, size, pieces="any")

    def encode_with_maximum(maximum):
        size_limit = size_limits.MAX_LITERALS._replace(maximum=maximum)
        monkeypatch.setattr(size_limits, "MAX_LITERALS", size_limit)
        choices = pw.Choices(problem.board, problem.pieces)
        return encoding.encode_rules(problem.rules, choices, never_cancel).constraints

    constraints = encode_with_maximum(10**9)
    overhead = len(constraints) * size_limits.CONSTRAINT_OVERHEAD
    literal_count = sum(len(constraint.literals) for constraint in constraints) + overhead
    assert encode_with_maximum(literal_count) == constraints
    with pytest.raises(pw.TooLarge):
        encode_with_maximum(literal_count - 1)


@pytest.mark.parametrize(
    ("name", "text"), [("a.json", "[" * 1001 + "]" * 1001), ("a.toml", "a." * 1001 + "a = 1")]
)
def test_deep_nesting_is_refused(run_cli, name, text):
    Path(name).write_text(text)
    result = run_cli("solve", name)
    assert result.status == 2
    assert "nesting depth 1001 exceeds the maximum of 1,000" in result.stderr


def test_message_names_the_parameter_and_its_value():
    with pytest.raises(pw.TooLarge, match=r"^jobs=5000 exceeds the maximum of 1,024$"):
        pw.Solver(jobs=5000)
    with pytest.raises(pw.TooLarge, match=r"^jobs=10\^30 or more exceeds"):
        size_limits.MAX_JOBS.check(10**5000)


def test_time_limit_stops_the_placement_table():
    problem, tick_count = pw.puzzle("dominoes", 300), 0

    def tick():
        nonlocal tick_count
        tick_count += 1
        raise pw.TimeLimitExceeded

    for build in (problem.build_model, problem.choices.build_table):
        with pytest.raises(pw.TimeLimitExceeded):
            build(tick)
    assert tick_count == 2  # the second tick shows that the first call left no finished table
