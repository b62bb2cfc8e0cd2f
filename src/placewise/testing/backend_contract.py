"""The tests that every backend must pass, for the tasks that it declares."""

import gc
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import closing, suppress
from itertools import islice
from unittest import SkipTest

import placewise as pw
from placewise.registry.config import Config
from placewise.solver.selection import request_offer
from placewise.testing import cases
from placewise.testing.backend_checker import check_backend, is_overridden
from placewise.testing.cancellation_checker import check_cancellation
from placewise.testing.reference_solver import enumerate_solutions
from placewise.testing.violation import ContractViolation, annotate_violation

MIN_SOLVED_PROBLEMS = 3
DRAWS_PER_SOLUTION = 50


class BackendContract:
    """The tests of a backend. pytest runs them in a subclass whose name starts with `Test`.

    Attributes:
        backend: An instance, or an installed backend's name with any options, as in `--backend`.
        problems: The number of random problems to try.
        flat_memory: False for an algorithm whose memory grows by design, such as with a queue.
    """

    backend: str | pw.Backend
    problems = 100
    flat_memory = True

    def test_answers_match_reference_solver(self) -> None:
        """Every answer to the fixed and the random problems equals the reference solver's."""
        from hypothesis import HealthCheck, given, settings  # slow to import

        from placewise.testing import strategies

        backend, solved = self._create_backend(), set()

        def check_problem(problem: pw.Problem, include_inherited: bool = False) -> None:
            if (solutions := enumerate_solutions(problem)) is None:
                return
            with annotate_violation(problem):
                if check_backend(backend, problem, solutions, include_inherited) and solutions:
                    solved.add(problem)

        @settings(
            max_examples=self.problems,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
            report_multiple_bugs=False,
        )
        @given(strategies.models() | strategies.problems())
        def check_random_problems(problem: pw.Problem) -> None:
            check_problem(problem)

        for problem in cases.EDGE_CASES:
            check_problem(problem, include_inherited=problem.board.area <= 25)
        for problem in cases.PUZZLE_CASES:
            check_problem(problem)
        check_random_problems()
        if len(solved) < MIN_SOLVED_PROBLEMS:
            raise ContractViolation(
                f"backend answered {len(solved)} satisfiable problems, "
                f"expected at least {MIN_SOLVED_PROBLEMS}"
            )

    def test_enumeration_is_lazy_and_memory_is_bounded(self) -> None:
        """The first solutions of a huge set come at once, and no memory is kept for each."""
        backend = self._create_backend()
        problem = _select_problem(backend, pw.Task.LIST, cases.TOO_LARGE_TO_ENUMERATE)
        if (count := len(set(pw.solutions(problem, 7, backend=backend)))) != 7:
            raise ContractViolation(f"limit=7 gave {count} different solutions of {problem}")
        if not self.flat_memory:
            return
        with closing(backend.iter_solutions(pw.Search(problem))) as solutions:
            next(solutions)
            initial_block_count, solution_count = _count_allocated_blocks(), 0
            for _ in range(6):  # a backend's buffers may take a while to reach their full size
                solution_count += sum(1 for _ in islice(solutions, 5000))
                if _count_allocated_blocks() - initial_block_count < 0.75 * solution_count:
                    return
        raise ContractViolation("memory use grows with the number of solutions enumerated")

    def test_results_do_not_depend_on_jobs(self) -> None:
        """The count and the order of the solutions are the same for one job and for three."""
        backend = self._create_backend()
        problem = _select_problem(
            backend, pw.Task.COUNT, [cases.make_non_attacking_problem("queen", 7)]
        )
        serial, parallel = pw.Solver(backend, jobs=1), pw.Solver(backend, jobs=3)
        if serial.count(problem).value() != parallel.count(problem).value():
            raise ContractViolation("the count differs between jobs=1 and jobs=3")
        can_enumerate = pw.Task.LIST in backend.tasks
        if can_enumerate and list(serial.solutions(problem)) != list(parallel.solutions(problem)):
            raise ContractViolation("the order of the solutions differs between jobs=1 and jobs=3")

    def test_sampling_is_uniform(self) -> None:
        """Over many seeds, every solution is drawn about equally often."""
        backend = self._create_backend()
        if not is_overridden(backend, "sample"):
            raise SkipTest("backend inherits the default `sample`")
        problem = _select_problem(backend, pw.Task.SAMPLE, cases.SAMPLING_CASES)
        solutions = enumerate_solutions(problem) or []
        seeds = range(DRAWS_PER_SOLUTION * len(solutions))
        samples = (backend.sample(pw.Search(problem), 1, seed) for seed in seeds)
        draw_counts = Counter(tuple(sorted(solution)) for sample in samples for solution in sample)
        tolerance = 0.6 * DRAWS_PER_SOLUTION  # nearly five standard deviations
        for solution in solutions:
            if abs(draw_counts[solution] - DRAWS_PER_SOLUTION) > tolerance:
                raise ContractViolation(
                    f"one of {len(solutions)} solutions was drawn {draw_counts[solution]} times "
                    f"in {len(seeds)} samples, expected about {DRAWS_PER_SOLUTION}"
                )

    def test_search_can_be_cancelled(self) -> None:
        """A search ends at the time limit, at Ctrl-C, and at an exit with an open iterator."""
        if not check_cancellation(self._create_backend()):
            raise SkipTest("backend declines every problem that runs long enough to cancel")

    def _create_backend(self) -> pw.Backend:
        backend = self.backend
        if isinstance(backend, str):
            backend = Config().create_backend(backend, pw.get_default_registry())
        if reason := backend.unavailable():
            raise SkipTest(reason)
        return backend


def _select_problem(
    backend: pw.Backend, task: pw.Task, problems: Iterable[pw.Problem]
) -> pw.Problem:
    """Return the first of `problems` on which `backend` supports `task`, or skip the test."""
    for problem in problems:
        with suppress(pw.Declined):
            request_offer(backend, pw.Search(problem), task)
            return problem
    raise SkipTest(f"backend declines task {task.value!r} on every problem of this test")


def _count_allocated_blocks() -> int:
    gc.collect()  # otherwise earlier tests' garbage could be freed later, and hide the growth
    return sys.getallocatedblocks()
