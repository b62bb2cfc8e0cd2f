"""Published levels of the LinkedIn game, and level files with preplaced pieces."""

import json

import pytest

import placewise as pw
from support.puzzle_files import (
    load_dataset,
)

LEVEL_ROWS = ["AABBBB", "AABBCC", "DDDBCC", "DDEECC", "DFEEEC", "FFFFEE"]


@pytest.fixture(scope="module")
def levels(shared_data):
    all_levels = load_dataset(shared_data, "queens-levels")
    return [level for level in all_levels if len(level["rows"]) <= 9]


def test_every_level_up_to_9x9_has_its_published_count(levels):
    assert len(levels) > 100
    for level in levels:
        problem = pw.parse("\n".join(level["rows"]), stars=1)
        assert pw.count(problem) == level["solutions"], level["id"]


def test_only_the_level_with_a_unique_two_star_solution_is_ambiguous(shared_data):
    ambiguous_ids = []
    for level in load_dataset(shared_data, "queens-levels"):
        try:
            pw.parse("\n".join(level["rows"]))
        except pw.BadInput:
            ambiguous_ids.append(level["id"])
    assert ambiguous_ids == ["level108"]


def test_backends_agree_on_a_sample(levels):
    for level in [level for level in levels if level["solutions"] < 100][::60]:
        report = pw.check(pw.parse("\n".join(level["rows"])))
        assert report.agreed
        assert len(report.finished_results) >= 6
        assert report.finished_results[0].solutions == level["solutions"]


@pytest.mark.parametrize(
    "field",
    [
        {"given": [[0, 1]]},
        {"prefilledQueens": [{"row": 0, "col": 1}]},
        {"queens": ["b6", "d5"]},
        {"fixed": [[0, 1, 0, 0, 0, 0], *[[0] * 6] * 5]},
    ],
)
def test_preplaced_pieces_require_the_given_parameter(field):
    level, unconstrained = (
        json.dumps({"grid": LEVEL_ROWS, **field}, indent=1),
        pw.parse("\n".join(LEVEL_ROWS)),
    )
    with pytest.raises(pw.BadInput, match=f"'{next(iter(field))}' seems to hold pieces"):
        pw.parse(level)
    assert pw.parse(level, given="none") == unconstrained
    assert pw.parse(level, given="b6") == unconstrained.with_rules(pw.Given("b6"))


@pytest.mark.parametrize(
    "level",
    [
        {"grid": LEVEL_ROWS, "given": []},
        {"grid": LEVEL_ROWS, "fixed": [[0] * 6] * 6},
        {"grid": LEVEL_ROWS, "queens": [1, 3, 5, 0, 2, 4]},
        {"initialGrid": LEVEL_ROWS},
        {"initialGrid": [list(row) for row in LEVEL_ROWS]},
    ],
)
def test_solution_or_empty_list_places_no_piece(level):
    assert pw.parse(json.dumps(level)) == pw.parse("\n".join(LEVEL_ROWS))
