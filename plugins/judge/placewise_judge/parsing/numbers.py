"""Parses solutions with one number per row or column: `2 4 1 3`, `[1, 3, 0, 2]` or `2413`."""

import re
from collections.abc import Iterator
from functools import partial

from placewise import Problem
from placewise_judge.parsing.keywords import STATISTIC
from placewise_judge.parsing.matches import (
    Interpretation,
    Match,
    Placements,
    iter_lines,
    make_cell_decoder,
    parse_integers,
)

_NUMBER = r"-?\d{1,9}+(?!\.?\d)"
_SEPARATOR = r"""[ \t]*+(?:->|→|-)[ \t]++|->|\]\[|[→-]|[ \t,;|'"]++"""
_HORIZONTAL_LIST = re.compile(rf"(?<!\d)(?<!\d\.){_NUMBER}(?:(?:{_SEPARATOR}){_NUMBER})++")
_VERTICAL_LIST = re.compile(r"(?m)(?:^[ \t]*+\d{1,9},?[ \t]*+(?:\n|\Z)){4,}+")


def parse_number_lists(problem: Problem, text: str) -> Iterator[Interpretation]:
    """Parse delimited numbers: along a line or, failing that, one per line."""
    lists = _find_lists(_HORIZONTAL_LIST, text) or _find_lists(_VERTICAL_LIST, text)
    for format_name, length in _get_list_lengths(problem):
        if length > 2 or not re.search(r"\) ?\(", text):  # `(0,1) (1,0)` is a list of pairs.
            yield from _interpret_lists(problem, format_name, list(_split_lists(lists, length)))


def parse_digit_strings(problem: Problem, text: str) -> Iterator[Interpretation]:
    """Parse undelimited digits, such as `2413`.

    A total or a duration may have as many digits as a solution. So there must be three strings
    whose digits are in range, or one in range and a line that starts with distinct digits.
    """
    max_side = max(problem.board.shape)
    if max_side > 10:
        return
    for format_name, length in _get_list_lengths(problem):
        pattern = re.compile(rf"(?<![\w.])\d{{{length}}}(?![\w:]|\.\d)")
        matches, has_permutation = [], False
        for line in iter_lines(text):
            tokens = list(pattern.finditer(text, *line.span()))
            if tokens and not STATISTIC.search(line[0]):
                matches += [Match(*token.span(), tuple(map(int, token[0]))) for token in tokens]
                is_permutation = len(set(tokens[0][0])) == length
                has_permutation |= is_permutation and (length > 3 or line[0].isdigit())
        in_range_count = sum(max(match.content) <= max_side for match in matches)
        if in_range_count > 2 or (in_range_count and has_permutation):
            yield from _interpret_lists(problem, format_name, matches)


def _find_lists(pattern: re.Pattern[str], text: str) -> list[Match]:
    matches = pattern.finditer(text)
    return [Match(*match.span(), tuple(parse_integers(match[0]))) for match in matches]


def _get_list_lengths(problem: Problem) -> list[tuple[str, int]]:
    lengths = [("columns", problem.board.rows), ("rows", problem.board.columns)]
    return [(format_name, length) for format_name, length in lengths if length > 1]


def _split_lists(lists: list[Match], length: int) -> Iterator[Match]:
    """Split `lists` into solutions of `length` numbers, dropping any leading sequence numbers."""
    labels = [match.content[0] for match in lists if len(match.content) == length + 1]
    base = 0 if len(labels) > 1 and labels[0] == 0 else 1
    is_consecutive = labels == list(range(base, base + len(labels)))
    is_numbered = is_consecutive and all(len(match.content) != length for match in lists)
    for start, end, numbers, _ in lists:
        if is_numbered and len(numbers) == length + 1:
            numbers = numbers[1:]
        if len(numbers) % length == 0 and not _is_range_or_total(numbers):
            for index in range(0, len(numbers), length):
                yield Match(start, end, numbers[index : index + length])


def _is_range_or_total(numbers: tuple[int, ...]) -> bool:
    """Two numbers may be a range in a prompt, or a size and its total."""
    return len(numbers) == 2 and (max(numbers) > 2 or numbers == (2, 0))


def _interpret_lists(
    problem: Problem, format_name: str, matches: list[Match]
) -> Iterator[Interpretation]:
    decode_cells = make_cell_decoder(problem)

    def decode(base: int, numbers: tuple[int, ...]) -> Placements:
        if format_name == "rows":
            return decode_cells([(row - base, column) for column, row in enumerate(numbers)])
        return decode_cells([(row, column - base) for row, column in enumerate(numbers)])

    meaning = "each row's column" if format_name == "columns" else "each column's row"
    for base in (0, 1) if any(0 in match.content for match in matches) else (1, 0):
        description = f"{meaning}, counted from {base}"
        yield Interpretation(format_name, str(base), description, matches, partial(decode, base))
