"""Lists the roles that the parser assigned to each line of an output, for `--verbose`."""

from collections import defaultdict
from collections.abc import Iterable

from placewise_judge.parsing.entries import Entry, Role
from placewise_judge.parsing.matches import MASK
from placewise_judge.parsing.output import ParsedOutput, normalize_text
from placewise_judge.verdicts import LineRoles

_MAX_TEXT_LENGTH = 200


def list_line_roles(
    output: ParsedOutput, entry_roles: Iterable[tuple[Entry, Role]]
) -> tuple[LineRoles, ...]:
    """Return the roles found on each non-blank line, from left to right."""
    roles_by_line = defaultdict[int, list[tuple[int, Role]]](list)
    for entry, role in entry_roles:
        roles_by_line[output.get_line_number(entry.start)].append((entry.start, role))
    listing = []
    original_lines = normalize_text(output.raw_text).split("\n")
    lines = zip(output.line_starts[:-1], output.text.split("\n"), original_lines, strict=True)
    for line_number, (start, line, original) in enumerate(lines, 1):
        if not original.strip():
            continue
        if (solution_start := output.masked_text.find(MASK, start, start + len(line))) >= 0:
            roles_by_line[line_number].append((solution_start, Role.SOLUTION))
        roles = dict.fromkeys(role.value for _, role in sorted(roles_by_line[line_number]))
        default = Role.TEXT if line else Role.IGNORED
        text = original.rstrip().expandtabs()[:_MAX_TEXT_LENGTH]
        listing.append(LineRoles(line_number, tuple(roles) or (default.value,), text))
    return tuple(listing)
