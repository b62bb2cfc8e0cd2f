"""The Python API of `placewise judge`."""

from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from math import prod

from placewise import BadInput, Problem, Solver
from placewise_judge.comparison import OutputComparison
from placewise_judge.defaults import (
    MAX_OUTPUT_MEGABYTES,
    REFERENCE_TIMEOUT_SECONDS,
    RUN_TIMEOUT_SECONDS,
)
from placewise_judge.exercise import Exercise, Expectation
from placewise_judge.parsing.options import ParseOptions
from placewise_judge.parsing.output import ParsedOutput
from placewise_judge.reference import ReferenceSolver
from placewise_judge.runner import LIMIT_FAILURES, ExecutionResult, ProgramRunner, require_posix
from placewise_judge.submissions import Function, Program, Saved, Submission
from placewise_judge.verdicts import AMBIGUOUS, RIGHT, Finding, SubmissionReport, Verdict

__all__ = [
    "Exercise",
    "Finding",
    "Function",
    "Judge",
    "Program",
    "Saved",
    "SubmissionReport",
    "Verdict",
]

_RELIABLE_PARSE_KINDS = (RIGHT, AMBIGUOUS, "missing", "duplicated", "total", "order")
"""Verdicts under which every parsed solution is valid, so the detected format can be trusted."""


@dataclass
class Judge:
    """Runs submissions on `problems` and compares their output with a reference solver.

    Args:
        problems: The problems to judge on. Use an `Exercise` for one that comes from a file.
        expect: The required answer: "all", "count", "one", "distinct" or "first:K".
        ordered: Whether the solutions must be in ascending order.
        read: The output format, such as "columns:0" or "picture:X". None detects it.
        total: A regular expression that matches the total, or "none" if there is no total.
        ignore: A regular expression for the lines to skip.
        encoding: The encoding of the output. None detects UTF-8, UTF-16 and UTF-32.
        time_limit: The timeout of each execution, in seconds.
        output_limit: The maximum output of each execution, in megabytes.
        solver: Computes the reference answers. `solver.jobs` submissions run in parallel.
        no_solution: A regular expression for further lines that mean "no solution".
        verbose: Whether to fill `Finding.lines`.

    Raises:
        BadInput: An argument is invalid, or the platform is Windows.
    """

    problems: Problem | Iterable[Problem | Exercise]
    expect: str = "all"
    ordered: bool = False
    read: str | None = None
    total: str | None = None
    ignore: str | None = None
    encoding: str | None = None
    time_limit: float = RUN_TIMEOUT_SECONDS
    output_limit: float = MAX_OUTPUT_MEGABYTES
    solver: Solver = field(default_factory=lambda: Solver(time_limit=REFERENCE_TIMEOUT_SECONDS))
    no_solution: str | None = None
    verbose: bool = False

    def __post_init__(self) -> None:
        require_posix()
        items = [self.problems] if isinstance(self.problems, Problem) else self.problems
        exercises = [item if isinstance(item, Exercise) else Exercise(item) for item in items]
        if not exercises:
            raise BadInput("problems must not be empty")
        self.exercises = sorted(exercises, key=lambda exercise: prod(exercise.problem.board.shape))
        self.expectation = Expectation.parse(self.expect, self.ordered)
        options = ParseOptions.parse(self.read, self.total, self.ignore, self.no_solution)
        for exercise in self.exercises:
            options.check_board(exercise.problem.board)
        self._parse_options = replace(options, requires_total=self.expectation.requires_total)
        self.solver.select_backends(exercises[0].problem)  # Reject an unknown backend early.
        self._references = [
            ReferenceSolver(exercise.problem, self.solver) for exercise in self.exercises
        ]

    def report(self, submission: Submission) -> SubmissionReport:
        """Run `submission` on every problem and return its verdicts."""
        (report,) = self.reports([submission])
        return report

    def reports(self, submissions: Iterable[Submission]) -> Generator[SubmissionReport]:
        """Yield a report for each of `submissions`, in order. Closing it kills running programs."""
        submissions, jobs = list(submissions), self.solver.jobs
        runner = ProgramRunner(self.time_limit, self.output_limit, self.encoding)
        # Programs run ahead in threads. The reference runs in this one, where Ctrl-C reaches it.
        with ThreadPoolExecutor(jobs) as pool, closing(runner):
            run_submission = partial(self._run_submission, runner=runner)
            result_lists = pool.map(run_submission, submissions, buffersize=2 * jobs)
            for submission in submissions:
                verdicts = self._compute_verdicts(next(result_lists))
                yield SubmissionReport(submission.name, str(self.expectation), verdicts)

    def _run_submission(
        self, submission: Submission, runner: ProgramRunner
    ) -> list[ExecutionResult]:
        results: list[ExecutionResult] = []
        for exercise in self.exercises:
            if results and results[-1].failure in (*LIMIT_FAILURES, "skipped"):
                message = "not run, after a smaller board failed"
                results.append(ExecutionResult(failure="skipped", message=message))
            else:
                results.append(submission.run(exercise, runner))
        return results

    def _compute_verdicts(self, results: Sequence[ExecutionResult]) -> tuple[Verdict, ...]:
        """Start with the largest board: its output format disambiguates that of smaller ones."""
        verdicts, larger, options = [], None, self._parse_options
        cases = list(zip(results, self.exercises, self._references, strict=True))
        for result, exercise, reference in reversed(cases):
            has_answer = not result.failure or result.may_mean_no_solution
            texts = dict.fromkeys(result.outputs) if has_answer else ()
            outputs = [ParsedOutput(exercise.problem, text, options, larger) for text in texts]
            finding = self._compare_outputs(result, outputs, reference)
            is_reliable = finding.kind in _RELIABLE_PARSE_KINDS and outputs[0].solutions
            if is_reliable or finding.kind == "no-boards":
                larger = outputs[0]
            verdicts.append(Verdict(exercise, finding, result.seconds))
        return tuple(reversed(verdicts))

    def _compare_outputs(
        self, result: ExecutionResult, outputs: list[ParsedOutput], reference: ReferenceSolver
    ) -> Finding:
        if result.failure and not (outputs and _claims_no_solution(outputs[0])):
            return Finding(result.failure, result.message)
        expectation = replace(self.expectation, query_count=result.query_count)
        findings = [
            OutputComparison(output, reference, expectation).get_finding(self.verbose)
            for output in outputs
        ]
        first, second = findings[0], findings[-1]  # A `Function` may have two outputs.
        if first.kind not in (RIGHT, AMBIGUOUS) or second.kind in (RIGHT, first.kind):
            return first
        pattern = ""
        if first.kind == RIGHT and second.kind != AMBIGUOUS:
            pattern = "its first answer is right and its second is not: state is kept between calls"
        return replace(second.with_prefix("called again, "), pattern=pattern)


def _claims_no_solution(output: ParsedOutput) -> bool:
    return not output.solutions and {total.value for total in output.get_possible_totals()} == {0}
