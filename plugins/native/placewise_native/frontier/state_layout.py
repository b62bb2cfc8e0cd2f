"""Assigns the bit fields of a state to the open constraints, and builds the transitions.

A bit field is reused once its variable is decided or its constraint is closed.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import placewise as pw
from placewise_native.frontier.component_labels import plan_connectivity
from placewise_native.frontier.interchangeability import LineClasses
from placewise_native.frontier.reduced_model import ReducedModel, is_exclusive, needs_counter
from placewise_native.frontier.sum_fields import (
    CounterField,
    FieldPlan,
    plan_definition,
    plan_linear,
)
from placewise_native.frontier.transitions import AssignVariable, SortLines, Transition
from placewise_native.frontier.variable_order import VariableOrder


class _StateLayout:
    """Allocates the bit fields of a state, with a free list for each field length."""

    def __init__(self) -> None:
        self.bit_count = 0
        self.free_shifts: dict[int, list[int]] = defaultdict(list)
        self.forbidden_bits: dict[int, int] = {}
        """The bit of each undecided variable that an open constraint can forbid."""

    def allocate_field(self, length: int = 1) -> int:
        """Return the shift of an unused field of `length` bits."""
        if self.free_shifts[length]:
            return self.free_shifts[length].pop()
        self.bit_count += length
        return self.bit_count - length

    def release_field(self, mask: int) -> None:
        if length := mask.bit_count():
            self.free_shifts[length].append(mask.bit_length() - length)


class _OpenConstraint:
    """The state fields of a constraint, from its first variable in the order until its last."""

    def __init__(self, constraint: pw.Limit, layout: _StateLayout, first_variable: int) -> None:
        self.constraint, self.undecided_count = constraint, len(constraint.literals)
        self.has_counter = needs_counter(constraint)
        self.counter_shift = self.satisfied_bit = self.forbidden_mask = 0
        if self.has_counter:
            self.counter_shift = layout.allocate_field(constraint.hi.bit_length())
        elif constraint.lo:
            self.satisfied_bit = 1 << layout.allocate_field()
        if is_exclusive(constraint):
            for variable in constraint.literals:
                if variable != first_variable:
                    if variable not in layout.forbidden_bits:
                        layout.forbidden_bits[variable] = 1 << layout.allocate_field()
                    self.forbidden_mask |= layout.forbidden_bits[variable]

    def add_to_transition(self, transition: AssignVariable, polarity: bool) -> int:
        """Account for the constraint's next variable. Return the mask of the field this frees."""
        self.undecided_count -= 1
        if self.has_counter:
            lo, hi = self.constraint.lo, self.constraint.hi
            counter = CounterField(lo, hi, polarity, 1, self.undecided_count)
            mask = transition.add_field(counter, self.counter_shift, hi.bit_length())
            return 0 if self.undecided_count else mask
        if self.undecided_count:
            self.forbidden_mask &= ~transition.forbidden_bit
            transition.set_mask |= self.forbidden_mask | self.satisfied_bit
            return 0
        transition.required_mask |= self.satisfied_bit
        transition.read_mask |= self.satisfied_bit
        return self.satisfied_bit


class _OpenField:
    """The state field of a constraint or a definition of the model's extension."""

    def __init__(self, plan: FieldPlan) -> None:
        self.bit_length, self.remaining_fields = plan
        self.shift: int | None = None

    def add_to_transition(self, transition: AssignVariable, layout: _StateLayout) -> int:
        """Account for the variable of `transition`. Return the mask of the field this frees."""
        if self.shift is None:
            self.shift = layout.allocate_field(self.bit_length)
        field = self.remaining_fields.pop(transition.variable)
        mask = transition.add_field(field, self.shift, self.bit_length)
        return 0 if self.remaining_fields else mask


def _plan_extension(
    model: ReducedModel, order: VariableOrder, tick: pw.Tick
) -> dict[int, list[_OpenField]]:
    """Return the fields of `model.extension` that each variable updates."""
    fields_of: dict[int, list[_OpenField]] = defaultdict(list)
    if extension := model.extension:
        position_of = {variable: position for position, variable in enumerate(order)}
        for plan in chain(
            (plan_linear(constraint, position_of) for constraint in extension.linear_constraints),
            (plan_definition(definition, position_of) for definition in extension.definitions),
            (plan_connectivity(graph, position_of) for graph in extension.connectivities),
        ):
            tick()
            field = _OpenField(plan)
            for variable in plan.fields:
                fields_of[variable].append(field)
    return fields_of


def build_transitions(
    model: ReducedModel, order: VariableOrder, line_classes: LineClasses, tick: pw.Tick
) -> Iterator[Transition]:
    """Yield a transition for each variable of `order`, and for each class of `line_classes`."""
    occurrences = defaultdict(list)  # (constraint index, polarity) by variable
    for index, constraint in enumerate(model.constraints):
        for literal in constraint.literals:
            occurrences[pw.get_variable(literal)].append((index, literal >= 0))
    lines: dict[int, list[int]] = defaultdict(list)  # each constraint's variables, in order
    for variable in order if line_classes else ():
        for index, _ in occurrences[variable]:
            lines[index].append(variable)
    layout, opened = _StateLayout(), dict[int, _OpenConstraint]()
    fields_of = _plan_extension(model, order, tick)
    for position, variable in enumerate(order):
        tick()
        forbidden_bit = layout.forbidden_bits.pop(variable, 0)
        transition = AssignVariable(variable, model.weights, forbidden_bit)
        for index, _ in occurrences[variable]:
            if index not in opened:
                opened[index] = _OpenConstraint(model.constraints[index], layout, variable)
        # Every allocation precedes every release, so that no two fields of a transition overlap.
        freed_masks = [field.add_to_transition(transition, layout) for field in fields_of[variable]]
        for mask in freed_masks:
            layout.release_field(mask)
        for index, polarity in occurrences[variable]:
            layout.release_field(opened[index].add_to_transition(transition, polarity))
        layout.release_field(forbidden_bit)
        yield transition
        for members in line_classes.get(position, ()):
            if len(members) > 1:
                fields = {index: opened[index] for index in members}
                yield SortLines(
                    [line.forbidden_mask | line.satisfied_bit for line in fields.values()],
                    [lines[index][-line.undecided_count :] for index, line in fields.items()],
                )
