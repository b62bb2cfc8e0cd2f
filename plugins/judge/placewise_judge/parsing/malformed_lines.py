"""Recognises lines that resemble a solution but were not parsed as one."""

import re
from collections.abc import Sequence

from placewise import Problem
from placewise_judge.parsing.ascii_grids import QUEEN_MARKS, has_background_marks
from placewise_judge.parsing.entries import Role
from placewise_judge.parsing.labels import label_numbers
from placewise_judge.parsing.matches import TOKEN, Interpretation

_COORDINATE = re.compile(r"[a-z]?(-?\d{1,9})", re.IGNORECASE)
_UNASSIGNED = re.compile(r"none|null|nil|nan|undefined|[_?.]", re.IGNORECASE)
_GROUPED_DIGITS = re.compile(r"(?<!\d)\d{1,3}(?:[, ']\d{3})+(?!\d)")
_LABEL_END = re.compile(r"(?<!\d):|:(?!\d\d)")
_DASH_SEPARATOR = re.compile(r"(?<=\b\d)->?(?=\d->?\d)|(?<=[->]\d)->?(?=\d\b)|(?<=\d) ->? (?=\d)")
_SEPARATOR_LINE = re.compile(r"\s*([-=_*#~+])\1*\s*")
_COMMON_MARKS = frozenset(".-_*#+·□■xXoO0")
_UNLABELLED_ROLES = (Role.BARE, Role.UNKNOWN)
_MAJORITY_FRACTION = 0.6


class MalformedLineDetector:
    """Classifies the lines that remain when the matches of `interpretations` are masked."""

    def __init__(
        self, problem: Problem, text: str, interpretations: Sequence[Interpretation]
    ) -> None:
        self._board = board = problem.board
        self._size = board.rows if board.outline == "box" else board.side
        self._piece_marks, self._empty_marks = set(QUEEN_MARKS), set[str]()
        self._is_spaced = self._has_bars = False
        self._may_echo_input = has_background_marks(problem)
        for interpretation in interpretations:
            if interpretation.is_grid and interpretation.variant:
                start, end, marks = interpretation.matches[0][:3]
                self._piece_marks.update(interpretation.variant.split())
                self._empty_marks.update(set(marks) - self._piece_marks)
                self._is_spaced = len(TOKEN.findall(text, start, end)) > len(marks) // 2
                self._has_bars = "|" in text[start:end]
        self._marks = self._piece_marks | self._empty_marks | _COMMON_MARKS

    def classify_line(self, line: str) -> Role | None:
        """Return MALFORMED for a partial solution, STRAY_MARKS for a possible one, or None."""
        body = _DASH_SEPARATOR.sub(" ", _LABEL_END.split(line)[-1] or line)
        tokens = TOKEN.findall(_GROUPED_DIGITS.sub("1000", body) if len(body) < 100 else body)
        if '{"pieces"' in line or self._is_partial_list(line, tokens):
            return Role.MALFORMED
        has_row_label = len(tokens) > 2 and tokens[0].isdigit() and tokens[0] not in self._marks
        if not (tokens := tokens[has_row_label:]):
            return None
        is_spaced = len(tokens) > 1 and self._marks.issuperset(tokens)
        cells = tokens if is_spaced else list("".join(tokens))
        if len(tokens) == 1 and tokens[0].rstrip(".").isdigit() and not self._is_binary_row(cells):
            return None
        if not self._piece_marks.isdisjoint(cells):
            return self._classify_piece_row(line, tokens, cells)
        is_empty_row = len(cells) > 1 and self._empty_marks.issuperset(cells)
        has_grid_layout = (is_spaced, "|" in line) == (self._is_spaced, self._has_bars)
        if self._may_echo_input or not (is_empty_row and has_grid_layout):
            return None
        if _SEPARATOR_LINE.fullmatch(line) or len(cells) > self._board.columns + 1:
            return None
        may_be_separator = _SEPARATOR_LINE.fullmatch("".join(cells))
        is_full_row = len(cells) == self._board.columns and not may_be_separator
        return Role.MALFORMED if is_full_row else Role.STRAY_MARKS

    def is_digit_string_solution(self, token: str) -> bool:
        """Return whether `token` has about one digit for each row, as in `2413`."""
        is_in_range = token.isdecimal() and int(max(token)) <= max(self._board.shape)
        return is_in_range and len(token) > 2 and abs(len(token) - self._board.rows) <= 1

    def _is_binary_row(self, cells: list[str]) -> bool:
        """In a matrix without spaces, `010` is a short row but `10` may be the total."""
        is_matrix = not self._is_spaced and "0" in self._empty_marks
        return is_matrix and len(cells) > 2 and set(cells) <= {"0", "1"}

    def _classify_piece_row(self, line: str, tokens: list[str], cells: list[str]) -> Role | None:
        has_blank_cells = " " in self._empty_marks
        if self._marks.issuperset(cells):
            is_uniform = len(set(cells)) == 1 and cells[0] not in QUEEN_MARKS
            is_row = has_blank_cells or (len(cells) > 1 and not is_uniform)
            return Role.MALFORMED if is_row else None
        if any(entry.role not in _UNLABELLED_ROLES for entry in label_numbers(line)):
            return None
        parts = tokens if len(tokens) > 1 else cells
        marks = [part for part in parts if part in self._marks]
        is_row = len(set(marks)) > 1 and len(marks) > max(2, _MAJORITY_FRACTION * len(parts) - 1)
        return Role.STRAY_MARKS if is_row and not self._piece_marks.isdisjoint(marks) else None

    def _is_partial_list(self, line: str, tokens: list[str]) -> bool:
        max_coordinate = max(self._board.shape) + 1
        coordinates = (_COORDINATE.fullmatch(token) for token in tokens)
        item_count = sum(-1 <= int(match[1]) <= max_coordinate for match in coordinates if match)
        if item_count:
            item_count += sum(bool(_UNASSIGNED.fullmatch(token)) for token in tokens)
        if item_count <= _MAJORITY_FRACTION * len(tokens) or item_count < min(
            max(len(tokens), 2), 3
        ):
            return False
        roles = [entry.role for entry in label_numbers(line)]
        if len(tokens) == 2:  # It may be the size and its total.
            is_unlabelled = all(role in _UNLABELLED_ROLES for role in roles[-2:])
            return is_unlabelled and tokens[0] != str(self._size)
        return any(role not in (Role.STATISTIC, Role.PROMPT) for role in roles)
