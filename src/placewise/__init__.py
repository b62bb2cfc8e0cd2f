"""Board-placement puzzles, with interchangeable backends that are checked against each other."""

from typing import TYPE_CHECKING

from placewise.util.lazy import lazy_attributes

if TYPE_CHECKING:
    from placewise.api import (
        batches,
        check,
        count,
        count_by_pieces,
        estimate,
        long_count,
        optimum,
        sample,
        solutions,
        solve,
        unique,
        verify,
        why,
    )
    from placewise.backend import Backend, Offer, SingleUnitSplit, Task
    from placewise.errors import (
        AuditFailed,
        BadInput,
        Declined,
        Incomplete,
        PlacewiseError,
        TimeLimitExceeded,
        TooLarge,
    )
    from placewise.geometry.board import Board
    from placewise.geometry.cell import Cell, Placement, Shape, Squares
    from placewise.geometry.pieces import NAMED_PIECES, Piece, piece, tile
    from placewise.hooks import Command, Executor, Puzzle, Reader, Writer, hookimpl
    from placewise.incremental import IncrementalSolver
    from placewise.loading.puzzles import parse, puzzle
    from placewise.model.cnf import CnfFormula
    from placewise.model.connectivity import Connectivity
    from placewise.model.constraint import Limit, get_variable
    from placewise.model.cuts import find_cuts
    from placewise.model.definition import Definition
    from placewise.model.global_constraint import GlobalConstraint
    from placewise.model.implication import implies, only_if
    from placewise.model.linear import Linear
    from placewise.model.model import ALL_CONSTRAINT_TYPES, Constraint, Model, Picks
    from placewise.problem.choices import Choices
    from placewise.problem.goal import Goal, fewest, most
    from placewise.problem.problem import Problem, Solution
    from placewise.problem.symmetry import compute_stable_subgroup, compute_symmetry_group
    from placewise.registry.registry import Registry, get_default_registry
    from placewise.rules import (
        Among,
        Attacks,
        Blocked,
        Connected,
        DistinctDifferences,
        Dominate,
        EqualArmies,
        ExactCover,
        ForbiddenPattern,
        Given,
        Irredundant,
        Maximal,
        Minimal,
        NoAttack,
        NoThreeInLine,
        PerColumn,
        PerLine,
        PerRegion,
        PerRow,
        Rule,
        Symmetric,
        Total,
        Violation,
        WeightedSum,
    )
    from placewise.search import Search, SearchStatistics
    from placewise.solver.result import Result, SolutionIterator
    from placewise.solver.solver import Solver
    from placewise.solver.uniqueness import Uniqueness
    from placewise.util.cancellation import Tick
    from placewise.util.source import Source
else:  # so that a command can tune the garbage collector first, and loads only what it uses
    __getattr__ = lazy_attributes(
        __name__,
        {
            "api": """batches check count count_by_pieces estimate long_count optimum sample
                solutions solve unique verify why""",
            "backend": "Backend Offer SingleUnitSplit Task",
            "errors": """AuditFailed BadInput Declined Incomplete PlacewiseError
                TimeLimitExceeded TooLarge""",
            "geometry.board": "Board",
            "geometry.cell": "Cell Placement Shape Squares",
            "geometry.pieces": "NAMED_PIECES Piece piece tile",
            "hooks": "Command Executor Puzzle Reader Writer hookimpl",
            "incremental": "IncrementalSolver",
            "loading.puzzles": "parse puzzle",
            "model.cnf": "CnfFormula",
            "model.connectivity": "Connectivity",
            "model.constraint": "Limit get_variable",
            "model.cuts": "find_cuts",
            "model.definition": "Definition",
            "model.global_constraint": "GlobalConstraint",
            "model.implication": "implies only_if",
            "model.linear": "Linear",
            "model.model": "ALL_CONSTRAINT_TYPES Constraint Model Picks",
            "problem.choices": "Choices",
            "problem.goal": "Goal fewest most",
            "problem.problem": "Problem Solution",
            "problem.symmetry": "compute_stable_subgroup compute_symmetry_group",
            "registry.registry": "Registry get_default_registry",
            "rules": """Among Attacks Blocked Connected DistinctDifferences Dominate EqualArmies
                ExactCover ForbiddenPattern Given Irredundant Maximal
                Minimal NoAttack NoThreeInLine PerColumn PerLine PerRegion
                PerRow Rule Symmetric Total Violation WeightedSum""",
            "search": "Search SearchStatistics",
            "solver.result": "Result SolutionIterator",
            "solver.solver": "Solver",
            "solver.uniqueness": "Uniqueness",
            "util.cancellation": "Tick",
            "util.source": "Source",
        },
    )

__all__ = [
    "ALL_CONSTRAINT_TYPES",
    "NAMED_PIECES",
    "Among",
    "Attacks",
    "AuditFailed",
    "Backend",
    "BadInput",
    "Blocked",
    "Board",
    "Cell",
    "Choices",
    "CnfFormula",
    "Command",
    "Connected",
    "Connectivity",
    "Constraint",
    "Declined",
    "Definition",
    "DistinctDifferences",
    "Dominate",
    "EqualArmies",
    "ExactCover",
    "Executor",
    "ForbiddenPattern",
    "Given",
    "GlobalConstraint",
    "Goal",
    "Incomplete",
    "IncrementalSolver",
    "Irredundant",
    "Limit",
    "Linear",
    "Maximal",
    "Minimal",
    "Model",
    "NoAttack",
    "NoThreeInLine",
    "Offer",
    "PerColumn",
    "PerLine",
    "PerRegion",
    "PerRow",
    "Picks",
    "Piece",
    "Placement",
    "PlacewiseError",
    "Problem",
    "Puzzle",
    "Reader",
    "Registry",
    "Result",
    "Rule",
    "Search",
    "SearchStatistics",
    "Shape",
    "SingleUnitSplit",
    "Solution",
    "SolutionIterator",
    "Solver",
    "Source",
    "Squares",
    "Symmetric",
    "Task",
    "Tick",
    "TimeLimitExceeded",
    "TooLarge",
    "Total",
    "Uniqueness",
    "Violation",
    "WeightedSum",
    "Writer",
    "batches",
    "check",
    "compute_stable_subgroup",
    "compute_symmetry_group",
    "count",
    "count_by_pieces",
    "estimate",
    "fewest",
    "find_cuts",
    "get_default_registry",
    "get_variable",
    "hookimpl",
    "implies",
    "long_count",
    "most",
    "only_if",
    "optimum",
    "parse",
    "piece",
    "puzzle",
    "sample",
    "solutions",
    "solve",
    "tile",
    "unique",
    "verify",
    "why",
]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
