"""Draws a solution with ANSI colours and Unicode pieces."""

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import product
from typing import TextIO

from rich.color import Color, blend_rgb
from rich.console import Console
from rich.style import Style
from rich.text import Text

from placewise.formats.annotations import BoardAnnotations
from placewise.formats.colours import Colour
from placewise.geometry.board import Board, translate_cell
from placewise.geometry.cell import Cell, Placement
from placewise.geometry.piece_styles import get_piece_style
from placewise.geometry.text import get_piece_symbols, label_placements
from placewise.problem.problem import Solution

CELL_WIDTH = 3
HEXAGON_WIDTH = 4
"""Even, so that a row can be indented by half a cell."""
_MARKED_STYLE = Style(color=Colour.BACKGROUND, bgcolor=Colour.ERROR, bold=True)
_WALL_STYLE = Style(color=Colour.BACKGROUND, bgcolor=Colour.WALL, bold=True)
_BOX_CHARACTERS = "■╹╺┗╻┃┏┣╸┛━┻┓┫┳╋"
"""Indexed by a bitmask of the connected sides: 1 is up, 2 right, 4 down and 8 left."""


def render_coloured_board(
    stream: TextIO, solution: Solution, marked: Collection[Cell]
) -> str | None:
    """Return `solution` as text for the terminal `stream`, with the `marked` cells highlighted.

    Return None if the terminal has no colour, is too narrow, or supports only ASCII.
    """
    console, board = Console(file=stream), solution.problem.board
    is_too_narrow = console.width < _get_text_width(board)
    if not console.color_system or console.options.ascii_only or is_too_narrow:
        return None
    has_256_colours = console.color_system in ("256", "truecolor")
    renderer = _TerminalRenderer(solution, set(marked), has_256_colours)
    with console.capture() as capture:
        for index, layer in enumerate(product(*map(range, board.shape[:-2]))):
            console.print(Text("\n" if index else "") + renderer.render_layer(layer))
    return capture.get().removesuffix("\n")


def _get_text_width(board: Board) -> int:
    label_width = len(f"{board.rows} ")
    if board.outline != "box":
        return HEXAGON_WIDTH // 2 + HEXAGON_WIDTH * board.columns + label_width
    return label_width + CELL_WIDTH * board.columns + 2 * board.wraps[-1]


