"""Parses pzprv3, the text format in which puzz.link saves a puzzle and its answer."""

import re
from itertools import takewhile
from typing import NamedTuple

from placewise.formats.tokenizer import TextRow, check_cell_count, check_row_widths, strip_invisible
from placewise.util.source import Source
from placewise.util.text import format_count
from placewise.util.validation import make_unknown_name_error, parse_int

_PUZZLE_TYPES = ("lightup", "starbattle")


class Pzprv3File(NamedTuple):
    """A saved Akari or Star Battle.

    Attributes:
        star_count: The stars in each row, column and region; None for Akari.
        puzzle_rows: The region numbers, or the walls of an Akari.
        answer_rows: `#` is a piece. Empty if there is no answer. For Akari, `puzzle_rows` again.
    """

    star_count: int | None
    puzzle_rows: list[TextRow]
    answer_rows: list[TextRow]


def read_pzprv3(source: Source) -> Pzprv3File | None:
    """Parse `source`, or return None if it is not pzprv3. Raise BadInput if it is malformed."""
    if not re.match(r"\s*+(?:v:[^\n/]*+[\s/]++)?pzprv3", source.text):
        return None
    if source.text.lstrip().startswith("v:"):
        raise source.make_error("the v: flag declares variant rules that the file does not hold")
    records = [  # in a URL, a slash replaces each line break
        TextRow(line_number, text.strip(), cells)
        for line_number, line in enumerate(strip_invisible(source.text).splitlines(), 1)
        for text in line.split("/")
        if (cells := text.split())
    ]
    if len(records) < 5:
        raise source.make_error("the text ends before the grid")
    if (puzzle_type := records[1].text) not in _PUZZLE_TYPES:
        error = make_unknown_name_error("puzzle type", puzzle_type, _PUZZLE_TYPES)
        raise source.make_error(error, records[1].line_number)

    def parse_number(name: str, index: int) -> int:
        with source.locate_errors(records[index].line_number):
            return parse_int(name, records[index].text, 1)

    height, width = parse_number("the height", 2), parse_number("the width", 3)
    check_cell_count(source, height * width)

    def get_grid(start: int) -> list[TextRow]:
        if len(rows := records[start : start + height]) < height:
            cause = f"the text ends after {len(rows)} of a grid's {format_count(height, 'row')}"
            raise source.make_error(cause)
        check_row_widths(rows, width, f"the header gives {width}", source.make_error)
        return rows

    def count_rows(start: int) -> int:
        """Count the grid rows from `start` up to the metadata and history that may follow."""
        return sum(1 for _ in takewhile(lambda row: len(row.cells[0]) == 1, records[start:]))

    if puzzle_type == "lightup":
        file, end = Pzprv3File(None, rows := get_grid(4), rows), 4 + height
        if count_rows(end) == height and all({*row.cells} <= {*".-"} for row in get_grid(end)):
            end += height  # a second grid flags the clues that the player has completed
    else:
        answer_rows = get_grid(6 + height) if records[6 + height :] else []
        file = Pzprv3File(parse_number("the number of stars", 4), get_grid(6), answer_rows)
        end = 6 + 2 * height
    if count_rows(end):
        cause = f"this row is past the {height} that the header gives"
        raise source.make_error(cause, records[end].line_number)
    return file
