"""The failure of a contract test."""

from collections.abc import Iterator
from contextlib import contextmanager

import placewise as pw


class ContractViolation(AssertionError):
    """A backend, a rule or a symmetry group is wrong.

    Attributes:
        true_variables: The assignment that shows the error, if there is one.
        task: The backend check that failed, such as "count". It is empty for other errors.
    """

    def __init__(
        self, message: str, true_variables: pw.Picks | None = None, task: str = ""
    ) -> None:
        super().__init__(message)
        self.true_variables, self.task = true_variables, task


@contextmanager
def annotate_violation(problem: pw.Problem) -> Iterator[None]:
    """Add `problem` and the failing assignment to the notes of a ContractViolation."""
    try:
        yield
    except ContractViolation as violation:
        subject = violation.task or "the rules"
        violation.add_note(f"while checking {subject} of {problem}, with rules={problem.rules}")
        if violation.true_variables is not None:
            violation.add_note(str(pw.Solution(problem, violation.true_variables)))
        raise
