"""Piece types: how they move, or which cells they cover."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations, permutations, product
from operator import sub
from typing import Any

from placewise.errors import BadInput
from placewise.geometry.board import Board
from placewise.geometry.cell import Cell, Cells, Step
from placewise.geometry.hexagonal import convert_to_hexagonal_steps, generate_hexagonal_orientations
from placewise.util.validation import make_unknown_name_error, parse_choice, parse_int

TILINGS = ("square", "hexagonal")
_MOVE_TYPES = ("leaper", "rider", "hopper")


@dataclass(frozen=True)
class Piece:
    """A piece type. Pieces of one type are interchangeable.

    Attributes:
        name: Unique within a problem. It starts with the colour, if there is one.
        leaps: The steps that it attacks once.
        rides: The steps that it attacks repeatedly, up to an edge or a wall.
        shapes: For a tile, which has no moves, the cells that it covers in each orientation.
        colour: Its side, for rules between colours.
        blocks: Whether it stops riders, which still attack its own cell.
        attackable: Whether `NoAttack` and `Attacks` ignore attacks on it.
        tiling: The cells, "square" or "hexagonal", whose coordinates its steps and shapes use.
        hops: The steps that it repeats up to the first piece, to attack the cell one step beyond.
    """

    name: str
    leaps: frozenset[Step] = frozenset()
    rides: frozenset[Step] = frozenset()
    shapes: frozenset[Cells] = frozenset()
    colour: str | None = None
    blocks: bool = False
    attackable: bool = False
    tiling: str = "square"
    hops: frozenset[Step] = frozenset()
    _tile_arguments: tuple[Cells, bool, bool] | None = field(
        default=None, compare=False, repr=False
    )
    """The cells, `turns` and `flips` given to `tile`, which `shapes` does not determine."""

    def __post_init__(self) -> None:
        for attribute in ("leaps", "rides", "hops"):
            steps = frozenset(map(tuple, getattr(self, attribute)))
            if not all(map(any, steps)):
                raise BadInput(f"{self.name} has a move that goes nowhere: a zero step")
            object.__setattr__(self, attribute, steps)
        if self.shapes and self.has_moves:
            raise BadInput(f"{self.name} cannot both be a tile and have moves")
        if self.tiling != "square":
            object.__setattr__(self, "tiling", parse_choice("tiling", self.tiling, TILINGS))

    @property
    def kind(self) -> str:
        """The name without its colour."""
        return self.name.removeprefix(f"{self.colour} ") if self.colour else self.name

    @property
    def has_moves(self) -> bool:
        """Whether it has a leap, a ride or a hop."""
        return bool(self.leaps or self.rides or self.hops)

    def matches_selector(self, selector: str | None) -> bool:
        """Return whether `selector` is the piece's name, kind or colour. None matches any piece."""
        return selector is None or selector in (self.name, self.kind, self.colour)

    def adapt_to(self, board: Board) -> Piece:
        """Return the piece with the moves or orientations that it has on the cells of `board`.

        `Problem` calls it. Raises BadInput if the piece has no meaning on those cells.
        """
        step_sets = {"leaps": self.leaps, "rides": self.rides, "hops": self.hops}
        steps = [step for steps in (*step_sets.values(), *self.shapes) for step in steps]
        if any(len(step) != len(board.shape) for step in steps):
            raise BadInput(f"{self.name} does not have the dimensions of {board}")
        if self.tiling == board.topology.tiling or not steps:
            return self
        if self.tiling == "hexagonal":
            raise BadInput(f"{self.name} needs hexagonal cells, but the board is {board}")
        changes: dict[str, Any] = {}
        if self._tile_arguments and self.shapes == _orient_tile(*self._tile_arguments):
            orientations = generate_hexagonal_orientations(*self._tile_arguments)
            changes["shapes"] = frozenset(map(_translate_to_origin, orientations))
        elif not self.shapes and all(map(_has_square_symmetry, step_sets.values())):
            changes = {key: convert_to_hexagonal_steps(steps) for key, steps in step_sets.items()}
        else:
            raise BadInput(
                f"{self.name} has no equivalent on the hexagonal cells of {board}; use a leaper, "
                "a rider or a tile, or give its steps in the board's coordinates with "
                'tiling="hexagonal"'
            )
        return replace(self, tiling="hexagonal", **changes)


def _has_square_symmetry(steps: frozenset[Step]) -> bool:
    return all({(column, row), (-row, column)} <= steps for row, column in steps)


NAMED_PIECES = {
    "king": "",
    "queen": "",
    "semiqueen": "",
    "grasshopper": "",
    "rook": "rider:0:1",
    "bishop": "rider:1:1",
    "knight": "leaper:1:2",
    "amazon": "queen+knight",
    "nightrider": "rider:1:2",
    "wazir": "leaper:0:1",
    "ferz": "leaper:1:1",
    "dabbaba": "leaper:0:2",
    "alfil": "leaper:2:2",
    "camel": "leaper:1:3",
    "zebra": "leaper:2:3",
    "giraffe": "leaper:1:4",
    "empress": "rook+knight",
    "princess": "bishop+knight",
}
"""The definition of each name that `piece` accepts. The first four depend on the dimensions."""


