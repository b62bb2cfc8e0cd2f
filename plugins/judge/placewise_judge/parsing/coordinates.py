"""Parses solutions with coordinates for each piece: `(0,1) (1,3)`, `b4 d3`, or a line per piece."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import batched, groupby, pairwise

from placewise import BadInput, Cell, Problem, Source
from placewise.formats import read_solution
from placewise_judge.parsing.keywords import SOLUTIONS, STATISTIC
from placewise_judge.parsing.matches import (
    DELIMITERS,
    INTEGER,
    Interpretation,
    Match,
    Placements,
    get_piece_count,
    iter_lines,
    make_cell_decoder,
    parse_integers,
)

_NUMBER = r"(-?\d{1,9})"
_BRACKETED_PAIR = re.compile(rf"[(\[{{<] *+{_NUMBER}[ ,;]++{_NUMBER} *+[)\]}}>]")
_BARE_PAIR = re.compile(rf"(?<![\d,.]){_NUMBER},{_NUMBER}(?!,?\d)")
_SQUARE = re.compile(r"(?<![A-Za-z\d])[Q♛♕]?([A-Za-z])(\d{1,2})(?![A-Za-z\d=])")
_LIST_BOUNDARY = re.compile(r"[\])}][ ,;]*+[\[({]")
_NOT_A_PIECE = re.compile(rf"{SOLUTIONS.pattern}|{STATISTIC.pattern}|\d[.x]\d", re.IGNORECASE)
_PLACEWISE_CELL = re.compile(r"[A-Za-z*]?\(-?\d+(?:, *-?\d+)+\)")


def parse_pairs(problem: Problem, text: str) -> Iterator[Interpretation]:
    """Parse pairs of numbers: in brackets or, failing that, joined by a comma."""

    def parse_cell(match: re.Match[str]) -> Cell:
        return int(match[1]), int(match[2])

    piece_count = get_piece_count(problem)
    pieces_by_line = _find_pieces(text, _BRACKETED_PAIR, parse_cell)
    pieces_by_line = pieces_by_line or _find_pieces(text, _BARE_PAIR, parse_cell)
    yield from _interpret_pairs(problem, _collect_solutions(text, pieces_by_line, piece_count))
    if piece_count is None and all(len(pieces) < 2 for pieces in pieces_by_line):
        # Each line may instead be a solution with a single piece.
        pieces = [piece for (piece,) in filter(None, pieces_by_line) if _is_isolated(text, piece)]
        solutions = [piece._replace(content=[piece.content]) for piece in pieces]
        yield from _interpret_pairs(problem, solutions)


def parse_labelled_pairs(problem: Problem, text: str) -> Iterator[Interpretation]:
    """Parse `Queen 1: row 1, column 2` on consecutive lines, or `x[1]=2 x[2]=4` on one line."""
    piece_count = get_piece_count(problem) or 0
    if piece_count > 1:
        max_coordinate = max(problem.board.shape) + 1
        pieces_by_line = list(_find_labelled_pieces(text, min(piece_count, 3), max_coordinate))
        yield from _interpret_pairs(problem, _collect_solutions(text, pieces_by_line, piece_count))


def parse_squares(problem: Problem, text: str) -> Iterator[Interpretation]:
    """Parse squares in algebraic notation, such as `b4`."""

    def parse_cell(match: re.Match[str]) -> Cell:
        return problem.board.rows - int(match[2]), ord(match[1].lower()) - ord("a")

    pieces_by_line = _find_pieces(text, _SQUARE, parse_cell)
    matches = _collect_solutions(text, pieces_by_line, get_piece_count(problem))
    if any(column < problem.board.columns for match in matches for _, column in match.content):
        yield Interpretation("squares", "", "chess squares", matches, make_cell_decoder(problem))


def parse_placewise_lines(problem: Problem, text: str) -> Iterator[Interpretation]:
    """Parse the `jsonl` format of `solve`, and its `pairs` for tiles, piece types or 3D boards."""
    is_plain_grid = problem.choices.has_one_variable_per_cell and len(problem.board.shape) == 2
    matches = []
    for line in iter_lines(text):
        start = line[0].find('{"pieces"')
        if start < 0 and not is_plain_grid and (cell := _PLACEWISE_CELL.search(line[0])):
            start = cell.start()
        if start >= 0:
            with suppress(BadInput):  # The line stays unmasked, and is reported as malformed.
                solution = read_solution(problem, Source("the output", line[0][start:]))
                matches.append(Match(line.start() + start, line.end(), solution.placements))
    yield Interpretation("placewise", "", "lines as `placewise solve` writes them", matches, tuple)


def _interpret_pairs(problem: Problem, matches: list[Match]) -> Iterator[Interpretation]:
    decode_cells = make_cell_decoder(problem)

    def decode(base: int, step: int, pairs: list[Cell]) -> Placements:
        return decode_cells([(first - base, second - base)[::step] for first, second in pairs])

    has_zero = any(0 in pair for match in matches for pair in match.content)
    for format_name, axes, step in (("pairs", "row, column", 1), ("xy", "column, row", -1)):
        for base in (0, 1) if has_zero else (1, 0):
            description = f"({axes}) pairs, counted from {base}"
            decode_pairs = partial(decode, base, step)
            yield Interpretation(format_name, str(base), description, matches, decode_pairs)


def _find_pieces(
    text: str, pattern: re.Pattern[str], parse_cell: Callable[[re.Match[str]], Cell]
) -> list[list[Match]]:
    """Return the pieces on each line, or no lines if `pattern` never matches."""
    if not pattern.search(text):
        return []
    return [
        [Match(*match.span(), parse_cell(match)) for match in pattern.finditer(text, *line.span())]
        for line in iter_lines(text)
    ]


def _find_labelled_pieces(text: str, min_count: int, max_coordinate: int) -> Iterator[list[Match]]:
    """Yield the pieces on each line: a list of `min_count` or more, or one of as many lines."""
    for _, group in groupby(iter_lines(text), _get_last_word):
        similar_lines = list(group)
        for line in similar_lines:
            body = line[0].rpartition(":")[2]
            numbers = parse_integers(line[0])
            cells = _find_indexed_pairs(numbers, min_count)
            if not cells and len(similar_lines) >= min_count:
                has_pair = len(numbers) in (2, 3) or len(parse_integers(body)) == 2
                if has_pair and max(numbers[-2:]) <= max_coordinate:
                    cells = [tuple(numbers[-2:])]
            if not cells or _NOT_A_PIECE.search(body):
                yield []
                continue
            # Earlier numbers on the line are not part of the solution.
            start = [*INTEGER.finditer(text, *line.span())][-2 * len(cells)].start()
            yield [Match(start, line.end(), cell) for cell in cells]


def _get_last_word(line: re.Match[str]) -> list[str]:
    return INTEGER.sub("", line[0][-24:].rpartition(":")[2]).split()[-1:]


def _find_indexed_pairs(numbers: list[int], min_count: int) -> list[Cell]:
    """Return the pairs at the end of `numbers` whose first items count up from 0 or 1."""
    for base in (0, 1) if len(numbers) >= 2 * min_count else ():
        count = numbers[-2] - base + 1
        if min_count <= count <= len(numbers) // 2:
            rows, columns = numbers[-2 * count :: 2], numbers[1 - 2 * count :: 2]
            if rows == list(range(base, base + count)) and max(columns) <= base + count:
                return list(zip(rows, columns, strict=True))
    return []


def _collect_solutions(
    text: str, pieces_by_line: list[list[Match]], piece_count: int | None
) -> list[Match]:
    solutions = []
    for group in _group_pieces(text, pieces_by_line, piece_count):
        size = piece_count if piece_count and len(group) % piece_count == 0 else len(group)
        for pieces in batched(group, size, strict=True):
            first, last = pieces[0], pieces[-1]
            if size > 1 or piece_count == 1 or (not piece_count and _is_isolated(text, first)):
                cells = [piece.content for piece in pieces]
                solutions.append(Match(first.start, last.end, cells, pieces))
    return solutions


def _group_pieces(
    text: str, pieces_by_line: list[list[Match]], piece_count: int | None
) -> Iterator[list[Match]]:
    """Group the pieces of one list within a line, or of adjacent lines with one piece each."""
    may_span_lines = piece_count is not None or all(len(pieces) < 2 for pieces in pieces_by_line)
    group: list[Match] = []
    for previous_pieces, pieces in pairwise([[], *pieces_by_line]):
        for index, piece in enumerate(pieces):
            gap = text[group[-1].end : piece.start] if group else ""
            if index:
                continues_group = not _LIST_BOUNDARY.search(gap)
            else:
                is_vertical = may_span_lines and len(pieces) == len(previous_pieces) == 1
                continues_group = is_vertical and gap.count("\n") == 1
            if group and not continues_group:
                yield group
                group = []
            group.append(piece)
    if group:
        yield group


def _is_isolated(text: str, piece: Match) -> bool:
    """Return whether the line of `piece` holds nothing else but a label and delimiters."""
    before = text[max(0, piece.start - 20) : piece.start].rpartition("\n")[2]
    after = text[piece.end : piece.end + 20].partition("\n")[0]
    return bool(re.fullmatch(rf"(.*:)?[{DELIMITERS}]*", before + after)) and ":" not in after
