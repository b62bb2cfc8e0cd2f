"""Names the parts of the vocabulary that a problem uses, for coverage reports."""

from collections.abc import Iterator
from itertools import chain

import placewise as pw

PIECE_ATTRIBUTES = ("leaps", "rides", "hops", "shapes", "colour", "blocks", "attackable")


def list_features(problem: pw.Problem) -> list[tuple[str, str]]:
    """Return each category and name of a board, piece, rule or constraint type in `problem`."""
    return sorted(set(_iter_features(problem)))


def _iter_features(problem: pw.Problem) -> Iterator[tuple[str, str]]:
    board, model = problem.board, problem.model
    yield "board", board.outline if board.wrap == "none" else board.wrap
    nested = (
        rule.bound_rules for rule in problem.rules if isinstance(rule, pw.Maximal | pw.Minimal)
    )
    yield from (("rule", type(rule).__name__) for rule in chain(problem.rules, *nested))
    optional_features: dict[str, dict[str, object]] = {
        "board": {"holes": board.holes, "walls": board.walls, "layers": len(board.shape) > 2},
        "constraint": {
            "Limit": model.limits,
            "Linear": model.linear_constraints,
            "Definition": model.definitions,
            "Connectivity": any(type(item) is pw.Connectivity for item in model.global_constraints),
            "GlobalConstraint": model.global_constraints,
            "objective": model.weights is not None,
        },
        "piece": {
            name: any(getattr(piece, name) for piece in problem.pieces) for name in PIECE_ATTRIBUTES
        },
    }
    for category, values in optional_features.items():
        yield from ((category, name) for name, value in values.items() if value)
