"""Writers of the model in other solvers' formats, and the `export` command."""

from collections.abc import Iterable

import placewise as pw
from placewise.util import lazy_function


def _make_writer(name: str, summary: str, suffix: str) -> pw.Writer:
    iter_lines = lazy_function(f"placewise_exports.{name}:iter_lines")

    def write_model(problem: pw.Problem, _: Iterable[pw.Solution]) -> Iterable[str]:
        return (f"{line}\n" for line in iter_lines(problem))

    return pw.Writer(name, summary, write_model, suffix, of_puzzle=True)


MODEL_WRITERS = [
    _make_writer("dimacs", "the model as CNF, for SAT solvers and model counters", ".cnf"),
    _make_writer("opb", "the model for pseudo-Boolean solvers", ".opb"),
    _make_writer("minizinc", "the model in MiniZinc", ".mzn"),
    _make_writer("dlx", "the model for Knuth's exact-cover programs", ".dlx"),
]


@pw.hookimpl
def placewise_writers() -> list[pw.Writer]:
    return MODEL_WRITERS


@pw.hookimpl
def placewise_commands() -> list[pw.Command]:
    return [pw.Command("export", "placewise_exports.command:export")]
