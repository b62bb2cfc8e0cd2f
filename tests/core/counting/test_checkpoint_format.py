"""Checkpoint format 1: the fingerprints, split identities and files of release 0.1.0.

Never regenerate the files in tests/data/checkpoints: they represent the checkpoints of users.
"""

import json
import shutil
from contextlib import ExitStack
from dataclasses import dataclass

import pytest

import placewise as pw
from placewise import rules
from placewise.counting.checkpoint import FORMAT_VERSION
from placewise.counting.checkpoint_file import open_exclusive, open_snapshot
from placewise.counting.fingerprint import compute_fingerprint
from placewise.counting.planning import create_plan
from placewise.solver.session import SolveSession
from placewise.units import Tally
from support import paths
from support.long_counts import CHECKPOINT, execute_sql

FIXTURES = paths.TEST_DATA / "checkpoints"
GOLDEN = json.loads((FIXTURES / "format-1-golden.json").read_text())
GOLDEN["fingerprints"] |= json.loads((FIXTURES / "format-1-golden-variants.json").read_text())
STORED_CHECKPOINTS = json.loads((FIXTURES / "format-1" / "index.json").read_text())

QUEEN = pw.piece("queen")
ARMIES = [pw.piece("queen", colour="white"), pw.piece("knight", colour="black")]


@dataclass(frozen=True)
class UserRule(pw.Rule):
    def violations(self, solution):
        return []

    def encode(self, choices):
        return [pw.Limit([3, ~1, 0], 1, 2, "second"), pw.Limit([2], 0, 0, "first")]


class ExtendedUserRule(UserRule):
    def encode(self, choices):
        yield pw.Linear([choices.define_any([0, 1]), 2], [2, -3], 0, 1)
        yield pw.Connectivity([0, 1, 2], [(0, 1), (1, 2)])


class UserTotal(pw.Total):
    pass


def make_problem(*problem_rules, pieces=QUEEN, goal=None, **board_options):
    return pw.Problem(pw.Board(4, **board_options), pieces, problem_rules, goal)


PROBLEMS = {
    "Among": make_problem(pw.Among(1, cells="a1,b2")),
    "Among with options": make_problem(
        pw.Among(at_least=1, at_most=2, piece="queen", cells="a1,b2", label="corner")
    ),
    "Blocked": make_problem(pw.Blocked("a1,c3")),
    "Blocked with options": make_problem(pw.Blocked("a1", "white"), pieces=ARMIES),
    "Dominate": make_problem(pw.Dominate()),
    "Dominate with options": make_problem(pw.Dominate(True, "queen")),
    "EqualArmies": make_problem(pw.EqualArmies(), pieces=ARMIES),
    "EqualArmies with options": make_problem(pw.EqualArmies("knight", "queen"), pieces=ARMIES),
    "ExactCover": make_problem(pw.ExactCover()),
    "Given": make_problem(pw.Given("b1")),
    "Given with options": make_problem(pw.Given("b1,d2", "knight"), pieces=ARMIES),
    "NoAttack": make_problem(pw.NoAttack()),
    "NoAttack with options": make_problem(pw.NoAttack(between_colours=True), pieces=ARMIES),
    "NoThreeInLine": make_problem(pw.NoThreeInLine()),
    "OnePerCell": make_problem(rules.OnePerCell()),
    "PerColumn": make_problem(pw.PerColumn(1)),
    "PerColumn with options": make_problem(pw.PerColumn(at_least=0, at_most=2, piece="queen")),
    "PerRegion": make_problem(pw.PerRegion(1, regions={"b": "a1,a2", "a": "c3"})),
    "PerRegion with options": make_problem(
        pw.PerRegion(at_least=1, at_most=2, piece="queen", regions={"é": "a1,a2"})
    ),
    "PerRow": make_problem(pw.PerRow(1)),
    "PerRow with options": make_problem(pw.PerRow(at_least=1, at_most=2, piece="queen")),
    "Symmetric": make_problem(pw.Symmetric("quarter-turn")),
    "Total": make_problem(pw.Total(0)),
    "Total with options": make_problem(pw.Total(at_least=1, at_most=3, piece="queen")),
    "user rule": make_problem(UserRule()),
    "user subclass of a bundled rule": make_problem(UserTotal(2)),
    "rule order": make_problem(pw.NoAttack(), pw.Total(4)),
    "board options": make_problem(wrap="cylinder", holes="a1,d4", walls="b2"),
    "box": pw.Problem(pw.Board((2, 3, 4), wrap="torus"), pw.piece("amazon", 3)),
    "tile": make_problem(pw.ExactCover(), pieces=pw.tile("L", "#./#./##")),
    "most": make_problem(goal=pw.most()),
    "fewest of one piece": make_problem(pieces=ARMIES, goal=pw.fewest("knight")),
    "weighted goal": make_problem(goal=pw.most(weights={(0, 1): 5, (3, 2): -2})),
    "goal with a floor": make_problem(goal=pw.most()).with_objective_bound(3),
    # These are newer than 0.1.0, and have their own file.
    "Attacks": make_problem(pw.Attacks(1)),
    "Connected": make_problem(pw.Connected()),
    "Connected with options": make_problem(pw.Connected("queen", "wazir")),
    "DistinctDifferences": make_problem(pw.DistinctDifferences()),
    "ForbiddenPattern": make_problem(pw.ForbiddenPattern("##/#.", turns=True)),
    "Irredundant": make_problem(pw.Irredundant()),
    "Maximal": make_problem(pw.NoAttack(), pw.Maximal()),
    "Minimal": make_problem(pw.Minimal([pw.Dominate(), UserRule()], "queen")),
    "NoAttack of one piece": make_problem(pw.NoAttack(piece="queen")),
    "PerLine": make_problem(pw.PerLine(at_most=2)),
    "WeightedSum": make_problem(pw.WeightedSum(at_least=-1, weights={"a1": 2, "b3": -3})),
    "user rule with every constraint type": make_problem(ExtendedUserRule()),
    "blocking pieces": make_problem(pieces=[pw.piece("queen", blocks=True), pw.piece("blocker")]),
    "hopper": make_problem(pieces=pw.piece("grasshopper")),
    "hexagon": pw.Problem(pw.Board.hexagon(3), pw.piece("rook")),
    "triangle": pw.Problem(pw.Board.triangle(3), pw.piece("rook")),
    "Klein bottle": make_problem(wrap="klein"),
}

