"""English phrases for messages."""


def format_count(count: int, noun: str) -> str:
    """Return `count` with the singular or plural of `noun`: "1 queen", "1,000 queens"."""
    return f"{count:,} {noun if count == 1 else pluralize(noun)}"


def pluralize(noun: str) -> str:
    """Return the regular plural of `noun`."""
    return noun + ("es" if noun.endswith(("s", "x", "ino")) else "s")
