"""Hypothesis strategies for small problems. Each shrinks towards one cell with no rules."""

from contextlib import suppress
from dataclasses import replace
from math import comb

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

import placewise as pw
from placewise.geometry.board import WRAP_MODES
from placewise.testing.cases import make_non_attacking_problem
from placewise.testing.component_strategies import (
    biased_booleans,
    boards,
    cell_lists,
    get_cached_piece,
    goals,
    optional,
    piece_lists,
    pieces,
    tiles,
)
from placewise.testing.model_strategies import models
from placewise.testing.reference_solver import enumerate_model
from placewise.testing.rule_strategies import RULE_TYPES, rules

__all__ = ["models", "problems"]

MAX_UNCONSTRAINED_VARIABLES = 9
"""With more variables, a problem needs a restrictive rule or it has too many solutions."""
MAX_SUBSETS = 300
MAX_CARDINALITY_CONSTRAINTS = 400
MAX_EXTENSION_LITERALS = 500
MAX_EXTENDED_WORK = 10_000
"""A linear constraint or a definition costs most backends far more than a `Limit`."""

SPARSE_RULE_TYPES = tuple(
    rule_type
    for rule_type in RULE_TYPES
    if rule_type not in (pw.Attacks, pw.DistinctDifferences, pw.Irredundant, pw.Maximal, pw.Minimal)
)
"""The others define variables for the blocked cells too, and so exceed MAX_EXTENSION_LITERALS."""

VARIANT_TEMPLATES: tuple[tuple[type[pw.Rule], ...], ...] = (
    (pw.Attacks,),
    (pw.Connected,),
    (pw.Irredundant,),
    (pw.WeightedSum,),
    (pw.DistinctDifferences,),
    (pw.NoAttack, pw.DistinctDifferences),
    (pw.NoAttack, pw.Maximal),
    (pw.Dominate, pw.Minimal),
    (pw.Dominate, pw.Connected),
    (pw.Attacks, pw.Connected),
    (pw.Attacks, pw.Maximal),
    (pw.PerLine, pw.Maximal),
    (pw.Irredundant, pw.Maximal),
    (pw.ForbiddenPattern, pw.Maximal),
    (pw.Dominate, pw.Connected, pw.Minimal),
)


def problems() -> SearchStrategy[pw.Problem]:
    """Small problems with any of the bundled rules, each of which a puzzle file can express."""
    families = [mixed_problems(), mixed_problems(), mixed_problems(), typical_problems()]
    families += [queens_problems(), sparse_problems(), symmetric_problems()]
    families += [variant_problems()] * 4 + [blocking_problems()]
    return st.sampled_from(families).flatmap(lambda family: family).filter(_is_small)


@st.composite
def mixed_problems(draw: DrawFn, max_side: int = 4) -> pw.Problem:
    """Arbitrary combinations of pieces and rules."""
    board = draw(boards(max_side))
    problem = pw.Problem(board, draw(piece_lists(board)))
    if len(problem.choices) > MAX_UNCONSTRAINED_VARIABLES:
        problem = problem.with_rules(draw(st.sampled_from([pw.NoAttack(), pw.Total(at_most=2)])))
    return _add_rules_and_goal(draw, problem, max_rules=4)


@st.composite
def typical_problems(draw: DrawFn) -> pw.Problem:
    """The rule sets of real puzzles, on boards that are too large for random rules."""
    board = draw(boards(6))
    dimensions, side = len(board.shape), board.side
    templates: list[tuple[SearchStrategy[pw.Piece], list[pw.Rule]]] = [
        (pieces(board), [pw.NoAttack(), pw.Total(side)]),
        (pieces(board), [pw.NoAttack(), pw.PerRow(1), pw.PerColumn(at_most=1)]),
        (pieces(board), [pw.NoAttack(), pw.Dominate()]),
        (tiles(dimensions), [pw.ExactCover()]),
    ]
    piece_strategy, base_rules = draw(st.sampled_from(templates))
    lists = st.lists(piece_strategy, min_size=1, max_size=2, unique_by=lambda piece: piece.name)
    return _add_rules_and_goal(draw, pw.Problem(board, draw(lists), base_rules), max_rules=2)


@st.composite
def queens_problems(draw: DrawFn, max_side: int = 8) -> pw.Problem:
    """N-Queens problems for the specialised backends, and close variants that they must decline."""
    problem = make_non_attacking_problem("queen", draw(st.sampled_from(range(1, max_side + 1))))
    for rule_type, max_cells in ((pw.Blocked, problem.board.rows), (pw.Given, 2)):
        if cells := draw(optional(cell_lists(problem.board, max_cells), one_in=2)):
            problem = problem.with_rules(rule_type(cells))
    if draw(biased_booleans(one_in=4)):
        board = replace(problem.board, wrap=draw(st.sampled_from(WRAP_MODES)))
        return _add_rules_and_goal(draw, replace(problem, board=board), max_rules=1)
    return problem


@st.composite
def sparse_problems(draw: DrawFn) -> pw.Problem:
    """Problems with more than 64 variables, all but a few of them blocked."""
    board = pw.Board([draw(st.sampled_from(range(8, 13))), 9])
    free_cells = draw(cell_lists(board, MAX_UNCONSTRAINED_VARIABLES - 1))
    blocked = pw.Blocked(set(board.cells[:-1]).difference(free_cells))
    problem = pw.Problem(board, draw(pieces(board)), [blocked])
    return _add_rules_and_goal(draw, problem, max_rules=2, rule_types=SPARSE_RULE_TYPES)


