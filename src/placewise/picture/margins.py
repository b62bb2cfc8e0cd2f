"""Draws what surrounds a board: its coordinates, and the marks on joined edges."""

from collections.abc import Iterator

from placewise.formats.annotations import BoardAnnotations
from placewise.formats.colours import Colour
from placewise.picture.figures import Element, stroke_path
from placewise.picture.glyphs import draw_glyphs
from placewise.picture.layout import CELL_SIZE, BoardLayout


def draw_joined_edges(layout: BoardLayout) -> Iterator[Element]:
    """Yield dashed edges with the arrows of a fundamental polygon: a twist reverses one."""
    board = layout.board
    *_, rows_wrap, columns_wrap = board.wraps
    width, height = board.columns * CELL_SIZE, board.rows * CELL_SIZE
    for left, top in layout.layer_origins.values():
        middle_x = left + board.columns // 2 * CELL_SIZE
        arrow_offset = board.rows // 2 * CELL_SIZE
        edges, arrows = [], []
        for x, is_reversed in ((left, False), (left + width, board.is_twisted)) * columns_wrap:
            edges.append(f"M{x} {top}v{height}")
            if is_reversed:
                arrows.append(f"M{x - 7} {top + height - arrow_offset - 5}l7 10l7-10")
            else:
                arrows.append(f"M{x - 7} {top + arrow_offset + 5}l7-10l7 10")
        for y in (top, top + height) if rows_wrap else ():
            edges.append(f"M{left} {y}h{width}")
            arrows.append(f"M{middle_x - 10} {y - 7}l10 7l-10 7m10-14l10 7l-10 7")
        yield stroke_path(edges, Colour.FOREGROUND, 2, stroke_dasharray="5 7")
        yield stroke_path(arrows, Colour.BACKGROUND, 7)  # a halo, for contrast with thick borders
        yield stroke_path(arrows, Colour.FOREGROUND, 3)


def draw_coordinates(layout: BoardLayout, annotations: BoardAnnotations) -> Iterator[Element]:
    """Yield the label of each row, column and layer."""
    if layout.board.outline == "box":
        return _draw_box_coordinates(layout, *annotations.axis_labels)
    return _draw_skewed_coordinates(layout, annotations)


def _draw_box_coordinates(
    layout: BoardLayout, row_labels: list[str], column_labels: list[str]
) -> Iterator[Element]:
    for layer, (left, top) in layout.layer_origins.items():
        bottom = top + len(row_labels) * CELL_SIZE
        for row, label in enumerate(row_labels):
            y = top + (row + 0.5) * CELL_SIZE
            yield draw_glyphs(label, left - 17, y, 10, Colour.MUTED)
        for column, label in enumerate(column_labels):
            x = left + (column + 0.5) * CELL_SIZE
            yield draw_glyphs(label, x, bottom + 16, 10, Colour.MUTED)
        if layer:
            title = f"layer {' '.join(map(str, layer))}"
            x = left + len(column_labels) * CELL_SIZE / 2
            yield draw_glyphs(title, x, top - 17, 11, Colour.FOREGROUND)


def _draw_skewed_coordinates(
    layout: BoardLayout, annotations: BoardAnnotations
) -> Iterator[Element]:
    """Label each row on its right, and each column at its lower end, with a tick along it."""
    for row, label in enumerate(annotations.axis_labels[0]):
        x, y = layout.get_centre((row, layout.board.topology.get_columns(row).stop))
        yield draw_glyphs(label, x - 13, y, 10, Colour.MUTED)
    ticks = []
    for cell, label in annotations.column_label_by_cell.items():
        x, y = layout.get_centre(cell)
        ticks.append(f"M{x + 14} {y - 24}l-4 7")
        yield draw_glyphs(label, x + 4, y - 7, 10, Colour.MUTED)
    yield stroke_path(ticks, Colour.MUTED, 1.5)
