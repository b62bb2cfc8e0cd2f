"""Finds a region grid, and any preplaced pieces, in JSON or in the source code of a level."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from statistics import median_low

import placewise as pw
from placewise.formats import TextRow
from placewise_files.bracket_tree import BracketNode, Scalar, parse_brackets
from placewise_files.grid_from_text import split_one_line_grid
from placewise_files.label_grid import SECOND_GRID_ERROR, LabelGrid

_PREPLACED_KEY = re.compile(
    r"(?i)given|placed|fixed|prefill|preset|locked|initial|clue|queens$|stars$"
)


def find_grid_in_lists(source: pw.Source) -> LabelGrid | None:
    """Return the largest list that could be a grid, or None if there is none.

    Raises BadInput if that list is not a valid grid, or if another list is a different grid.
    """
    nodes = parse_brackets(source)
    tables = [(node, rows) for node in nodes if (rows := _get_table_rows(node))]
    row_node_ids = {  # a row of a roughly square table is not a flat grid of its own
        id(row_node)
        for node, rows in tables
        if 2 * len(rows) > len(rows[0].cells)
        for child in node.children
        for row_node in (child, *child.children)
    }
    candidates = [rows for _, rows in tables]
    for node in nodes:
        if id(node) not in row_node_ids:
            candidates += _iter_flat_grids(node)
    candidates = [rows for rows in candidates if _count_cells(rows) > 3]
    candidates = list(filter(_has_region_labels, candidates)) or candidates
    if not candidates:
        return None
    largest = max(candidates, key=_count_cells)
    grid = LabelGrid.from_rows(source, largest)
    for rows in candidates:
        is_nearly_square = len(rows) > 3 and abs(len(rows) - len(rows[0].cells)) < 2
        if is_nearly_square and rows is not largest and not _is_same_grid(source, rows, grid):
            line_number = max(largest[0].line_number, rows[0].line_number)
            raise source.make_error(SECOND_GRID_ERROR, line_number)
    return grid


def _get_table_rows(node: BracketNode) -> list[TextRow]:
    """Return the rows of a list of lists; empty if `node` is not one."""
    child_rows = list(map(_get_row, node.children))
    rows = list(filter(None, child_rows))
    if node.has_keys:
        return rows if len(rows) > 2 and len({len(row.cells) for row in rows}) < 3 else []
    if len(rows) < 2:
        return []
    # An item that is not a row must make the grid ragged, not shorter.
    pairs = zip(node.children, child_rows, strict=True)
    rows = [row or TextRow(child.line_number, "", []) for child, row in pairs]
    return rows + [_split_scalar(scalar) for scalar in node.scalars if node.is_array]


def _get_row(node: BracketNode) -> TextRow | None:
    """Return the cells of a flat list, or of the list in a wrapper such as {"colors": [1, 2]}."""
    if len(node.children) == 1 and node.has_keys:
        node = node.children[0]
    if node.children or node.has_keys or not node.scalars:
        return None
    fields = [scalar.text for scalar in node.scalars]
    return TextRow(node.line_number, "", list(filter(None, fields)), fields)


def _iter_flat_grids(node: BracketNode) -> Iterator[list[TextRow]]:
    """Yield each grid in `node` that is one long string, a list of strings or a flat list."""
    if node.has_keys or node.children:
        for scalar in node.scalars:
            if len(scalar.text) > 15 and (rows := split_one_line_grid(_split_scalar(scalar))):
                yield rows
    elif node.is_closed and len(items := list(map(_split_scalar, node.scalars))) > 1:
        width = median_low(len(item.cells) for item in items)
        flat_row = TextRow(node.line_number, "", [item.text for item in items])
        if width > 1 and abs(width - len(items)) < 3 and not node.has_identifiers:
            yield items
        elif rows := split_one_line_grid(flat_row):
            yield rows


def _split_scalar(scalar: Scalar) -> TextRow:
    return TextRow.parse(scalar.text.replace("\n", "/"), scalar.line_number)


def _has_region_labels(rows: list[TextRow]) -> bool:
    """Exclude a solution or mask (two labels) and a word list (many more labels than rows)."""
    return 2 < len({cell for row in rows for cell in row.cells}) <= len(rows) + 2


def _count_cells(rows: list[TextRow]) -> int:
    return sum(len(row.cells) for row in rows)


def _is_same_grid(source: pw.Source, rows: list[TextRow], grid: LabelGrid) -> bool:
    with suppress(pw.BadInput):
        regions = LabelGrid.from_rows(source, rows).regions
        return list(regions.values()) == list(grid.regions.values())
    return False


def find_preplaced_pieces(source: pw.Source, side: int, star_count: int) -> BracketNode | None:
    """Return a list that seems to hold pieces that are already placed, if there is one.

    A list of all the pieces, or of one per row, is the level's solution and does not count.
    """
    for node in parse_brackets(source):
        if _PREPLACED_KEY.search(node.name):
            piece_count = _count_pieces(node, side)
            if 0 < piece_count < side * star_count and piece_count != side:
                return node
    return None


def _count_pieces(node: BracketNode, side: int) -> int:
    values = [scalar.text for inner in (node, *node.children) for scalar in inner.scalars]
    if len(values) == side and all(len(value) == side for value in values):  # a string per row
        values = list("".join(values))
    if len(values) == side**2:  # a mask, or the grid itself
        return min(counts.values()) if len(counts := Counter(values)) == 2 else 0
    if node.children:
        return sum(map(_has_coordinate, node.children))
    return sum(map(_is_coordinate, values))


def _has_coordinate(root: BracketNode) -> bool:
    nodes = [root]
    for node in nodes:
        nodes += node.children
    return any(_is_coordinate(scalar.text) for node in nodes for scalar in node.scalars)


def _is_coordinate(text: str) -> bool:
    """Every notation for a cell has a digit. Levels write -1 for a row without a piece."""
    return text != "-1" and any(map(str.isdigit, text))