SPLITS = {
    "simd": (pw.puzzle("queens", 19), "simd", None),
    "simd, blocked": (pw.puzzle("queens", 18, blocked="a1,c5"), "simd", None),
    "colour-split": (pw.puzzle("queens", 21), "colour-split", None),
    "frontier": (pw.puzzle("kings", 5, pieces="any"), "frontier:memory_mb=100", None),
    "prefixes": (pw.puzzle("queens", 8), "backtrack", 50),
    "prefixes with any_of": (pw.puzzle("kings", 5, pieces="any"), "backtrack", 3),
    "prefixes past the solution count": (pw.puzzle("queens", 4), "backtrack", 1000),
}


def make_plan(name):
    problem, backend, unit_count = SPLITS[name]
    return create_plan(SolveSession(pw.Solver(backend), problem), unit_count)[0]


def read_unit_rows():
    return set(execute_sql("SELECT turn, unit, solutions, nodes, seconds FROM units"))


@pytest.mark.parametrize("name", PROBLEMS)
def test_fingerprint_matches_release(name):
    assert compute_fingerprint(PROBLEMS[name]) == GOLDEN["fingerprints"][name]


def test_different_problems_have_different_fingerprints():
    assert len(set(GOLDEN["fingerprints"].values())) == len(PROBLEMS)


def test_every_exported_rule_has_a_golden_fingerprint():
    assert set(rules.__all__) - {"Rule", "Violation"} <= GOLDEN["fingerprints"].keys()


@pytest.mark.parametrize("name", PROBLEMS)
def test_fingerprint_does_not_depend_on_class_or_module_names(name):
    problem = PROBLEMS[name]
    values = filter(None, (problem.board, *problem.pieces, *problem.rules, problem.goal))
    with ExitStack() as stack:
        for cls in set(map(type, values)):
            for attribute in ("__name__", "__module__"):
                stack.callback(setattr, cls, attribute, getattr(cls, attribute))
                setattr(cls, attribute, "renamed")

        assert compute_fingerprint(problem) == GOLDEN["fingerprints"][name]


@pytest.mark.parametrize("name", SPLITS)
def test_plan_matches_release(name):
    assert list(make_plan(name)) == GOLDEN["plans"][name]


