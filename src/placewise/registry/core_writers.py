"""The solution formats that need no plugin."""

from placewise.hooks import Writer, hookimpl


@hookimpl
def placewise_writers() -> list[Writer]:
    from placewise.formats import writers  # most commands write no solution

    return [
        Writer("board", "the board as text", writers.write_boards),
        Writer("columns", "each row's column, counted from 1", writers.write_columns, ".tsv"),
        Writer("pairs", "(row,column) of each piece, counted from 0", writers.write_pairs),
        Writer("jsonl", "one JSON object per solution", writers.write_jsonl, ".jsonl"),
    ]
