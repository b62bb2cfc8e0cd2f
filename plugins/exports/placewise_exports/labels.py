"""The human-readable text of an exported file, escaped for use in its comments."""

import placewise as pw


def format_title(problem: pw.Problem) -> str:
    """Return a description of `problem`, including its objective bound."""
    goal, bound = problem.goal, problem.objective_lower_bound
    suffix = f", reaching {bound * goal.sign}" if goal and bound is not None else ""
    return escape_text(f"Placewise: {problem}{suffix}")


def get_variable_names(problem: pw.Problem) -> list[str]:
    """Return each placement variable's piece and cells, such as 'queen c5'."""
    return [
        escape_text(" ".join([placement.piece, *map(problem.board.name, placement.cells)]))
        for placement in problem.choices
    ]


def get_definition_names(problem: pw.Problem) -> list[str]:
    """Return the label of each variable that a rule of `problem` defines."""
    return [escape_text(definition.label) for definition in problem.model.definitions]


def escape_text(text: str) -> str:
    """Return `text` as one line of printable ASCII, so that it cannot end a comment."""
    return text.encode("unicode_escape").decode()