@pytest.mark.parametrize("stored", STORED_CHECKPOINTS, ids=lambda stored: stored["file"])
def test_stored_checkpoint_resumes_and_keeps_its_finished_units(run_cli, stored):
    shutil.copyfile(FIXTURES / "format-1" / stored["file"], CHECKPOINT)
    finished_rows = read_unit_rows()

    outcome = run_cli(f"{' '.join(stored['arguments'])} --checkpoint {CHECKPOINT} --json")

    assert (outcome.status, outcome.stderr) == (0, "")
    (result,) = outcome.json_lines
    assert result["count"] == int(stored["count"])
    assert result["stats"]["units_resumed"] == len(finished_rows) == stored["finished_unit_count"]
    assert finished_rows <= read_unit_rows()


PARTIAL_CHECKPOINTS_BY_FORMAT = {
    1: [("prefixes", "domination 6 independent=true", 120), ("simd", "queens 16", 14_772_512)]
}


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_format_version_has_a_checkpoint_that_resumes(run_cli, version):
    for name, puzzle, expected in PARTIAL_CHECKPOINTS_BY_FORMAT[version]:
        shutil.copyfile(FIXTURES / f"format-{version}-{name}.sqlite", CHECKPOINT)
        assert execute_sql("PRAGMA user_version") == [(version,)]

        (result,) = run_cli(f"count {puzzle} --checkpoint {CHECKPOINT} --json").json_lines

        assert result["count"] == expected
        assert 0 < result["stats"]["units_resumed"] < result["stats"]["units"]


def copy_superseded_checkpoint():
    """Copy a finished bitset checkpoint with an irreproducible identity, and return its command."""
    shutil.copyfile(FIXTURES / "format-1" / "bitset-finished.sqlite", CHECKPOINT)
    return f"count domination 10 pieces=6 --backend bitset --checkpoint {CHECKPOINT}"


def test_migration_stores_a_reproducible_identity(run_cli):
    command = copy_superseded_checkpoint()

    assert run_cli(command).stdout == run_cli(command).stdout == "5272\n"
    (summary,) = run_cli(f"checkpoint {CHECKPOINT} --json").json_lines
    assert summary["split"].startswith("bitset hierarchy ")
    assert (summary["count"], summary["doubted"]) == (5272, [])


def test_migration_leaves_an_invalid_unit_invalid():
    shutil.copyfile(FIXTURES / "format-1" / "auto.sqlite", CHECKPOINT)
    with open_exclusive(CHECKPOINT) as checkpoint:
        checkpoint.invalidate_unit(checkpoint.get_unit(2))
        checkpoint.set_split_identity("new")

    with open_snapshot(CHECKPOINT) as checkpoint:
        summary = checkpoint.summarize()
    assert (summary.finished_count, summary.invalid_indices) == (17, [2])


@pytest.mark.parametrize(
    ("target", "replacement", "message"),
    [
        ("__len__", lambda split: 4, "different split: 1 unit by bitset"),
        ("count", lambda *_: Tally(5271), "5272 solutions, but a recount gives 5271"),
    ],
)
def test_migration_is_refused_when_units_differ(run_cli, monkeypatch, target, replacement, message):
    command = copy_superseded_checkpoint()
    original_bytes = CHECKPOINT.read_bytes()
    monkeypatch.setattr(
        f"placewise_native.bitset.hierarchical_split.HierarchicalSplit.{target}", replacement
    )

    outcome = run_cli(command)

    assert (outcome.status, outcome.stdout) == (2, "")
    assert message in outcome.stderr
    assert CHECKPOINT.read_bytes() == original_bytes


def test_migration_compares_nodes_when_no_unit_has_a_solution(run_cli, monkeypatch):
    command = f"count queens 3 --backend bitset --checkpoint {CHECKPOINT}"
    run_cli(command)
    with open_exclusive(CHECKPOINT) as checkpoint:
        checkpoint.set_split_identity("dealt 0000000000000000")
    with monkeypatch.context() as patch:
        patch.setattr(
            "placewise_native.bitset.hierarchical_split.HierarchicalSplit.count",
            lambda *_: Tally(0, 999),
        )
        assert "nodes, but a recount gives 999" in run_cli(command).stderr

    assert run_cli(command) == (0, "0\n", "")
