"""Recolourings that make a region grid unique."""

from itertools import product
from pathlib import Path

import pytest

import placewise as pw
from placewise_generate import suggestions
from support.region_labels import format_labels, get_labels, has_connected_regions

EMOJI_GRID = "🟥🟥🟥🟦🟦🟦\n🟥🟥🟩🟩🟦🟦\n🟥🟨🟨🟩🟦🟪\n🟥🟨🟩🟩🟪🟪\n🟧🟨🟨🟪🟪🟪\n🟧🟧🟧🟧🟪🟪\n"


def find_repairs_by_brute_force(labels, change_count):
    """Return the text of each unique grid within `change_count` changes of `labels`."""
    grids, label_set = [labels], set(labels.values())
    for _ in range(change_count):
        grids = [grid | {cell: label} for grid, cell, label in product(grids, labels, label_set)]
    texts = {
        format_labels(grid)
        for grid in grids
        if set(grid.values()) == label_set and has_connected_regions(grid)
    }
    return {text for text in texts if pw.count(pw.parse(text), backend="backtrack") == 1}


@pytest.mark.parametrize(
    ("rows", "change_count"), [("AAAA BBBB CCCC DDDD", 1), ("AAABB AAABB CCCBB DDEEE DDEEE", 2)]
)
def test_suggestions_are_exactly_the_smallest_recolourings(rows, change_count):
    problem = pw.parse(rows.replace(" ", "\n"))
    recolourings = list(suggestions(problem, solver=pw.Solver("backtrack")))
    assert {len(recolouring.changes) for recolouring in recolourings} == {change_count}
    assert not find_repairs_by_brute_force(get_labels(problem), change_count - 1)
    texts = [format_labels(get_labels(recolouring.problem)) for recolouring in recolourings]
    assert sorted(texts) == sorted(find_repairs_by_brute_force(get_labels(problem), change_count))


def test_command_lists_recolourings(run_cli):
    Path("grid.txt").write_text("AAAA\nBBBB\nCCCC\nDDDD\n")
    result = run_cli("unique grid.txt --suggest")
    assert result.status == 1
    assert "recolour a3 from B to A" in result.stdout


def test_command_reports_exhausted_or_stopped_search(run_cli):
    Path("grid.txt").write_text("\n".join(label * 7 for label in "ABCDEFG"))
    assert "no recolouring of up to 1 cell" in run_cli("unique grid.txt --changes 1").stdout
    result = run_cli("unique grid.txt --changes 6 --time-limit 0.5 --json -b backtrack")
    (record,) = result.json_lines
    assert (record["verdict"], record["suggestions_complete"]) == ("several", False)


def test_command_rejects_other_puzzles(run_cli):
    assert run_cli("unique queens 6 --suggest").status == 2


def test_repaired_grid_is_written_with_letters(run_cli):
    Path("emoji.txt").write_text(EMOJI_GRID, encoding="utf-8")
    assert run_cli("unique emoji.txt --mended none.txt --changes 1 -b backtrack").status == 1
    assert not Path("none.txt").exists()
    run_cli("unique emoji.txt --mended fixed.txt -b backtrack")
    expected = ["AABBBB", "AACCBB", "ADDCBE", "ADCCEE", "FDDEEE", "FFEEEE"]
    assert Path("fixed.txt").read_text().split() == expected
    assert run_cli("unique fixed.txt --mended again.txt -b backtrack").status == 0
    assert Path("again.txt").read_text().split() == expected
