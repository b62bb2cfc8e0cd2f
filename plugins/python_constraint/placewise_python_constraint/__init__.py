"""python-constraint as a backend."""

from collections.abc import Iterator

import placewise as pw


class PythonConstraint(pw.Backend):
    """The python-constraint library's backtracking solver, with forward checking."""

    name = "python-constraint"
    constraint_types = pw.ALL_CONSTRAINT_TYPES

    def solutions(self, search: pw.Search) -> Iterator[pw.Picks]:
        from placewise_python_constraint.encoding import iter_solutions

        return iter_solutions(search)


@pw.hookimpl
def placewise_backends() -> list[type[pw.Backend]]:
    return [PythonConstraint]
