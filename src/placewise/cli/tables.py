"""Prints aligned text tables."""

import sys
from collections.abc import Collection, Iterable, Sequence
from typing import TextIO

from placewise.cli.output import escape_controls


def print_table(
    stream: TextIO,
    headers: Sequence[str],
    rows: Iterable[Sequence[object]],
    right_aligned: Collection[str] = (),
) -> None:
    """Print `rows` as plain text under `headers`. `right_aligned` names the numeric columns."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = [
        Column(header, justify="right" if header in right_aligned else "left", overflow="fold")
        for header in headers
    ]
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(escape_controls(cell)) for cell in row))
    # In a pipe or a file a row is never wrapped, so that grep finds all of it.
    console = Console(file=stream, width=None if stream.isatty() else sys.maxsize)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), file=stream, flush=True)
