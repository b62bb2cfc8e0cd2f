"""The third-party puzzle sets, each puzzle with a peer model and its published verdict."""

import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import peers
from timing import DATA_DIRECTORY

import placewise as pw

VERDICTS = ("none", "unique", "several")
"""Indexed by the number of solutions, up to 2."""


class PuzzleCase(NamedTuple):
    text: str
    count_by_peer: Callable
    expected_verdicts: Sequence[str]


def load_json(name):
    return json.loads((DATA_DIRECTORY / name).read_text())


def parse_grid(text):
    """Return the tokens of the header line, and those of each row."""
    header, *grid = (line.split() for line in text.splitlines())
    return header, grid


def format_level(level):
    """Add a header, without which the one level that is unique with two stars is ambiguous."""
    side = len(level["rows"])
    return "\n".join([f"{side} {side} 1", *level["rows"]])


def iter_region_grids():
    for level in load_json("queens-levels.json"):
        count_by_peer = partial(peers.count_star_battle_cpsat, level["rows"], 1)
        yield PuzzleCase(format_level(level), count_by_peer, [VERDICTS[min(level["solutions"], 2)]])


def iter_star_battles():
    for record in load_json("star-battle.json"):
        header, grid = parse_grid(record["puzzle"])
        count_by_peer = partial(peers.count_star_battle_cpsat, grid, int(header[2]))
        yield PuzzleCase(record["puzzle"], count_by_peer, ["unique"])


def iter_akari():
    for record in load_json("akari.json"):
        _, grid = parse_grid(record["puzzle"])
        yield PuzzleCase(record["puzzle"], partial(peers.count_akari_cpsat, grid), ["unique"])


def iter_blocked_queens():
    for name, is_solvable in load_json("blocked-queens/solvable.json").items():
        text = (DATA_DIRECTORY / "blocked-queens" / name).read_text()
        size = int(re.search(r"letting n = (\d+)", text)[1])
        pairs = re.findall(r"\[(\d+),\s*(\d+)\]", text)
        blocked_cells = {(int(row) - 1, int(column) - 1) for row, column in pairs}
        count_by_peer = partial(peers.count_queens_cpsat, size, blocked_cells, solution_limit=2)
        yield PuzzleCase(text, count_by_peer, VERDICTS[1:] if is_solvable else ["none"])


def check_with_placewise(iter_cases):
    """Parse and solve each of `iter_cases()`, and assert the published verdict."""
    solver = pw.Solver(jobs=1)
    for case in iter_cases():
        verdict = solver.unique(pw.parse(case.text)).value().verdict
        assert verdict in case.expected_verdicts, case.text


def check_with_peer(iter_cases):
    """Likewise for the peer. Its 5 s timeout on a blocked board understates its total time."""
    for case in iter_cases():
        count = case.count_by_peer()
        assert count is None or VERDICTS[count] in case.expected_verdicts, case.text


def check_published_answers():
    """Assert each published count and solution, and return how many were compared."""
    levels = load_json("queens-levels.json")
    for level in levels:
        assert pw.count(pw.parse(format_level(level))) == level["solutions"], level["id"]
    compared_count = len(levels)
    for name, piece_symbol in (("star-battle.json", "x"), ("akari.json", "o")):
        for record in load_json(name):
            expected_cells = tuple(
                (row, column)
                for row, symbols in enumerate(parse_grid(record["solution"])[1])
                for column, symbol in enumerate(symbols)
                if symbol == piece_symbol
            )
            assert pw.solve(pw.parse(record["puzzle"])).cells == expected_cells, record["id"]
            compared_count += 1
    return compared_count