@st.composite
def symmetric_problems(draw: DrawFn) -> pw.Problem:
    """Boards with every kind of joined edge, and `Symmetric` rules with asymmetric weights."""
    rows = draw(st.sampled_from(range(1, 6)))
    columns = draw(st.sampled_from([rows, rows, rows + 1, rows + 2]))
    board = pw.Board((rows, columns), draw(st.sampled_from(WRAP_MODES)))
    piece = draw(st.sampled_from(["rook", "king", "knight"]).map(pw.piece) | pieces(board))
    problem = pw.Problem(board, piece, [pw.NoAttack()])
    if board.wrap != "none" and not draw(biased_booleans(one_in=4)):
        return problem.with_rules(pw.Total(draw(st.sampled_from([rows, 2]))))
    motions = ["half-turn", "quarter-turn", "quarter-turn"] if rows == columns else ["half-turn"]
    problem = problem.with_rules(pw.Symmetric(draw(st.sampled_from(motions))))
    weights = dict.fromkeys(draw(cell_lists(board, 2)), 1)
    return replace(problem, goal=pw.most(weights=weights))


@st.composite
def variant_problems(draw: DrawFn) -> pw.Problem:
    """Typical uses of the rules that need linear or global constraints or defined variables."""
    board = draw(boards(draw(st.sampled_from([3, 4])), min_side=2))
    common = st.sampled_from(["queen", "king", "rook", "wazir", "knight", "bishop", "grasshopper"])
    piece = draw(common.map(lambda name: get_cached_piece(name, len(board.shape))) | pieces(board))
    problem = pw.Problem(board, replace(piece, blocks=draw(biased_booleans(one_in=4))))
    template = draw(st.sampled_from(VARIANT_TEMPLATES))
    if pw.NoAttack not in template and len(problem.choices) > MAX_UNCONSTRAINED_VARIABLES + 1:
        problem = _bound_piece_count(draw, problem)
    for rule_type in template:
        is_default = rule_type in (pw.Maximal, pw.Minimal)
        with suppress(pw.BadInput):
            problem = problem.with_rules(
                rule_type() if is_default else draw(rules(problem, rule_type))
            )
    return _add_rules_and_goal(draw, problem, max_rules=1)


@st.composite
def blocking_problems(draw: DrawFn) -> pw.Problem:
    """A few riders or hoppers, with a few blockers."""
    board = draw(boards(draw(st.sampled_from([3, 3, 4])), min_side=2))
    name = draw(st.sampled_from(["queen", "rook", "bishop", "nightrider", "grasshopper"]))
    piece = replace(get_cached_piece(name, len(board.shape)), blocks=draw(st.booleans()))
    totals = [pw.Total(draw(st.sampled_from([1, 2])) if board.area < 10 else 1, piece="blocker")]
    rule_types: list[type[pw.Rule]] = [pw.NoAttack, pw.NoAttack, pw.Dominate, pw.Attacks]
    rule_type = draw(st.sampled_from(rule_types))
    count = draw(st.sampled_from([2, 3] if board.area < 10 else [2]))
    totals += [pw.Total(count + (rule_type is pw.NoAttack and board.area > 9), piece=name)]
    problem = pw.Problem(board, [piece, pw.piece("blocker")], totals)
    with suppress(pw.BadInput):
        problem = problem.with_rules(draw(rules(problem, rule_type)))
    return _add_rules_and_goal(draw, problem, max_rules=1)


def _bound_piece_count(draw: DrawFn, problem: pw.Problem) -> pw.Problem:
    """Return `problem` with as many pieces as the reference solver can try, or with fewer."""
    size = len(problem.choices)
    count = max(count for count in range(size // 2) if comb(size, count) <= MAX_SUBSETS)
    return problem.with_rules(draw(st.sampled_from([pw.Total(count), pw.Total(at_most=count)])))


def _is_small(problem: pw.Problem) -> bool:
    """Return whether the model has few `Limit`s, and any other part is small and quick to solve."""
    if len((model := problem.model).limits) > MAX_CARDINALITY_CONSTRAINTS:
        return False
    if not model.is_extended:
        return True
    parts = model.definitions, model.linear_constraints, model.global_constraints
    if sum(len(item.literals) for part in parts for item in part) > MAX_EXTENSION_LITERALS:
        return False
    return enumerate_model(model, max_work=MAX_EXTENDED_WORK) is not None


def _add_rules_and_goal(
    draw: DrawFn,
    problem: pw.Problem,
    max_rules: int,
    rule_types: tuple[type[pw.Rule], ...] = RULE_TYPES,
) -> pw.Problem:
    """Return `problem` with up to `max_rules` more rules, and sometimes a goal."""
    goal = draw(optional(goals(problem), one_in=3))
    # Random rules seldom leave a solution, and an unsatisfiable problem is a weak test.
    may_be_unsatisfiable = draw(biased_booleans(one_in=4))
    for _ in range(draw(st.sampled_from(range(max_rules + 1)))):
        rule = draw(rules(problem, draw(st.sampled_from(rule_types))))
        with suppress(pw.BadInput):
            stricter = problem.with_rules(rule)
            if not _is_small(stricter):
                continue
            if may_be_unsatisfiable or enumerate_model(stricter.model, limit=1) != []:
                problem = stricter
    return replace(problem, goal=goal) if goal else problem
