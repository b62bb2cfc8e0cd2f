"""A problem's symmetry group: the isometries that preserve its constraints and its objective."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations, product
from math import factorial, prod
from typing import cast

from placewise.errors import BadInput
from placewise.model.automorphism import CanonicalModel
from placewise.model.model import Model, Picks
from placewise.problem.problem import Problem
from placewise.problem.transforms import map_variables
from placewise.util import size_limits
from placewise.util.cancellation import Tick, never_cancel
from placewise.util.validation import parse_choice

Permutation = tuple[int, ...]
"""The image of each variable."""

SymmetryOptions = str | Collection[str] | None
"""Symmetries besides rotations and reflections: "colours", "shifts" or both."""

EXTRA_SYMMETRIES = ("colours", "shifts")


def compute_symmetry_group(
    problem: Problem, symmetry: SymmetryOptions = (), tick: Tick = never_cancel
) -> list[Permutation]:
    """Return the symmetry group of `problem` as permutations of its variables, identity first.

    `symmetry` adds "colours" or "shifts" to the rotations and reflections. Raises BadInput if the
    problem cannot have them, and TooLarge past the size limits.
    """
    model = problem.with_objective_bound(None).build_model(tick)
    candidates = _generate_candidates(problem, symmetry, tick)
    generators = _select_automorphisms(model, candidates, tick)
    if rejected := candidates - generators:
        # Presolve proves some symmetries, and hides others by merging constraints unevenly.
        encoded = replace(model, limits=tuple(problem.encode(tick).limits))
        generators |= _select_automorphisms(encoded, rejected, tick)
    return generate_group(generators, tick)


def compute_stable_subgroup(problem: Problem, tick: Tick = never_cancel) -> list[Permutation]:
    """Return a subgroup of the symmetry group that is the same in every release, identity first.

    A `Split` whose units depend on symmetries uses it, so that stored checkpoints stay valid.
    """
    model = problem.with_objective_bound(None).build_model(tick)
    automorphisms = _select_automorphisms(model, _generate_candidates(problem, (), tick), tick)
    group = generate_group(automorphisms, tick)
    return group if len(group) == len(automorphisms) else group[:1]


def parse_extra_symmetries(problem: Problem, symmetry: SymmetryOptions) -> set[str]:
    """Return the names in `symmetry`. Raise BadInput for one that `problem` cannot have."""
    values = symmetry.split(",") if isinstance(symmetry, str) and symmetry else symmetry or ()
    names = {parse_choice("symmetry", value, EXTRA_SYMMETRIES) for value in values}
    if "shifts" in names and problem.board.wrap == "none":
        raise BadInput(
            f"shifts need joined edges, as on a cylinder or a torus; got {problem.board}"
        )
    if "colours" in names and len(_get_colours(problem)) < 2:
        raise BadInput("swapping colours needs pieces of at least two colours")
    return names


def generate_group(generators: Collection[Permutation], tick: Tick) -> list[Permutation]:
    """Return the closure of `generators`, which include the identity, in sorted order.

    Burnside's lemma and lexicographic leaders are correct only for a closed set.
    """
    identity, *others = sorted(generators)
    group, independent_generators = {identity}, []
    for generator in others:
        if generator in group:
            continue
        independent_generators.append(generator)
        pending = list(group)
        while pending:
            tick()
            element = pending.pop()
            for factor in independent_generators:
                if (composition := tuple([element[index] for index in factor])) not in group:
                    group.add(composition)
                    pending.append(composition)
    return sorted(group)


def is_lex_leader(true_variables: Picks, group: Sequence[Permutation]) -> bool:
    """Return whether the solution is the lexicographically least of its orbit under `group`."""
    solution = sorted(true_variables)
    return all(
        solution <= sorted([permutation[variable] for variable in solution])
        for permutation in group[1:]
    )


def iter_conjugacy_classes(
    group: Sequence[Permutation], tick: Tick
) -> Iterator[tuple[Permutation, int]]:
    """Yield a member and the size of each class. Conjugates fix equally many solutions."""
    visited: set[Permutation] = set()
    for permutation in group:
        if permutation not in visited:
            members = set()
            for other in group:
                tick()
                conjugate = [0] * len(permutation)
                for variable, image in enumerate(permutation):
                    conjugate[other[variable]] = other[image]
                members.add(tuple(conjugate))
            visited |= members
            yield permutation, len(members)


def _generate_candidates(
    problem: Problem, symmetry: SymmetryOptions, tick: Tick
) -> set[Permutation]:
    """Return each isometry of the board that permutes the variables. They form a group."""
    board, extras = problem.board, parse_extra_symmetries(problem, symmetry)
    isometries = board.topology.get_isometries(with_shifts="shifts" in extras)
    shift_ranges = board.topology.get_shift_ranges() if "shifts" in extras else []
    colours = _get_colours(problem) if "colours" in extras else []
    candidate_count = len(isometries) * prod(map(len, shift_ranges)) * factorial(len(colours))
    size_limits.MAX_SYMMETRY.check(candidate_count * len(problem.choices))
    candidates = {tuple(range(len(problem.choices)))}
    for piece_names in _generate_recolourings(problem, colours):
        for isometry, shift in product(isometries, product(*shift_ranges)):
            tick()
            images = map_variables(isometry._replace(shift=shift), problem.choices, piece_names)
            if None not in images:
                candidates.add(cast(Permutation, tuple(images)))
    return candidates


def _select_automorphisms(
    model: Model, candidates: Iterable[Permutation], tick: Tick
) -> set[Permutation]:
    """Return the candidates that are proved to preserve `model`. They need not form a group."""
    canonical_model, automorphisms = CanonicalModel(model), set()
    for candidate in candidates:
        tick()
        if canonical_model.is_automorphism(candidate):
            automorphisms.add(candidate)
    return automorphisms


def _get_colours(problem: Problem) -> list[str]:
    return sorted({piece.colour for piece in problem.pieces if piece.colour})


def _generate_recolourings(problem: Problem, colours: list[str]) -> Iterator[dict[str, str]]:
    """Yield, for each permutation of `colours`, the new name of each coloured piece."""
    names = {(piece.colour, piece.kind): piece.name for piece in problem.pieces}
    for permuted in permutations(colours):
        new_colours = dict(zip(colours, permuted, strict=True))
        yield {
            piece.name: names.get((new_colours[piece.colour], piece.kind), "")
            for piece in problem.pieces
            if piece.colour in new_colours
        }
