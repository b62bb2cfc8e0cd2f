"""The command line, and the API for a plugin's commands.

A command is a `click.Command` whose callback returns an `ExitStatus`, or None for success. A
`PlacewiseError` that it raises is printed as one line and sets the exit status.
"""

from placewise.cli.app import main
from placewise.cli.arguments import ProblemArguments, ProblemInstance
from placewise.cli.board_output import print_solution, save_picture
from placewise.cli.exit_status import ExitStatus
from placewise.cli.options import (
    backend_list_option,
    backend_option,
    create_solver,
    format_option,
    jobs_option,
    json_option,
    output_option,
    picture_option,
    problem_argument,
    solver_options,
    time_limit_option,
)
from placewise.cli.output import (
    escape_controls,
    open_output,
    print_error,
    print_info,
    print_json,
    print_result,
    write_chunks,
)
from placewise.cli.output_files import check_output_paths
from placewise.cli.results import answer_instances, get_result_metadata, report_incomplete
from placewise.cli.tables import print_table
from placewise.cli.writer_selection import (
    DOCUMENT_SUFFIXES,
    reject_unsupported_suffix,
    select_writer,
)

__all__ = [
    "DOCUMENT_SUFFIXES",
    "ExitStatus",
    "ProblemArguments",
    "ProblemInstance",
    "answer_instances",
    "backend_list_option",
    "backend_option",
    "check_output_paths",
    "create_solver",
    "escape_controls",
    "format_option",
    "get_result_metadata",
    "jobs_option",
    "json_option",
    "main",
    "open_output",
    "output_option",
    "picture_option",
    "print_error",
    "print_info",
    "print_json",
    "print_result",
    "print_solution",
    "print_table",
    "problem_argument",
    "reject_unsupported_suffix",
    "report_incomplete",
    "save_picture",
    "select_writer",
    "solver_options",
    "time_limit_option",
    "write_chunks",
]
