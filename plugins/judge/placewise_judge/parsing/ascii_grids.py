"""Parses solutions drawn as grids: plain, ruled, labelled, as matrices or as LeetCode's lists.

A *mark* is the text of one cell. Any mark may denote the piece.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence, Set
from contextlib import suppress
from functools import partial
from itertools import batched, chain, compress, count, islice
from math import prod
from typing import NamedTuple

from placewise import BadInput, Cell, PerRegion, Problem, Solution, Source
from placewise.formats import get_piece_symbols, read_solution
from placewise_judge.parsing.hexagonal_grids import find_hexagonal_grids
from placewise_judge.parsing.matches import (
    Interpretation,
    Match,
    Placements,
    iter_lines,
    make_cell_decoder,
)
from placewise_judge.parsing.tokenizer import Marks, find_trailing_row, tokenize_rows

QUEEN_MARKS = frozenset("Qq♛♕👑👸")
_DEFAULT_EMPTY_MARKS = {".", "0"}
_EMPTY_MARKS = frozenset(". _-·")
_MAX_DISTINCT_MARKS = 4
"""Light and dark squares, each with or without a piece."""


class GridRow(NamedTuple):
    """One printed row of a board: its offsets in the text, its cell marks and any label."""

    start: int
    end: int
    marks: Marks
    label: str


def parse_grids(problem: Problem, text: str) -> Iterator[Interpretation]:
    """Yield an interpretation of the grids in `text` for each plausible set of piece marks."""
    grids, stray_offsets = _find_grids(problem, text)
    if not problem.choices.has_one_variable_per_cell:
        matches = list(_read_solutions(problem, grids))
        yield Interpretation("picture", "", "drawn boards", matches, tuple, stray_offsets)
        return
    decode_cells = make_cell_decoder(problem)
    cells = list(problem.board.topology.iter_cells())

    def decode(piece_marks: Collection[str], marks: Marks) -> Placements:
        return decode_cells(compress(cells, map(piece_marks.__contains__, marks)))

    mark_counts = _count_marks(problem, grids[:1000])
    used_marks = frozenset(mark_counts)
    for piece_marks in _list_candidate_piece_marks(problem, mark_counts):
        variant = " ".join(sorted(piece_marks))
        description = f"drawn boards, with {variant} for a piece"
        decode_grid = partial(decode, piece_marks)
        is_inverted = _is_inverted(problem, piece_marks, used_marks)
        yield Interpretation(
            "picture", variant, description, grids, decode_grid, stray_offsets, is_inverted
        )


def find_rare_mark(problem: Problem, interpretation: Interpretation) -> tuple[int, str] | None:
    """Return the offset of a row and a mark in it that is too rare to denote an empty cell."""
    if not (interpretation.is_grid and interpretation.variant) or has_background_marks(problem):
        return None
    grids, piece_marks = interpretation.matches, interpretation.variant.split()
    mark_counts = _count_marks(problem, grids)
    empty_marks = [mark for mark, _ in mark_counts.most_common() if mark not in piece_marks]
    for mark in empty_marks[1:]:
        if mark_counts[mark] < max(2, len(grids)):
            grid = next(grid for grid in grids if mark in grid.content)
            rows = zip(grid.parts, _split_rows(problem, grid.content), strict=True)
            return next(part.start for part, marks in rows if mark in marks), mark
    return None


def _get_obstacles_by_mark(problem: Problem) -> dict[str, frozenset[Cell]]:
    """Return the holes and the walls, if there are any, by the marks that `solve` prints."""
    obstacles = {"_": problem.board.holes, "#": problem.board.walls}
    return {mark: cells for mark, cells in obstacles.items() if cells}


def _count_marks(problem: Problem, grids: Sequence[Match]) -> Counter[str]:
    """Count each mark, except one that only draws the holes or the walls."""
    mark_counts = Counter(chain.from_iterable(grid.content for grid in grids))
    for mark, cells in _get_obstacles_by_mark(problem).items():
        if mark_counts[mark] == len(cells) * len(grids):
            del mark_counts[mark]
    return mark_counts


def has_background_marks(problem: Problem) -> bool:
    """Return whether a grid may show more than pieces: regions, walls, or a letter per tile."""
    has_regions = any(isinstance(rule, PerRegion) for rule in problem.rules)
    return has_regions or bool(problem.board.walls) or not problem.choices.has_one_variable_per_cell


def _split_rows(problem: Problem, marks: Marks) -> Iterator[Marks]:
    board, remaining_marks = problem.board, iter(marks)
    for index in range(prod(board.shape[:-1])):
        yield tuple(islice(remaining_marks, len(board.topology.get_columns(index % board.rows))))


def _find_grids(problem: Problem, text: str) -> tuple[list[Match], list[int]]:
    """Return the complete grids, and the offset of each remainder of rows after one."""
    if problem.board.outline != "box":
        candidates = find_hexagonal_grids(problem.board, text)
        return [grid for grid in candidates if _is_solution_grid(problem, (), grid.content)], []
    height = prod(problem.board.shape[:-1])
    grids, stray_offsets = [], []
    for group in _group_rows(problem, text, height):
        complete_count = len(group) - len(group) % height
        for rows in batched(group[:complete_count], height, strict=True):
            marks = tuple(chain.from_iterable(row.marks for row in rows))
            if _is_solution_grid(problem, rows, marks):
                grids.append(Match(rows[0].start, rows[-1].end, marks, rows))
        if grids and 0 < complete_count < len(group):
            stray_offsets.append(group[complete_count].start)
    return grids, stray_offsets


def _find_rows(problem: Problem, text: str) -> list[GridRow]:
    width, has_background = problem.board.columns, has_background_marks(problem)
    rows = [
        GridRow(line.start() + offset, line.end(), marks, label)
        for line in iter_lines(text)
        for offset, label, marks in tokenize_rows(line[0], width, has_background)
    ]
    # A separator line may be as wide as the board, so a uniform row needs a mark from a mixed one.
    mixed_rows = [marks for marks in {row.marks for row in rows} if len(set(marks)) > 1]
    default_marks = _DEFAULT_EMPTY_MARKS | _get_standard_piece_marks(problem) - {"*"}
    cell_marks = set(chain.from_iterable(mixed_rows)) or default_marks
    cell_marks |= _get_obstacles_by_mark(problem).keys()
    return [
        row
        for row in rows
        if row.marks[0] in cell_marks or (has_background and row.marks[0].isalnum())
    ]


def _group_rows(problem: Problem, text: str, height: int) -> list[list[GridRow]]:
    """Group rows on adjacent lines. If other lines separate every row, they form one group."""
    rows = _find_rows(problem, text)
    groups: list[list[GridRow]] = []
    for row in rows:
        if not groups or text.count("\n", groups[-1][-1].end, row.start) > 1:
            groups.append([])
        groups[-1].append(row)
    if all(len(group) < height and len(group) in (1, problem.board.rows) for group in groups):
        groups = [rows] if rows else []
    return [_repair_group(text, group, height) for group in groups]


def _repair_group(text: str, group: list[GridRow], height: int) -> list[GridRow]:
    """Try to make the length of `group` a multiple of `height`.

    Drop separator lines or stray words, or add a first row that shares its line with a prompt.
    """
    if len(group) == height:
        return group
    row_counts = Counter(mark for row in group for mark in set(row.marks))
    without_words = [row for row in group if any(row_counts[mark] > 1 for mark in row.marks)]
    start, end = _is_uniform(group[0]), len(group) - _is_uniform(group[-1])
    without_borders = (group[start:], group[:end], group[start:end])
    prompt_end = max(text.rfind("\n", 0, group[0].start), 0)
    prompt_start = text.rfind("\n", 0, prompt_end) + 1
    prompt = text[prompt_start:prompt_end]
    offset, marks = find_trailing_row(prompt, len(group[0].marks), row_counts)
    prompt_row = GridRow(prompt_start + offset, prompt_end, marks, "")
    with_prompt_row = [prompt_row, *group] if marks else []
    candidates = (
        *_drop_separators(group, height),
        group,
        without_words,
        *without_borders,
        with_prompt_row,
        *_drop_separators(with_prompt_row, height),
    )
    return next((rows for rows in candidates if rows and len(rows) % height == 0), group)


def _is_uniform(row: GridRow) -> bool:
    return len(set(row.marks)) == 1


def _drop_separators(group: list[GridRow], height: int) -> Iterator[list[GridRow]]:
    """Yield `group` without a separator before, or after, each grid. It resembles an empty row."""
    for position in (0, height):
        marks = {mark for row in group[position :: height + 1] for mark in row.marks}
        if len(marks) == 1 and marks <= set("-=_*#~"):
            yield [row for index, row in enumerate(group) if index % (height + 1) != position]


def _is_solution_grid(problem: Problem, rows: Sequence[GridRow], marks: Marks) -> bool:
    labels = [row.label for row in rows if row.label]
    if len(set(labels)) < min(len(labels), problem.board.rows):
        return False  # Repeated labels are an extra column, not row numbers.
    if any(label.isdecimal() and int(label[:9]) > len(rows) for label in labels):
        return False
    if has_background_marks(problem):
        return not (problem.choices.has_one_variable_per_cell and _is_echoed_input(problem, marks))
    distinct_marks = set(marks) - _get_obstacles_by_mark(problem).keys()
    symbol_count = sum(not mark.isdigit() for mark in distinct_marks)
    return symbol_count <= _MAX_DISTINCT_MARKS and len(distinct_marks) <= max(
        2, len(marks) * 2 // 3
    )


def _is_echoed_input(problem: Problem, marks: Marks) -> bool:
    """Return whether each region has a single mark, as in the unsolved puzzle."""
    mark_by_cell = dict(zip(problem.board.topology.iter_cells(), marks, strict=True))
    region_rules = (rule for rule in problem.rules if isinstance(rule, PerRegion))
    regions = [cells for rule in region_rules for cells in rule.cells_by_region.values()]
    uniform_solutions = (Solution.of(problem, cells) for cells in ((), problem.board.cells))
    if not (regions or all(any(problem.violations(solution)) for solution in uniform_solutions)):
        return False  # A single mark may be the empty or the full solution.
    regions_or_board = regions or [problem.board.cells]
    return all(len({mark_by_cell[cell] for cell in cells}) < 2 for cells in regions_or_board)


def _get_standard_piece_marks(problem: Problem) -> frozenset[str]:
    return QUEEN_MARKS.union(get_piece_symbols(problem.pieces).values())


def _list_candidate_piece_marks(
    problem: Problem, mark_counts: Counter[str]
) -> list[frozenset[str]]:
    """Return the sets of marks that may denote a piece, the most likely first."""
    if len(mark_counts) <= 1 and mark_counts.keys() <= _DEFAULT_EMPTY_MARKS:
        return [frozenset("Q")]
    rarest_first = [mark for mark, _ in reversed(mark_counts.most_common())]
    single_marks = sorted(rarest_first, key=_DEFAULT_EMPTY_MARKS.__contains__)[:40]
    candidates = [
        _get_standard_piece_marks(problem).intersection(mark_counts),
        *(frozenset([mark]) for mark in single_marks),
        frozenset(rarest_first[:-1]),
        frozenset(rarest_first[:-2]),
    ]
    return list(filter(None, dict.fromkeys(candidates)))


def _is_inverted(problem: Problem, piece_marks: Set[str], used_marks: Set[str]) -> bool:
    """Return whether taking `piece_marks` for the pieces contradicts their conventional meaning."""
    if has_background_marks(problem) and len(used_marks) > 2:  # A region may be named Q.
        return False
    if standard_marks := used_marks & _get_standard_piece_marks(problem):
        return piece_marks != standard_marks
    if used_marks == {"0", "1"}:
        return "0" in piece_marks
    return bool(piece_marks & _EMPTY_MARKS and used_marks - piece_marks - _EMPTY_MARKS)


def _read_solutions(problem: Problem, grids: list[Match]) -> Iterator[Match]:
    """Decode grids of tiles or of several piece types with the core's solution reader."""
    for start, end, marks, parts in grids:
        if problem.pieces[0].shapes and "".join(marks).isdigit():
            # The reader would take numbered tiles for a list, so substitute CJK letters.
            letter_by_mark = dict(zip(dict.fromkeys(marks), map(chr, count(0x4E00)), strict=False))
            marks = tuple(map(letter_by_mark.__getitem__, marks))
        rows = map(" ".join, _split_rows(problem, marks))
        with suppress(BadInput):  # The grid stays unmasked, and is reported as malformed.
            solution = read_solution(problem, Source("the output", "\n".join(rows)))
            yield Match(start, end, solution.placements, parts)
