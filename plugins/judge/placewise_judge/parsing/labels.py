"""Assigns a role to each number in a line, from the words around it and not from its value."""

import re
from collections.abc import Iterator
from functools import lru_cache

from placewise_judge.parsing import keywords
from placewise_judge.parsing.entries import Entry, Role

_NUMBER = re.compile(
    r"""(?P<timestamp>(?:\d\d?\ +)?\d\d?:\d\d:\d\d(?:[.,]\d++)?(?:\ [A-Z]+)?(?:\ \d{4})?
            |\d{4}[-/]\d\d?[-/]\d\d?(?!\d)|\d\d?(?P<separator>[/.])\d\d(?P=separator)\d{4}(?!\d)
            |\d++m\d[\d.,]*+s|\b0x[\da-f]++\b)
        |(?P<range>\d++\ ?(?:\.\.\.?|[-~\u2013])\ ?\d++)
        |(?P<integer>(?:(?<![\w-])-)?(?:
            [1-9]\d{0,2}(?!\.000\b)(?P<group>[,.'_])\d{3}(?:(?P=group)\d{3}){0,999}+
            |\d{1,4000}+(?:\.0++)?+)(?![.,]?\d|e[-+]?\d))
        |\d++(?:[.,]\d++)*+(?:e[-+]?\d++)?|\b(?:nan|inf|infinity|undefined)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_GROUPING_SPACE = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?: \d{3})++(?![.,]?\d)")
_CSV_ROW = re.compile(r"(?<![\d.,])(?!\d{1,3}(?:,\d{3})++(?![\d,]))\d++(?:,[\d.]++){2,}+")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_DIGIT_CLASSES = str.maketrans("23456789", "1" * 8)
_LETTER = re.compile(r"[^\W\d_]")
_CLAUSE_BREAK = re.compile(r"(?:[,;|:?]|[.!] |\((?![^()]*\)))(?=[\W_]*+[^\W\d_])")
_SUFFIX_END = re.compile(r"[,;|(]|[.!] ")
_OPEN_BRACKET = re.compile(r"[(\[][^()\[\]]*$")
_SHELL_PROMPT = re.compile(r"\S*\$ (?=[^\d\s])|(?:PS )?[A-Z]:\\[^>]*>")
_MENU_ITEM = re.compile(r" *\[?\d[.)\]] +[^\W\d]{2}[^\d]*$")
_CONTEXT_LENGTH = 120
"""The number of characters on each side of a number that can determine its role."""


def label_numbers(line: str, offset: int = 0) -> Iterator[Entry]:
    """Yield an entry for each number in `line`, which starts at `offset` in the output."""
    # Lines that differ only in their digits, such as numbering, share one cached result.
    for start, end, role, is_integer in _label_template(line.translate(_DIGIT_CLASSES)):
        value = _parse_integer(line[start:end]) if is_integer else None
        yield Entry(offset + start, offset + end, role, value)


def _parse_integer(token: str) -> int:
    """Return the value of `token`, which may have digit groups or a zero fraction."""
    return int(token if token.isdecimal() else re.sub(r"^(-?\d+)\.0+$|[^\d-]", r"\1", token))


@lru_cache(maxsize=1024)
def _label_template(line: str) -> list[tuple[int, int, Role, bool]]:
    """Return (start, end, role, is_integer) for each number in `line`."""
    line = _GROUPING_SPACE.sub(lambda match: match[0].replace(" ", "_"), line)
    line = _CSV_ROW.sub(lambda match: match[0].replace(",", ";"), line)
    tokens = list(_NUMBER.finditer(line))
    is_prompt_line = _SHELL_PROMPT.match(line) or (
        _MENU_ITEM.match(line) and not keywords.SOLUTIONS.match(line.split()[1])
    )
    labels: list[tuple[int, int, Role, bool]] = []
    position = 0
    for index, token in enumerate(tokens, 1):
        next_start = tokens[index].start() if index < len(tokens) else len(line)
        prefix = line[max(position, token.start() - _CONTEXT_LENGTH) : token.start()]
        suffix = line[token.end() : min(next_start, token.end() + _CONTEXT_LENGTH)]
        previous_role = labels[-1][2] if labels else None
        role, used_length = _get_role(token, prefix, suffix, previous_role, index < len(tokens))
        if is_prompt_line:
            role = Role.PROMPT
        elif role == Role.BARE and token["group"] == "_":  # `92 876` may be two numbers.
            role = Role.UNKNOWN
        labels.append((*token.span(), role, bool(token["integer"])))
        position = token.end() + used_length
    return labels


def _get_role(
    token: re.Match[str], prefix: str, suffix: str, previous_role: Role | None, has_next: bool
) -> tuple[Role, int]:
    """Return the role of `token`, and the length of the part of `suffix` that belongs to it.

    `prefix` and `suffix` end at the adjacent numbers.
    """
    clause = _CAMEL_CASE.sub(" ", _CLAUSE_BREAK.split(prefix)[-1])
    if token["timestamp"]:
        return Role.STATISTIC, 0
    if unit := keywords.UNIT_SUFFIX.match(suffix):
        return Role.STATISTIC, unit.end()
    if previous_role and keywords.DENOMINATOR_PREFIX.match(prefix):
        if previous_role == Role.STATISTIC or keywords.SEARCH_SPACE_SUFFIX.match(suffix):
            return Role.STATISTIC, len(suffix)
        if not keywords.SOLUTIONS_SUFFIX.match(suffix):
            return Role.PRINTED_COUNT, 0
    if (size := keywords.SIZE_SUFFIX.match(suffix)) and (has_next or len(size[0].strip()) > 1):
        is_dimension = has_next and size[0].strip() in ("x", "X", "×", "*", "by")  # noqa: RUF001
        return _get_size_role(clause, suffix, size[0]), 0 if is_dimension else size.end()
    if _is_in_prompt(token, prefix, suffix):
        return Role.PROMPT, 0
    if keywords.SIZE_PREFIX.search(prefix):
        return Role.SIZE, 0
    solutions = keywords.SOLUTIONS_SUFFIX.match(suffix)
    noun_length = solutions.end() if solutions else 0
    if keywords.LIMIT_PREFIX.search(prefix):
        return Role.HEADING, noun_length
    if keywords.HEADING_PREFIX.search(prefix) and not keywords.SOLUTIONS.search(clause):
        return Role.HEADING, 0
    if keywords.NUMBERING_PREFIX.search(prefix) or keywords.ORDINAL_SUFFIX.match(suffix):
        return Role.NUMBERING, noun_length
    noun = keywords.STATISTIC_SUFFIX.match(suffix)
    if noun and not (has_next and _labels_next_number(clause, suffix[noun.end() :])):
        return Role.UNKNOWN if keywords.SUCCESS.search(noun[0]) else Role.STATISTIC, noun.end()
    own_suffix = _SUFFIX_END.split(suffix)[0]
    if solutions:
        labels_next = has_next and suffix.rstrip().endswith((":", "="))
        if not (labels_next and _LETTER.search(clause)):
            return _get_total_role(clause + (solutions[0] if has_next else own_suffix)), noun_length
    return _get_role_from_clause(clause, own_suffix, previous_role, has_next), 0


def _labels_next_number(clause: str, separator: str) -> bool:
    """In `solutions 92 nodes 2057`, the noun after 92 is the label of the next number."""
    if separator.strip(" :=") or keywords.PREPOSITION_PREFIX.search(clause):
        return False
    return bool(_LETTER.search(clause) or separator.strip())


def _get_size_role(clause: str, suffix: str, noun: str) -> Role:
    """Return the role of a number before `noun`, which names the board or its pieces."""
    if keywords.PUZZLE.search(noun):  # A title may name the classic size, whatever the input is.
        return Role.HEADING
    follows_label = clause.rstrip().endswith((":", "=")) and keywords.SOLUTIONS.search(clause)
    follows_verb = re.search(r"(?i)(?:found|are) $", clause)
    is_announced = follows_verb and keywords.SOLUTIONS_SUFFIX.match(suffix)
    return Role.UNKNOWN if follows_label or is_announced else Role.SIZE


def _get_role_from_clause(
    clause: str, suffix: str, previous_role: Role | None, has_next: bool
) -> Role:
    mentions_solutions = keywords.SOLUTIONS.search(clause)
    if keywords.STATISTIC.search(clause):
        is_statistic = not mentions_solutions or keywords.SOLUTION_STATISTIC_PREFIX.search(clause)
        may_count_solutions = keywords.SUCCESS.search(clause)
        return Role.STATISTIC if is_statistic and not may_count_solutions else Role.UNKNOWN
    if keywords.WEAK_SIZE_PREFIX.search(clause):
        return Role.SIZE
    if suffix.startswith(":") and not clause.rstrip().endswith((":", "=")):
        return Role.NUMBERING
    follows_prompt = keywords.PROMPT_VERB.search(clause) and not mentions_solutions
    if follows_prompt or keywords.INPUT_PREFIX.search(clause):
        return Role.UNKNOWN if mentions_solutions else Role.INPUT
    context = clause if has_next else clause + suffix
    mentions_total = mentions_solutions or keywords.TOTAL_PREFIX.search(context)
    if mentions_total or keywords.DISTINCT.search(context):
        return _get_total_role(context)
    if keywords.SHOWN.search(context):
        return Role.PRINTED_COUNT
    if _LETTER.search(clause + suffix):
        return Role.UNKNOWN
    is_list_item = previous_role == Role.STATISTIC and not clause.strip(" \t,")
    return Role.UNKNOWN if is_list_item else Role.BARE


def _get_total_role(context: str) -> Role:
    if keywords.SHOWN.search(context):
        return Role.PRINTED_COUNT
    return Role.CLASS_TOTAL if keywords.DISTINCT.search(context) else Role.TOTAL


def _is_in_prompt(token: re.Match[str], prefix: str, suffix: str) -> bool:
    """Return whether `token` is a bound, a default or a choice that a prompt offers."""
    before = token.string[max(0, token.start() - _CONTEXT_LENGTH) : token.start()]
    after = token.string[token.end() : token.end() + _CONTEXT_LENGTH]
    if keywords.SOLUTIONS_SUFFIX.match(suffix) and "?" not in after:
        return False
    is_bracketed = bool(_OPEN_BRACKET.search(before))
    is_bound = bool(token["range"] or keywords.BOUND_PREFIX.search(prefix))
    is_terminated = bool(re.search(r"[:?>]", after))
    sentence = before if is_bracketed else re.split(r"[:?]|>(?= *$)", before)[-1]
    if keywords.PROMPT_VERB.search(sentence) and (is_bound or is_terminated):
        return True
    if keywords.SOLUTIONS.search(prefix):
        return False
    is_question = bool(re.match(r"[^:.!]*\w[^:.!]*\?|[)\]] ?\?", after))
    is_choice = bool(keywords.CHOICE_SUFFIX.match(suffix))
    return is_question or is_choice or (is_bracketed and is_bound and is_terminated)
