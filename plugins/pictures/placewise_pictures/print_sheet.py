"""An HTML page to print: the puzzles with their rules, then the answers on a separate page."""

from collections import defaultdict
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template

import placewise as pw
from placewise.picture import svg
from placewise_pictures.contact_sheet import collect_solutions
from placewise_pictures.instructions import format_instructions


def write_print_sheet(_problem: pw.Problem, solutions: Iterable[pw.Solution]) -> list[str]:
    """Return the page. `solutions` are grouped by their own problems, so it can hold several."""
    solutions_by_problem = defaultdict(list)
    for solution in collect_solutions(solutions):
        solutions_by_problem[solution.problem].append(solution)
    puzzles, answers = [], []
    for puzzle_number, problem in enumerate(solutions_by_problem, 1):
        title = f"Puzzle {puzzle_number}" if len(solutions_by_problem) > 1 else "Puzzle"
        puzzles.append(_format_figure(title, svg(problem), format_instructions(problem)))
        answers += [_format_figure(title, svg(answer)) for answer in solutions_by_problem[problem]]
    template = Template((files(__package__) / "print_sheet.html").read_text("utf-8"))
    return [template.substitute(puzzles="\n".join(puzzles), answers="\n".join(answers))]


def _format_figure(title: str, image: str, caption: str = "") -> str:
    return f"<figure><figcaption><b>{title}</b> {escape(caption)}</figcaption>\n{image}</figure>"
