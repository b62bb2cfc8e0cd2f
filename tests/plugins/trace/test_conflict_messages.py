"""The trace of a model with linear constraints, defined variables and global constraints."""

from dataclasses import dataclass

import pytest

import placewise as pw
from placewise.events import EventKind
from placewise.testing.cases import make_row_problem
from placewise_trace.explorer import write_html
from placewise_trace.messages import TraceDescriber
from placewise_trace.text_formats import write_jsonl, write_text
from support.extended_models import OddParity, make_extended_problem
from support.traces import format_recording, record_search


@dataclass(frozen=True)
class EncodedRule(pw.Rule):
    """The one constraint that `make_constraint(choices)` returns."""

    make_constraint: object

    def violations(self, solution):
        return ()

    def encode(self, choices):
        yield self.make_constraint(choices)


def make_implication(choices):
    return pw.implies(2, choices.define_all([0, 1], "pair"), "support")


@pytest.mark.parametrize(
    ("make_constraint", "expected"),
    [
        (
            lambda _: pw.Linear([0, 1, 2], [2, 3, 4], 0, 4, "cost"),
            "reject b1: it would break the rule of cost, whose sum would be too high "
            "(given a1, b1)",
        ),
        (
            lambda _: pw.Linear([0, 1, 2], [2, 3, 4], 6, 9, "gain"),
            "reject no c1: it would break the rule of gain, whose sum would be too low "
            "(given no c1)",
        ),
        (
            make_implication,
            "reject c1: it would break the rule of support (given c1, 'pair' false)",
        ),
        (
            lambda _: pw.Connectivity([0, 1, 2], [(0, 1), (1, 2)], "the row"),
            "reject c1: it would break the rule of the row, with no path between a1 and c1 "
            "(given no b1)",
        ),
        (
            lambda _: OddParity([0, 1], "parity"),
            "reject b1: it would break the rule of parity (given a1, b1)",
        ),
    ],
)
def test_rejection_is_explained(make_constraint, expected):
    recording = record_search(make_row_problem(3, [EncodedRule(make_constraint)]), "backtrack")
    assert expected in map(str.strip, format_recording(write_text, recording).splitlines())


def test_defined_variable_stands_for_the_cells_of_its_inputs():
    describer = TraceDescriber(make_row_problem(4, [EncodedRule(make_implication)]))
    (constraint,) = describer.problem.model.linear_constraints
    assert describer.get_cells(constraint.literals) == [(0, 0), (0, 1), (0, 2)]


@pytest.mark.parametrize("backend", ["scan", "backtrack", "branch-and-bound"])
def test_events_place_no_defined_variable_and_have_every_format(backend):
    for seed in range(25):
        problem = make_extended_problem(seed, has_parity=seed % 3 == 0, size=5)
        recording = record_search(problem, backend)
        for event, node, *_ in recording.steps:
            assert event.literal is None or pw.get_variable(event.literal) < problem.model.size
            if event.kind is EventKind.SOLUTION:
                assert problem.model.find_violated(node.get_true_variables()) is None
        assert recording.steps[-1].event.test_count == recording.result.stats["tests"]
        for write in (write_text, write_jsonl, write_html):
            assert format_recording(write, recording)