def piece(
    moves: str, dimensions: int = 2, colour: str | None = None, blocks: bool = False
) -> Piece:
    """Create a piece type from its moves.

    Args:
        moves: A name in `NAMED_PIECES`, `leaper:A:B`, `rider:A:B`, `hopper:A:B`, or several joined
            by `+`. A "blocker" has no moves, stops riders and may be attacked.
        dimensions: The number of dimensions of the board.
        colour: The piece's side, which becomes the first word of its name.
        blocks: Whether the piece stops riders.

    Raises:
        BadInput: `moves` has an unknown name or an invalid step.
    """
    moves = str(moves).strip().lower()
    name = f"{colour} {moves}" if colour else moves
    if moves == "blocker":
        return Piece(name, colour=colour, blocks=True, attackable=True)
    steps_by_type = dict.fromkeys(_MOVE_TYPES, frozenset[Step]())
    for move_type, steps in _iter_components(moves, dimensions):
        steps_by_type[move_type] |= steps
    leaps, rides, hops = steps_by_type.values()
    return Piece(name, leaps - rides, rides, colour=colour, blocks=blocks, hops=hops)


@lru_cache(maxsize=32)
def parse_moves(moves: str, board: Board) -> Piece:
    """Return the piece that `moves` names, adapted to the dimensions and the cells of `board`."""
    return piece(moves, len(board.shape)).adapt_to(board)


def _iter_components(moves: str, dimensions: int) -> Iterator[tuple[str, set[Step]]]:
    """Yield, for each component of `moves`, one of `_MOVE_TYPES` and its steps."""
    for component in moves.split("+"):
        name, *lengths = component.strip().split(":")
        if name in _MOVE_TYPES:
            if not 2 <= len(lengths) <= dimensions:
                raise BadInput(f"{component!r} needs the two lengths of its step, as in {name}:1:2")
            step = [parse_int(f"a step of {component!r}", length) for length in lengths]
            step += [0] * (dimensions - len(step))
            yield name, {image for (image,) in generate_orientations([tuple(step)])}
        elif component.strip() not in NAMED_PIECES:
            known_names = [*NAMED_PIECES, "leaper:2:3", "rider:1:2"]
            raise make_unknown_name_error("piece", component, known_names)
        elif move_type := {"king": "leaper", "queen": "rider", "grasshopper": "hopper"}.get(name):
            yield move_type, set(filter(any, product((-1, 0, 1), repeat=dimensions)))
        elif name == "semiqueen":
            yield from _iter_components("rook", dimensions)
            yield "rider", {(1,) * dimensions, (-1,) * dimensions}
        else:
            yield from _iter_components(NAMED_PIECES[name], dimensions)


def tile(
    name: str,
    cells: str | Iterable[Cell],
    turns: bool = True,
    flips: bool = True,
    dimensions: int = 2,
) -> Piece:
    """Create a piece type that covers several cells.

    Args:
        name: The tile's name.
        cells: The cells that it covers, or a picture such as "##/#." in which `/` ends a row.
        turns: Whether it may be rotated: by 90 degrees, or by 60 on hexagonal cells.
        flips: Whether it may be reflected.
        dimensions: The number of dimensions of the board.

    Raises:
        BadInput: `cells` is empty.
    """
    if isinstance(cells, str):
        lines = cells.strip().replace("/", "\n").splitlines()
        cells = [
            (row, column)
            for row, line in enumerate(lines)
            for column, symbol in enumerate(line.strip())
            if symbol not in ". "
        ]
    shape = sorted({(0,) * (dimensions - len(cell)) + tuple(cell) for cell in cells})
    if not shape:
        raise BadInput(f"tile {name} covers no cell")
    arguments = tuple(shape), turns, flips
    return Piece(name, shapes=_orient_tile(*arguments), _tile_arguments=arguments)


def _orient_tile(cells: Cells, turns: bool, flips: bool) -> frozenset[Cells]:
    shape = list(cells)
    if turns:
        orientations = list(generate_orientations(shape, flips))
    else:
        orientations = [shape, [(*cell[:-1], -cell[-1]) for cell in shape]] if flips else [shape]
    return frozenset(map(_translate_to_origin, orientations))


def generate_orientations(cells: list[Cell], flips: bool = True) -> Iterator[list[Cell]]:
    """Yield `cells` under each rotation about the origin, and with `flips` each reflection."""
    zero_axes = [axis for axis, values in enumerate(zip(*cells, strict=True)) if not any(values)]
    for axes in permutations(range(len(cells[0]))):
        if [axis for axis in axes if axis in zero_axes] != zero_axes:
            continue  # permuting or reflecting all-zero axes gives duplicates
        inversion_count = sum(first > second for first, second in combinations(axes, 2))
        for signs in product(*((1,) if axis in zero_axes else (1, -1) for axis in axes)):
            if flips or zero_axes or (inversion_count + signs.count(-1)) % 2 == 0:
                transform = list(zip(axes, signs, strict=True))
                yield [tuple(sign * cell[axis] for axis, sign in transform) for cell in cells]


def _translate_to_origin(cells: list[Cell]) -> Cells:
    origin = min(cells)
    return tuple(tuple(map(sub, cell, origin, strict=True)) for cell in sorted(cells))
