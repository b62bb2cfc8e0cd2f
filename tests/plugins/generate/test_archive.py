"""Detection of duplicate region grids."""

from itertools import islice
from pathlib import Path

import placewise as pw
from placewise_generate import Archive, puzzles
from support.region_labels import format_labels, get_labels


def test_finds_rotated_and_relabelled_duplicate(run_cli):
    generated = islice(puzzles("regions", 6, backends=["frontier", "cp-sat"]), 2)
    original, unrelated = (get_labels(puzzle.problem) for puzzle in generated)
    new_labels = dict(zip("FEDCBA", "UVWXYZ", strict=True))
    duplicate = {(column, 5 - row): new_labels[label] for (row, column), label in original.items()}
    Path("levels/old").mkdir(parents=True)
    for name, labels in {"old/1.txt": original, "2.txt": unrelated, "new.txt": duplicate}.items():
        Path("levels", name).write_text(format_labels(labels))
    Path("levels/notes.txt").write_text("To do: more levels!")

    result = run_cli("unique levels/new.txt --against levels --json")

    assert (result.status, result.json_lines[0]["same_as"]) == (1, ["levels/old/1.txt"])
    assert "notes.txt" in result.stderr
    assert run_cli("unique levels/2.txt --against levels").status == 0
    assert len(Archive(folder="levels").like(pw.parse(format_labels(original)))) == 2
    assert run_cli("unique levels/2.txt --against nowhere").status == 2
