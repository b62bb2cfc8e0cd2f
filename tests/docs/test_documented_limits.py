"""Input past each maximum of docs/limits.md is refused, with that maximum in the message."""

import re
from pathlib import Path

import pytest

import placewise as pw
from support.paths import ROOT

PAGE = (ROOT / "docs" / "limits.md").read_text()
ROW_PATTERN = r"(?m)^\| (.+?) \| ([\d,]+) \|"
MAXIMA = dict(re.findall(ROW_PATTERN, PAGE))

KINGS = 'board = {size = %s}\npieces = [{moves = "king"}]\nrules = [{kind = "no-attack"}]\n'
TOTAL = KINGS.replace('"no-attack"', '"total", exactly = "%s"')

# The command line, and the text of the file `input.toml` or the length of the file `sparse`.
OVERSIZED_INPUTS = {
    "board side length": ("count queens 10000001", None),
    "dimensions": ("count rooks 2 dimensions=7", None),
    "variables": ("count kings 501", None),
    "literals": ("count domination 450", None),
    "pairwise attacks": ("count peaceable 200", None),
    "symmetry table size": ("count rooks 4 dimensions=6 --distinct pieces=0", None),
    "cell weight": (
        "optimum input.toml",
        KINGS % 2 + 'goal = {kind = "most", weights = "1000000001 0\\n0 0"}',
    ),
    "cells of a forbidden pattern": (f"count points 2 forbid={'x' * 101}", None),
    "TOML expansion size": (
        "count input.toml",
        'board = 2\npieces = { for = "k in 1..9999", name = "p{k}" }',
    ),
    "literals of an exported connectivity constraint": (
        "export domination 30 piece=wazir pieces=any connected=true -f opb",
        None,
    ),
    "puzzle or configuration file length": ("count ./sparse", 4_000_001),
    "solution file length": ("verify queens 4 --solution sparse", 200_000_001),
    "nesting depth": ("count input.toml", "a." * 1001 + "a = 1"),
    "formula length": ("count input.toml", TOTAL % (2, "1+" * 50 + "1")),
    "formula value": ("count input.toml", TOTAL % (2, "1000**6 + 1")),
    "formula exponent": ("count input.toml", TOTAL % (2, "2**7")),
    "size range length": ("count queens 1..100001", None),
    "jobs": ("count queens 4 --jobs 1025", None),
    "work units": (f"count queens 4 --units {2**60 + 1}", None),
    "cells of a drawn board": ("solve queens 201 -f svg", None),
    "solutions in a picture": ("solve rooks 6 --all -b backtrack -f svg", None),
    "total cells in a picture": ("solve rooks 20 --limit 251 -b backtrack -f svg", None),
    "trace events": ("trace queens 4 --events 1000001", None),
    "traced backends": ("trace queens 4 -b scan,scan,scan,scan,scan", None),
    "cells in the trace explorer": ("trace queens 51 --events 9 -f html", None),
    "auxiliary variables in a CNF file": (
        "export points 300 weights=1023*row+column sum=..9999999 pieces=any -f dimacs",
        None,
    ),
    "generated region grid size": ("generate regions 17", None),
    "generated queens puzzle size": ("generate queens 27", None),
    "`simd` rows": ("count queens 33 -b simd", None),
    "`colour-split` rows": ("count queens 33 -b colour-split", None),
    "`permutation` rows": ("count queens 101 -b permutation", None),
    "`bitset` cells": ("count kings 142 -b bitset", None),
}


def test_every_input_limit_has_a_case():
    input_section = PAGE.partition("## Backends and checks")[0]
    assert dict(re.findall(ROW_PATTERN, input_section)).keys() <= OVERSIZED_INPUTS.keys()


@pytest.mark.parametrize("quantity", OVERSIZED_INPUTS)
def test_oversized_input_is_refused_with_the_documented_maximum(run_cli, quantity):
    command_line, content = OVERSIZED_INPUTS[quantity]
    if isinstance(content, str):
        Path("input.toml").write_text(content)
    elif content:
        with open("sparse", "wb") as file:
            file.truncate(content)

    result = run_cli(command_line)

    assert result.status == 2
    assert re.search(rf"maximum of {MAXIMA[quantity]}(?![\d,])", result.stderr), result.stderr


def test_cuda_declines_past_the_documented_row_count():
    row_count = int(MAXIMA["`cuda` rows"])
    backend, search = (
        pw.Registry().backends["cuda"](),
        pw.Search(pw.puzzle("queens", row_count + 1)),
    )
    with pytest.raises(pw.Declined, match=f"maximum of {row_count}"):
        backend.assess(search, pw.Task.COUNT)


@pytest.mark.parametrize(
    ("quantity", "option"),
    [("run time", "--time-limit"), ("output", "--output-limit"), ("reference time", "--reference")],
)
def test_judge_defaults_are_the_documented_maxima(run_cli, quantity, option):
    help_text = " ".join(run_cli("judge --help").stdout.split())
    default = re.search(rf"{option}.*?\[default: ([\d.]+)", help_text)[1]
    assert float(default) == float(MAXIMA[f"`judge` {quantity}"])
