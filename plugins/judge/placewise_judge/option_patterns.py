"""Builds the regular expressions that an ambiguous verdict proposes for an option."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from placewise_judge.parsing.entries import Entry
from placewise_judge.parsing.matches import MASK
from placewise_judge.parsing.output import ParsedOutput

_NUMBER = r"[\d.,]+"
_TOKEN = re.compile(r"(?P<number>\d++(?:[.,]\d++)*+)|(?P<other>[^\S ]|\s{2,}|\ufffd+|')|.")
_MAX_LINE_LENGTH = 60


def build_line_pattern(line: str) -> str:
    """Return a pattern for `line` that also matches it with other numbers."""
    body = line.strip()
    start = "^" if line.startswith(body) else r"^\s*"
    end = "$" if line.endswith(body) else r"\s*$"
    if len(body) > _MAX_LINE_LENGTH:
        return start + _generalize_text(body[:_MAX_LINE_LENGTH].rstrip(".,"))
    return start + _generalize_text(body) + end


def build_ignore_pattern(
    output: ParsedOutput, entries: Sequence[Entry], kept: Sequence[Entry], max_patterns: int
) -> str | None:
    """Return a value for `--ignore` that drops the lines of `entries`, and no solution or `kept`.

    Return None if there is no such value, or if it needs over `max_patterns` alternatives.
    """
    alternatives: list[str] = []
    for start, end in dict.fromkeys(output.get_line_span(entry.start) for entry in entries):
        line = output.text[start:end]
        if not any(re.search(pattern, line) for pattern in alternatives):
            alternatives.append(build_line_pattern(line))
        if len(alternatives) > max_patterns:
            return None
    pattern = re.compile("|".join(alternatives))
    kept_starts = {output.get_line_span(entry.start)[0] for entry in kept}
    for start, next_start in pairwise(output.line_starts):
        is_kept = start in kept_starts or MASK in output.masked_text[start:next_start]
        if is_kept and pattern.search(output.text[start : next_start - 1]):
            return None
    return extend_pattern(output.options.ignore, pattern.pattern)


def build_total_pattern(output: ParsedOutput, total: Entry) -> str:
    """Return a value for `--total` that matches `total`, and no other number if possible."""
    patterns = list(_list_total_patterns(output, total))
    for pattern in patterns:
        matches = re.finditer(pattern, output.text, re.MULTILINE)
        if [match.start(1) for match in matches] == [total.start]:
            return pattern
    return patterns[0]


def extend_pattern(existing: re.Pattern[str] | None, pattern: str) -> str:
    """Return `pattern` as an alternative to the option's `existing` value, which it replaces."""
    return f"{existing.pattern}|{pattern}" if existing else pattern


def _list_total_patterns(output: ParsedOutput, total: Entry) -> Iterator[str]:
    """Yield patterns for `total`, from its label alone to its position in the whole output."""
    text, (start, end) = output.text, output.get_line_span(total.start)
    token = text[total.start : total.end]
    group = r"(\d+)" if token.isdecimal() else r"(-?\d[\d.,_ ]*)"
    before = output.masked_text[start : total.start].rpartition(MASK)[2][-_MAX_LINE_LENGTH:]
    after = output.masked_text[total.end : end].partition(MASK)[0][:_MAX_LINE_LENGTH]
    pattern = _generalize_text(before) + group + _generalize_text(after)
    if re.search(r"[^\W\d]", before + after):
        yield pattern
    line_start = "^" if start + len(before) == total.start else r"(?<!\d)"
    line_end = "$" if total.end + len(after) == end else ""
    yield f"{line_start}{pattern}{line_end}"
    lines_before, lines_after = text.count("\n", 0, start), text[end:].rstrip().count("\n")
    if lines_before < lines_after:
        yield r"\A" + _repeat_pattern(r".*\n", lines_before) + ".*?" * (line_start != "^") + pattern
    remainder = ".*" * (not line_end) + _repeat_pattern(r"\n.*", lines_after)
    yield rf"{line_start}{pattern}{remainder}\s*\Z"


def _repeat_pattern(pattern: str, count: int) -> str:
    return pattern * count if count < 2 else f"(?:{pattern}){{{count}}}"


def _generalize_text(text: str) -> str:
    """Escape `text`, with wildcards for numbers and for what is awkward to type in a shell."""

    def replace_token(token: re.Match[str]) -> str:
        if token["number"]:
            return r"\d+" if token[0].isdecimal() else _NUMBER
        if token[0].isspace() and token["other"]:
            return r"\s+"
        if token["other"] or not token[0].isprintable():
            return ".+" if len(token[0]) > 1 else "."
        return token[0] if token[0] in " -#&~" else re.escape(token[0])

    return _TOKEN.sub(replace_token, text)
