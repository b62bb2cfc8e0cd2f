"""The transitions between the layers of the dynamic program.

A state is one integer with all that a partial solution implies for the undecided variables:

- a bit for each undecided variable that an exclusive constraint forbids;
- a bit for each open at-least-one constraint that is satisfied;
- a partial sum for each other open cardinality or linear constraint, and for each open definition;
- the component labels of each open connectivity constraint.
"""

from collections.abc import Sequence

from placewise_native.frontier.sum_fields import (
    Field,
)

type XorMasks = tuple[int | None, int | None]
"""The bits that flip in the false branch and in the true branch; None for an infeasible branch."""


class Transition(dict[int, XorMasks]):
    """Maps `state & read_mask` to the two branches' XOR masks, which are computed on demand.

    Attributes:
        read_mask: The bits that the transition depends on.
        set_mask: The bits that the true branch sets after its XOR.
        weight: What the true branch adds to the objective.
        piece_count: The number of pieces that the true branch adds: 1, or 0 for a defined variable.
    """

    read_mask = set_mask = weight = piece_count = 0

    def undo(self, state: int, value: bool, true_variables: list[int]) -> list[int]:
        """Return the true variables from `state` on, given those after its branch `value`."""
        raise NotImplementedError


class AssignVariable(Transition):
    """Branches on one variable."""

    def __init__(self, variable: int, weights: Sequence[int], forbidden_bit: int) -> None:
        self.variable = variable
        if variable < len(weights):  # a placement variable
            self.weight, self.piece_count = weights[variable], 1
        self.read_mask = self.forbidden_bit = forbidden_bit
        self.required_mask = 0
        """The bits of the at-least-one constraints that end at this variable."""
        self.fields: list[tuple[Field, int, int]] = []
        """Each field that the variable updates, with its shift and its mask."""

    def add_field(self, field: Field, shift: int, bit_length: int) -> int:
        """Update `bit_length` bits from `shift` by `field`, in both branches. Return their mask."""
        mask = (1 << bit_length) - 1 << shift
        self.fields.append((field, shift, mask))
        self.read_mask |= mask
        return mask

    def __missing__(self, bits: int) -> XorMasks:
        may_be_false = bits & self.required_mask == self.required_mask
        false_mask = self._compute_xor_mask(bits, False) if may_be_false else None
        true_mask = None if bits & self.forbidden_bit else self._compute_xor_mask(bits, True)
        self[bits] = masks = false_mask, true_mask
        return masks

    def _compute_xor_mask(self, bits: int, value: bool) -> int | None:
        xor_mask = bits  # clears every field that was read
        for field, shift, mask in self.fields:
            if (next_bits := field.compute_next((bits & mask) >> shift, value)) is None:
                return None
            xor_mask ^= next_bits << shift
        return xor_mask

    def undo(self, state: int, value: bool, true_variables: list[int]) -> list[int]:
        if value and self.piece_count:
            true_variables.append(self.variable)
        return true_variables


class SortLines(Transition):
    """Moves the used lines of an interchangeable class first, so that symmetric states merge.

    `masks` has each line's state bits and `lines` its undecided variables. There is no true branch.
    """

    def __init__(self, masks: list[int], lines: list[list[int]]) -> None:
        self.masks, self.lines, self.read_mask = masks, lines, sum(masks)

    def __missing__(self, bits: int) -> XorMasks:
        used_masks = [mask for mask in self.masks if bits & mask]
        if sum(used_masks) != bits:  # a partly forbidden line is not interchangeable
            return 0, None
        return bits ^ sum(self.masks[: len(used_masks)]), None

    def undo(self, state: int, value: bool, true_variables: list[int]) -> list[int]:
        if not self[state & self.read_mask][0]:
            return true_variables
        used_first = sorted(range(len(self.lines)), key=lambda index: not state & self.masks[index])
        original_of: dict[int, int] = {}
        for line, original_index in zip(self.lines, used_first, strict=True):
            original_of.update(zip(line, self.lines[original_index], strict=True))
        return [original_of.get(variable, variable) for variable in true_variables]
