"""The TOML format, which expresses any problem that is made of the built-in rules."""

import re

import placewise as pw

_SIGNATURE = re.compile(
    r"(?m)^[ \t]*+(?:\[\[?(?:board|pieces?|rules?|goal)\]|(?:pieces?|rules?) *=)"
)


def read_toml(source: pw.Source) -> pw.Puzzle | None:
    """Return the puzzle in `source`; None for another format. Raise BadInput if it is malformed."""
    if source.suffix != ".toml" and not _SIGNATURE.search(source.text):
        return None
    from placewise_files.toml.reader import parse_puzzle

    return parse_puzzle(source)
