"""Expands command-line arguments, directories and glob patterns into exercises and submissions."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from glob import glob

from placewise import BadInput, get_default_registry
from placewise.cli import ExitStatus, ProblemArguments, ProblemInstance, answer_instances
from placewise_judge.exercise import Exercise
from placewise_judge.submissions import Function, Program, Saved, Submission

_PLACEHOLDER = "{submission}"
_IGNORED_NAMES = ("__pycache__", "__MACOSX")


def parse_problem_arguments(arguments: Sequence[str]) -> ProblemArguments:
    """Parse `arguments`, with each directory replaced by the puzzle files in it."""
    puzzles = get_default_registry().puzzles
    if arguments[0] in puzzles and (path := next(filter(os.path.exists, arguments[2:]), None)):
        raise BadInput(f"{path} is not a size; put a command after --, and a pattern in quotes")
    expanded = []
    for argument in arguments:
        is_directory = argument not in puzzles and os.path.isdir(argument)
        expanded += _expand_pattern(argument) if is_directory else [argument]
    return ProblemArguments(expanded)


def load_exercises(problems: ProblemArguments) -> list[tuple[ProblemInstance, Exercise]]:
    """Build every problem. Raise BadInput if any fails, because skipping it would alter grades."""
    cases = []

    def add_case(instance: ProblemInstance, _stream: object) -> ExitStatus:
        is_file = os.path.isfile(instance.puzzle_name) and not problems.has_size
        file = instance.puzzle_name if is_file else None
        cases.append((instance, Exercise(instance.problem, file)))
        return ExitStatus.SUCCESS

    if answer_instances(problems, add_case):
        raise BadInput("nothing was judged, because a puzzle cannot be read")
    return cases


def find_submissions(
    command: Sequence[str],
    function_templates: Sequence[str],
    saved_templates: Sequence[str],
    each_patterns: Sequence[str],
    stdin: str | None,
    exercises: Sequence[Exercise],
) -> list[Submission]:
    """Return the submissions named by `-- COMMAND`, `--function`, `--saved` and `--each`.

    Raises BadInput if there are none, if the options conflict, or if a file is missing.
    """
    paths = [path for pattern in each_patterns for path in _expand_pattern(pattern)]
    templates = [*command, *function_templates, *saved_templates]
    if not (paths or templates):
        raise BadInput("no submission: pass a command after --, --function, --saved or --each")
    if templates and bool(paths) != any(_PLACEHOLDER in template for template in templates):
        raise BadInput(
            "--each and {submission} must be used together, "
            "as in --each 'class/*.py' -- python3 {submission}"
        )
    if stdin is not None and templates and not command:
        raise BadInput("--stdin applies to a command, not to --function or --saved")
    for template in (*templates, stdin or ""):
        exercises[0].fill_template(template)  # Reject an invalid placeholder before any run.
    submissions: list[Submission] = []
    if command or not templates:
        submissions += _find_programs(command, paths, _unescape_stdin(stdin))
    for template in function_templates:
        submissions += _find_functions(template, paths)
    for template in saved_templates:
        submissions += _find_saved_outputs(template, paths, exercises)
    return submissions


def get_submitted_paths(
    submissions: Sequence[Submission], exercises: Sequence[Exercise]
) -> list[str]:
    """Return the existing files that `submissions` read."""
    templates = [str(path) for submission in submissions for path in submission.input_paths]
    paths = [exercise.fill_template(template) for template in templates for exercise in exercises]
    return list(filter(os.path.isfile, paths))


def _find_programs(
    command: Sequence[str], paths: list[str], stdin: str | None
) -> Iterator[Program]:
    if command and "{" not in command[0] and not shutil.which(command[0]):
        if not os.path.isfile(command[0]):
            raise BadInput(f"program {command[0]!r} was not found")
        raise BadInput(f"{command[0]} cannot be run; name its interpreter, or write ./ before it")
    if not command and not any(shutil.which(os.path.join(".", path)) for path in paths):
        raise BadInput("no submission is executable; name an interpreter: -- python3 {submission}")
    if not paths:
        yield Program(command, stdin)
    for path in paths:
        explicit_path = os.path.join(".", path)  # Not taken for an option, nor looked up on PATH.
        arguments = [argument.replace(_PLACEHOLDER, explicit_path) for argument in command]
        yield Program(arguments or [explicit_path], stdin, path)


def _find_functions(template: str, paths: list[str]) -> list[Function]:
    file, _, name = template.rpartition(":")
    if not (file and all(part.isidentifier() for part in name.split("."))):
        raise BadInput(f"--function must be FILE:NAME, such as queens.py:solve, got {template!r}")
    if _PLACEHOLDER in file:
        return [Function(file.replace(_PLACEHOLDER, path), name, path) for path in paths]
    if os.path.isfile(file):
        return [Function(file, name)]
    return [Function(path, name, path) for path in _expand_pattern(file, "*.py")]


def _find_saved_outputs(
    template: str, paths: list[str], exercises: Sequence[Exercise]
) -> list[Saved]:
    files = {exercise.fill_template(template) for exercise in exercises}
    if len(files) < len(exercises):
        raise BadInput(f"--saved {template} must contain {{n}} or {{name}} for several problems")
    if _PLACEHOLDER in template:
        return [Saved(template.replace(_PLACEHOLDER, path), path) for path in paths]
    if template == "-":
        return [Saved(template)]
    if template in files:  # It has no placeholder, so it may be a directory or a pattern.
        return list(map(Saved, _expand_pattern(template)))
    if not any(map(os.path.exists, files)):
        raise BadInput(f"--saved {template}: {min(files)} does not exist")
    return [Saved(template)]


def _expand_pattern(pattern: str, name_pattern: str = "*") -> list[str]:
    """Expand a file, a directory's `name_pattern` or a glob, in natural order (2 before 10)."""
    if os.path.isdir(pattern):
        paths = [os.path.join(pattern, name) for name in glob(name_pattern, root_dir=pattern)]
    else:
        paths = [pattern] if os.path.exists(pattern) else glob(pattern, recursive=True)
    paths = [path for path in paths if os.path.basename(path) not in _IGNORED_NAMES]
    if not paths:
        raise BadInput(f"no files match {pattern}")
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda match: match[0].zfill(20), path))


def _unescape_stdin(stdin: str | None) -> str | None:
    if stdin is None:
        return None
    return stdin.replace("\\n", "\n").replace("\\t", "\t").removesuffix("\n") + "\n"