class _TerminalRenderer:
    def __init__(self, solution: Solution, marked: set[Cell], has_256_colours: bool) -> None:
        self.solution, self.marked, self.board = solution, marked, solution.problem.board
        self.annotations = BoardAnnotations(solution.problem)
        # An empty cell's label is faint, unless there are too few colours to show the background.
        self.label_opacity = 0.35 if has_256_colours else 1
        self.symbols = get_piece_symbols(solution.problem.pieces)
        for piece in solution.problem.pieces:
            style = get_piece_style(piece.kind)
            glyphs = {None: style.glyph, "black": style.glyph, "white": style.white_glyph}
            if glyph := glyphs.get(piece.colour):
                self.symbols[piece.name] = glyph

    def render_layer(self, layer: Cell) -> Text:
        is_box = self.board.outline == "box"
        return Text("\n").join(self._iter_box_lines(layer) if is_box else self._iter_skewed_lines())

    def _iter_box_lines(self, layer: Cell) -> Iterator[Text]:
        """Yield the rows and the column labels. Arrows along two edges show how they are joined."""
        board, (row_labels, column_labels) = self.board, self.annotations.axis_labels
        *_, rows_wrap, columns_wrap = board.wraps
        left_arrow, right_arrow = (
            ("↑", "↓" if board.is_twisted else "↑") if columns_wrap else ("", "")
        )
        margin = max(map(len, row_labels), default=0)
        indent = " " * (margin + 1 + len(left_arrow))
        arrow_lines = [Text(indent + f"{'»':^{CELL_WIDTH}}" * board.columns)] if rows_wrap else []
        yield from arrow_lines
        for row, label in enumerate(row_labels):
            cells = (self._render_cell((*layer, row, column)) for column in range(board.columns))
            yield Text.assemble((f"{label:>{margin}} ", "dim"), left_arrow, *cells, right_arrow)
        yield from arrow_lines
        yield Text(indent + "".join(f"{label:^{CELL_WIDTH}}" for label in column_labels), "dim")

    def _iter_skewed_lines(self) -> Iterator[Text]:
        """Yield staggered rows. As in a picture, a column's label is beyond its lower end."""
        topology, column_labels = self.board.topology, self.annotations.column_label_by_cell
        for row, label in enumerate(self.annotations.axis_labels[0]):
            columns = topology.get_columns(row)
            indent = HEXAGON_WIDTH // 2 * (topology.get_indent(row) + 1)
            column_label = column_labels.get((row, columns.start - 1), "")
            line = Text.assemble((f"{column_label}  ".rjust(indent), "dim"))
            for column in columns:
                text, style = self._render_cell((row, column))
                line.append(text.ljust(HEXAGON_WIDTH), style)
            yield line.append(f" {label}", "dim")
        footer = [label for (row, _), label in column_labels.items() if row == self.board.rows]
        indent = HEXAGON_WIDTH // 2 * topology.get_indent(max(self.board.rows - 1, 0))
        yield Text(" " * indent + " ".join(f"{label:^{CELL_WIDTH}}" for label in footer), "dim")

    def _render_cell(self, cell: Cell) -> tuple[str, Style]:
        if placement := self.solution.placement_by_cell.get(cell):
            text, style = self._render_piece(cell, placement)
        elif cell in self.board.holes:
            text, style = " ", Style()
        elif cell in self.board.walls:
            text, style = str(self.annotations.clues.get(cell, " ")), _WALL_STYLE
        else:
            text, style = self._get_empty_label(cell), self._get_empty_style(cell)
        if cell in self.marked:
            return f"[{text[len(text) // 2]}]", _MARKED_STYLE
        return f"{text:^{CELL_WIDTH}}", style

    def _render_piece(self, cell: Cell, placement: Placement) -> tuple[str, Style]:
        text = self.symbols.get(placement.piece, "?")
        background = self.annotations.get_background_colour(cell)
        if self.annotations.is_tile(placement):
            background = self.annotations.get_tile_colour(placement)
            if len(self.symbols) == 1:  # tiles of one type share colours, so these separate them
                is_box = self.board.outline == "box"
                text = self._get_connector(cell, placement.cells) if is_box else self._letters[cell]
        is_given = cell in self.annotations.givens
        colour = Colour.GIVEN if is_given else Colour.FOREGROUND
        return text, Style(color=colour, bgcolor=background, underline=is_given, bold=True)

    @cached_property
    def _letters(self) -> dict[Cell, str]:
        return label_placements(self.board, self.solution.problem.pieces, self.solution)

    def _get_connector(self, cell: Cell, tile_cells: Collection[Cell]) -> str:
        """Return box-drawing characters that join `cell` to its neighbours in `tile_cells`."""
        same_layer = (0,) * (len(cell) - 2)
        up, right, down, left = (
            translate_cell(self.board, cell, same_layer + step) in tile_cells
            for step in ((-1, 0), (0, 1), (1, 0), (0, -1))
        )
        centre = _BOX_CHARACTERS[up + 2 * right + 4 * down + 8 * left]
        return " ━"[left] + centre + " ━"[right]

    def _get_empty_label(self, cell: Cell) -> str:
        if cell in self.annotations.blocked:
            return "x"
        # A terminal cannot draw region borders, so a short region name supplements the colour.
        if region := self.annotations.region_by_cell.get(cell):
            is_short = len(region) <= 2 and region.isascii() and region.isalnum()
            return region.lower() if is_short else "·"
        is_chequered = not (self.annotations.has_tiles or self.annotations.clues)
        return " " if is_chequered and self.board.outline == "box" else "·"

    def _get_empty_style(self, cell: Cell) -> Style:
        background = self.annotations.get_background_colour(cell)
        background_rgb = Color.parse(background).get_truecolor()
        foreground_rgb = Color.parse(Colour.FOREGROUND).get_truecolor()
        colour = Color.from_triplet(blend_rgb(background_rgb, foreground_rgb, self.label_opacity))
        return Style(color=colour, bgcolor=background, underline=cell in self.annotations.givens)
