"""Compares the backends' results, and finds the first solution that shows each difference."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain, compress
from pathlib import Path

from placewise.crosscheck.report import GEOMETRY, BackendResult, Difference
from placewise.model.definition import extend_assignment
from placewise.problem.problem import Problem, Solution

DIGITS_PER_VARIABLE = 7
"""Variables are padded to this width, so that solutions sort as text in numerical order."""


def find_differences(
    problem: Problem, results: Sequence[BackendResult], paths: Mapping[str, Path]
) -> Iterator[Difference]:
    """Yield the differences in `results`. `paths` has each backend's file of solutions."""
    yield from _find_individual_errors(problem, results)
    finished = [result for result in results if result.state == "finished"]
    if not finished:
        return
    if len({result.optimum for result in finished}) > 1:
        optima = ", ".join(f"{result.backend} {result.optimum}" for result in finished)
        yield Difference("optimum", _get_names(finished), f"the optima differ: {optima}")

    # A stopped backend disagrees too if it has already exceeded the count of a finished one.
    min_count = min(result.solutions for result in finished)
    stopped = (result for result in results if result.state == "stopped")
    excessive = [result for result in stopped if result.solutions > min_count]
    enumerated = [result for result in finished if result.digest]
    set_differences = []
    if enumerated and (excessive or len({result.digest for result in enumerated}) > 1):
        try:
            set_differences = _compare_solution_sets(problem, enumerated + excessive, paths)
        except sqlite3.OperationalError as error:  # there is no disk space to sort the solutions
            message = f"the sets of solutions differ, but no example can be shown: {error}"
            set_differences = [Difference("digest", _get_names(enumerated + excessive), message)]
    yield from set_differences

    compared = finished + excessive
    is_explained = set_differences and len(enumerated) == len(finished)
    if len({result.solutions for result in compared}) > 1 and not is_explained:
        counts = ", ".join(f"{result.backend} {result.solutions:,}" for result in compared)
        yield Difference("count", _get_names(compared), f"the counts differ: {counts}")


def _get_names(results: Iterable[BackendResult]) -> tuple[str, ...]:
    return tuple(result.backend for result in results)


def _find_individual_errors(
    problem: Problem, results: Sequence[BackendResult]
) -> Iterator[Difference]:
    """Yield the crashes, inconsistent counts and invalid solutions, which need no comparison."""
    names_by_invalid = defaultdict[tuple[int, ...], list[str]](list)
    for result in results:
        name = result.backend
        if result.state == "crashed":
            yield Difference("crashed", (name,), f"{name} crashed: {result.note}")
        if result.direct_count not in (None, result.solutions):
            message = f"{name} listed {result.solutions:,} but counted {result.direct_count:,}"
            yield Difference("count", (name,), message)
        if result.first_invalid is not None:
            names_by_invalid[result.first_invalid].append(name)
    for true_variables, names in sorted(names_by_invalid.items()):
        solution = Solution(problem, true_variables)
        violation = next(problem.violations(solution))
        message = f"invalid solution from {', '.join(names)}: {violation.message}"
        yield Difference("invalid", tuple(names), message, solution, violation.cells)


def _compare_solution_sets(
    problem: Problem, results: Sequence[BackendResult], paths: Mapping[str, Path]
) -> list[Difference]:
    """Return the first missing, extra and duplicated solution of each group of equal digests."""
    groups_by_digest = defaultdict[str, list[BackendResult]](list)
    for result in results:
        groups_by_digest[result.digest or result.backend].append(result)
    groups, goal = list(groups_by_digest.values()), problem.goal
    optima = [result.optimum for result in results if result.digest and result.optimum is not None]
    optimum = max(optima, key=lambda value: goal.sign * value) if goal and optima else None
    differences: dict[tuple[str, tuple[str, ...]], Difference] = {}
    for variables, copy_counts in _iter_mismatches([paths[group[0].backend] for group in groups]):
        solution = Solution(problem, variables)
        if any(problem.violations(solution)):
            continue  # it has been reported as invalid
        is_optimal = goal is None or solution.goal_value == optimum
        for group, copy_count in zip(groups, copy_counts, strict=True):
            names = _get_names(group)
            if copy_count > 1:
                message = f"duplicated solution: {copy_count} times from {', '.join(names)}"
                difference = Difference("duplicated", names, message, solution)
            elif copy_count and not is_optimal:
                message = f"extra solution from {', '.join(names)}: it is not optimal"
                difference = Difference("extra", names, message, solution)
            elif not copy_count and is_optimal and group[0].state == "finished":
                found_by = _get_names(chain.from_iterable(compress(groups, copy_counts)))
                message = _describe_missing(solution, names, found_by)
                difference = Difference("missing", names, message, solution)
            else:
                continue
            differences.setdefault((difference.kind, names), difference)
    return list(differences.values())


def _describe_missing(solution: Solution, names: Sequence[str], found_by: tuple[str, ...]) -> str:
    message = f"missing solution: found by {', '.join(found_by)}, but not by {', '.join(names)}"
    if found_by == (GEOMETRY,):  # then an encoding is probably too strict
        constraints, definitions = solution.problem.encode()
        true_variables = extend_assignment(solution.true_variables, definitions)
        for constraint in constraints:
            if not constraint.holds(true_variables):
                rule, label = type(constraint.rule).__name__, constraint.label
                return f"{message}. {rule} accepts it, but its constraint {label!r} forbids it"
    return message


def _iter_mismatches(paths: Sequence[Path]) -> Iterator[tuple[list[int], list[int]]]:
    """Yield each solution that is not in every file exactly once, with its count in each file.

    SQLite sorts them on disk, so memory does not grow with the number of solutions.
    """
    width = DIGITS_PER_VARIABLE
    with closing(sqlite3.connect("")) as database:  # the empty name is a temporary file
        database.execute("create table solutions (file, solution)")
        for index, path in enumerate(paths):
            with path.open() as file:
                keys = ("".join(digits.zfill(width) for digits in line.split()) for line in file)
                rows = ((index, key) for key in keys)
                database.executemany("insert into solutions values (?, ?)", rows)
        counts = [f"sum(file = {index})" for index in range(len(paths))]
        is_mismatch = " or ".join(f"{count} != 1" for count in counts)
        query = f"select solution, {', '.join(counts)} from solutions group by 1"
        for key, *copy_counts in database.execute(f"{query} having {is_mismatch} order by 1"):
            variables = [int(key[start : start + width]) for start in range(0, len(key), width)]
            yield variables, copy_counts
