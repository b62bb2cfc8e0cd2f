"""Runs each command of docs/sequences.md on two backends, against the published terms."""

import re
import shlex

import pytest

from support import oeis, paths

PAGE = paths.ROOT / "docs" / "sequences.md"
COMMANDS = re.findall(r"^\| (A\d+) \| (\d+) \|.*`placewise (.*)` \|$", PAGE.read_text(), re.M)
TRIANGLES = {"A319284", "A348129"}

# bitset runs each documented range. This is the second backend, and the last size that it runs.
SECOND_BACKENDS = {
    "A000170": ("simd", 13),
    "A002562": ("colour-split", 12),
    "A032522": ("cp-sat", 12),
    "A033148": ("cp-sat", 13),
    "A051906": ("cp-sat", 9),
    "A007705": ("cp-sat", 9),
    "A051223": ("python-constraint", 11),
    "A099152": ("python-constraint", 9),
    "A000903": ("frontier", 7),
    "A018807": ("frontier", 12),
    "A063443": ("frontier", 13),
    "A067958": ("frontier", 8),
    "A002464": ("permutation", 9),
    "A141243": ("frontier", 8),
    "A002465": ("frontier", 9),
    "A036464": ("backtrack", 12),
    "A061994": ("backtrack", 7),
    "A348129": ("backtrack", 7),
    "A287227": ("backtrack", 7),
    "A319284": ("branch-and-bound", 8),
    "A075458": ("cp-sat", 6),
    "A002564": ("cp-sat", 6),
    "A002563": ("cp-sat", 5),
    "A075324": ("cp-sat", 6),
    "A002567": ("cp-sat", 6),
    "A006075": ("cp-sat", 8),
    "A006076": ("cp-sat", 6),
    "A250000": ("cp-sat", 5),
    "A000755": ("cp-sat", 7),
    "A068940": ("cp-sat", 4),
    "A172141": ("backtrack", 11),
    "A004003": ("frontier", 12),
    "A108792": ("backtrack", 7),
    "A178721": ("backtrack", 7),
    "A173429": ("backtrack", 6),
    "A172136": ("frontier", 6),
    "A061990": ("backtrack", 9),
    "A201540": ("frontier", 6),
    "A201513": ("frontier", 7),
    "A137774": ("backtrack", 8),
    "A185085": ("backtrack", 5),
    "A244284": ("frontier", 5),
    "A137432": ("frontier", 8),
    "A085801": ("cp-sat", 8),
    "A053994": ("backtrack", 7),
    "A068941": ("cp-sat", 3),
    "A002568": ("backtrack", 6),
    "A002566": ("backtrack", 5),
    "A002565": ("backtrack", 5),
    "A279402": ("cp-sat", 6),
    "A279407": ("cp-sat", 6),
    "A261752": ("cp-sat", 8),
    "A103315": ("cp-sat", 5),
    "A133515": ("frontier", 6),
    "A146303": ("backtrack", 6),
    "A279405": ("cp-sat", 5),
    "A260680": ("cp-sat", 4),
    "A000769": ("backtrack", 5),
    "A174249": ("frontier", 4),
    "A028420": ("frontier", 6),
    "A328283": ("sat", 5),
    "A001366": ("sat", 5),
    "A019317": ("backtrack", 4),
    "A002047": ("backtrack", 5),
    "A309260": ("backtrack", 5),
    "A289709": ("frontier", 8),
    "A274616": ("cp-sat", 8),
    "A287864": ("cp-sat", 10),
    "A358062": ("cp-sat", 10),
    "A045846": ("frontier", 7),
    "A274806": ("backtrack", 5),
    "A240443": ("cp-sat", 5),
    "A271906": ("cp-sat", 5),
    "A181018": ("cp-sat", 6),
    "A280984": ("cp-sat", 5),
    "A190395": ("backtrack", 5),
    "A137279": ("backtrack", 8),
    "A008404": ("backtrack", 6),
    "A103330": ("sat", 6),
    "A129553": ("cp-sat", 6),  # the first term above 0, at 8, is quick only on bitset
    "A051754": ("cp-sat", 6),
    "A051567": ("sat", 6),
    "A051756": ("cp-sat", 5),
    "A290382": ("backtrack", 4),
    "A286883": ("backtrack", 4),
    "A219760": ("cp-sat", 5),
    "A287690": ("frontier", 5),
    "A291103": ("sat", 4),
}


def parse_sizes(command):
    first, last, step = re.search(r"(\d+)\.\.(\d+)(?::(\d+))?", command).groups()
    return range(int(first), int(last) + 1, int(step or 1))


def extract_terms(sequence_id, command, record):
    """Return the terms in one JSON result: a single term, or a triangle's row with its zeros."""
    if sequence_id not in TRIANGLES:
        return [record["count" if command.startswith("count") else "optimum"]]
    row = record["by_pieces"] if "--by-pieces" in command else record["stats"]["nodes_by_depth"]
    return row + [0] * (int(record["size"]) + 1 - len(row))


def test_every_sequence_is_documented():
    assert {sequence_id for sequence_id, _, _ in COMMANDS} == set(oeis.SEQUENCES)


def test_every_sequence_file_is_documented_and_has_under_ten_lines():
    files = sorted((paths.EXAMPLES / "sequences").iterdir())
    documented = set(re.findall(r"`placewise \w+ examples/sequences/(\S+)", PAGE.read_text()))

    assert {path.name for path in files} == documented
    assert max(len(path.read_text().splitlines()) for path in files) < 10


@pytest.mark.parametrize("use_second_backend", [False, True], ids=["first", "second"])
@pytest.mark.parametrize(
    ("sequence_id", "first_index", "command"), COMMANDS, ids=[row[0] for row in COMMANDS]
)
def test_terms_match_oeis(
    run_cli, monkeypatch, sequence_id, first_index, command, use_second_backend
):
    monkeypatch.chdir(paths.ROOT)
    if use_second_backend:
        backend, last_size = SECOND_BACKENDS[sequence_id]
        command = re.sub(r"\.\.\d+", f"..{last_size}", command) + f" --backend {backend}"
    elif "--backend" not in command:
        command += " --backend bitset"
    term_count = sum(size + 1 if sequence_id in TRIANGLES else 1 for size in parse_sizes(command))

    result = run_cli("", *shlex.split(command), "--json")

    assert result.status == 0, result.stderr
    rows = (extract_terms(sequence_id, command, record) for record in result.json_lines)
    actual = [term for row in rows for term in row]
    assert actual == oeis.get_terms(sequence_id, int(first_index), term_count)
