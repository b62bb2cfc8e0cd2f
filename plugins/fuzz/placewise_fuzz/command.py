"""The `fuzz` command."""

from pathlib import Path

import click

import placewise as pw
from placewise import cli


@click.command
@cli.problem_argument(
    required=False,
    metavar="[PUZZLE [SIZE] [KEY=VALUE]...]",
    help="One small problem, such as a saved failure, to test in place of random ones.",
)
@cli.backend_list_option()
@click.option(
    "--problems",
    "problem_count",
    type=click.IntRange(1),
    default=500,
    metavar="N",
    help="The number of random problems.",
)
@click.option("--seed", default=0, metavar="S", help="The random seed.")
@click.option(
    "--save",
    "save_directory",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    metavar="DIRECTORY",
    help="Save each failing problem here.",
)
@cli.jobs_option()
@cli.time_limit_option(
    default=60.0,
    help="Timeout per backend and problem. A timeout is reported as a failure.",
)
@cli.json_option()
@cli.output_option()
def fuzz(
    arguments: tuple[str, ...],
    backends: list[str] | None,
    problem_count: int,
    seed: int,
    save_directory: Path,
    jobs: int | None,
    time_limit: float,
    as_json: bool,
    output_path: Path | None,
) -> cli.ExitStatus:
    """Test backends on random problems, and shrink each failure.

    Example: placewise fuzz --backend backtrack,cp-sat --problems 1000 --seed 7
    """
    # Imported here because `placewise --help` loads this module, and Hypothesis is slow to import.
    from placewise_fuzz import fuzzer, report
    from placewise_fuzz.worker_pool import WorkerPool

    solver = cli.create_solver(None, jobs, time_limit)
    selected, differences = _create_backends(backends, solver), []
    replayed = cli.ProblemArguments(arguments) if arguments else None
    cli.check_output_paths([output_path], replayed.input_paths if replayed else [])
    with (
        cli.open_output(output_path) as stream,
        WorkerPool(selected, solver.jobs, time_limit) as pool,
    ):
        if replayed:
            failures = fuzzer.replay_problem(pool, replayed.load_single().problem)
        else:
            failures = fuzzer.run_fuzzer(pool, problem_count, seed, solver.progress)
        for failure in failures:
            fields = report.format_failure_as_json(failure)
            if not as_json:
                report.print_failure(stream, failure)
            if not replayed:
                path = report.save_problem(failure, save_directory)
                command = report.format_replay_command(failure, path, selected)
                fields |= {"file": str(path), "replay": command}
                if not as_json:
                    cli.print_result(stream, f"replay it with: {command}\n")
            differences.append(fields)
        # Each backend that the user named must have been tested on some problem.
        is_tested = (all if backends else any)(pool.pass_counts[name] for name in selected)
        verdict = "disagree" if differences else "agree" if is_tested else "incomplete"
        summary = {"verdict": verdict, "seed": seed, "problems": pool.problem_count}
        coverage = {
            category: dict(sorted(counts.items()))
            for category, counts in sorted(pool.feature_counts.items())
        }
        summary |= {"answered": pool.pass_counts, "coverage": coverage, "differences": differences}
        (cli.print_json if as_json else report.print_summary)(stream, summary)
    return cli.ExitStatus.from_verdict(verdict)


def _create_backends(specs: list[str] | None, solver: pw.Solver) -> dict[str, pw.Backend]:
    """Return the backends by specification. The default is all that are available."""
    backends = {}
    for spec in solver.registry.backends if specs is None else specs:
        if spec in ("auto", "geometry"):
            raise pw.BadInput(f"fuzz needs backends from `placewise list`, got {spec!r}")
        backend = solver.config.create_backend(spec, solver.registry)
        if not (reason := backend.unavailable()):
            backends[spec] = backend
        elif specs:
            raise pw.Declined(reason, spec)
    return backends
