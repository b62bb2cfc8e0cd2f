"""Each export is solved by an external solver, and its solutions are mapped back to cells."""

import re
import shutil
import subprocess
import sys
from itertools import pairwise, product
from pathlib import Path

import pytest
from hypothesis import given, settings

import placewise as pw
from placewise.testing import cases, strategies
from placewise.testing.reference_solver import compute_objective, enumerate_solutions
from placewise_exports.dimacs import MAX_AUXILIARY_VARIABLES
from placewise_exports.labels import get_variable_names
from support.solver_models import Parity, YieldingRule, list_model_solutions, make_random_problem


def export_model(problem, format_name):
    return "".join(pw.get_default_registry().writers[format_name].write(problem, ()))


def run_solver(program, *arguments, text, suffix):
    executable = shutil.which(program) or shutil.which(program, path=Path(sys.executable).parent)
    if not executable:
        pytest.skip(f"{program} is not installed")
    (path := Path(f"model{suffix}")).write_text(text)
    command = [executable, *arguments, path]
    process = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert process.returncode in (0, 10, 20, 30), process.stderr
    return process.stdout


def solve_dimacs(text):
    """Enumerate without projection, so that a free auxiliary variable duplicates a solution."""
    solvers, formula = map(pytest.importorskip, ("pysat.solvers", "pysat.formula"))
    names = dict(re.findall(r"^c variable (\d+): (.*)$", text, re.M))
    assert re.search(r"^c p show (.*)$", text, re.M)[1].split() == [*names, "0"]
    variable_count, clause_count = map(int, re.search(r"^p cnf (\d+) (\d+)$", text, re.M).groups())
    clauses = formula.CNF(from_string=text).clauses
    assert len(clauses) == clause_count
    with solvers.Solver("glucose4", [*clauses, [variable_count + 1]]) as solver:
        models = [map(str, model) for model in solver.enum_models()]
    return [[names[literal] for literal in model if literal in names] for model in models]


def solve_opb(text):
    names = dict(re.findall(r"^\* (x\d+): (.*)$", text, re.M))
    options = ["--opt-mode=optN", "--quiet=1"] if "\nmin:" in text else ["--quiet=0"]
    output = run_solver("clasp", "--models=0", *options, text=text, suffix=".opb")
    models = [section.partition("\nc ")[0] for section in output.split("c Answer:")[1:]]
    return [
        [names[variable] for variable in re.findall(r" (x\d+)", model) if variable in names]
        for model in models
    ]


def solve_minizinc(text):
    options = ["--solver", "gecode", "--all-solutions"]
    output = run_solver("minizinc", *options, text=text, suffix=".mzn")
    *solutions, status = map(str.strip, output.split("----------\n"))
    assert status in ("==========", "=====UNSATISFIABLE=====")
    return [solution.split(", ") if solution else [] for solution in solutions]


def solve_dlx(text):
    names = dict(re.findall(r"^\| option (\d+): (.*)$", text, re.M))
    # miniexact has its own syntax for multiplicities.
    text, multiplicity_count = re.subn(r"(\d+):(\d+)\|(\w+)", r"\3:\1;\2", text)
    algorithm = "-m" if multiplicity_count else "-x"
    output = run_solver("miniexact", algorithm, "-D", "-e", text=text, suffix=".dlx")
    lines = [line for line in output.splitlines() if re.fullmatch(r"[\d ]+", line)]
    solutions = [[names[option] for option in line.split()] for line in lines]
    return [
        [name for name in solution if not name.startswith(("no ", "(defined)"))]
        for solution in solutions
    ]


SOLVERS = {"dimacs": solve_dimacs, "opb": solve_opb, "minizinc": solve_minizinc, "dlx": solve_dlx}


def solve_exported(problem, format_name):
    return sorted(map(sorted, SOLVERS[format_name](export_model(problem, format_name))))


def name_solutions(problem, solutions):
    names = get_variable_names(problem)
    return sorted(sorted(names[variable] for variable in solution) for solution in solutions)


def get_expected_error(model, format_name):
    is_unsupported = any(type(item) is not pw.Connectivity for item in model.global_constraints)
    if format_name == "dlx":
        is_unsupported = model.global_constraints or model.flattened.linear_constraints
        if not is_unsupported and not model.has_unit_weights:
            return "supports only the weights -1, 0 and 1"
    return f"format '{format_name}' cannot express the" if is_unsupported else None


def assert_matches_reference(problem, format_name):
    if (expected := enumerate_solutions(problem)) is None:
        return
    if problem.goal:
        objectives = {solution: compute_objective(problem, solution) for solution in expected}
        optimum = max(objectives.values(), default=0)
        expected = [solution for solution in expected if objectives[solution] == optimum]
        problem = problem.with_objective_bound(optimum)
    if message := get_expected_error(problem.model, format_name):
        with pytest.raises(pw.BadInput, match=message):
            export_model(problem, format_name)
    elif "overflows the 32-bit integers" not in export_model(problem, format_name):
        assert solve_exported(problem, format_name) == name_solutions(problem, expected)


@pytest.mark.filterwarnings("ignore:.*overflows the 32-bit integers")
@pytest.mark.parametrize(
    ("format_name", "example_count"), [("dimacs", 60), ("opb", 30), ("dlx", 30), ("minizinc", 3)]
)
def test_external_solver_finds_the_reference_solutions(format_name, example_count):
    classics = cases.PUZZLE_CASES[: example_count // 3]
    for problem in [
        *cases.EDGE_CASES[:11],
        *classics,
        cases.make_non_attacking_problem("queen", 8),
    ]:
        assert_matches_reference(problem, format_name)

    @settings(max_examples=example_count)
    @given(strategies.models() | strategies.problems())
    def check_random_problem(problem):
        assert_matches_reference(problem, format_name)

    check_random_problem()


@pytest.mark.parametrize("format_name", SOLVERS)
def test_variable_names_identify_pieces_and_cells(format_name):
    solutions = ["a2 b4 c1 d3", "a3 b1 c4 d2"]
    expected = [[f"queen {cell}" for cell in solution.split()] for solution in solutions]
    assert solve_exported(pw.puzzle("queens", 4), format_name) == expected


def test_goal_becomes_the_objective():
    problem = pw.puzzle("domination", 4)
    solutions = [solution.true_variables for solution in pw.solutions(problem)]
    expected = name_solutions(problem, solutions)
    assert solve_exported(problem, "opb") == expected
    assert sorted(solve_minizinc(export_model(problem, "minizinc"))[-1]) in expected


@pytest.mark.parametrize("format_name", ["dimacs", "dlx"])
def test_format_without_objective_requires_a_bound(run_cli, format_name):
    command = f"export domination 4 --format {format_name}"

    unbounded, bounded = run_cli(command), run_cli(f"{command} --reaching 2")

    assert (unbounded.status, unbounded.stdout) == (2, "")
    assert "--reaching" in unbounded.stderr
    assert len(SOLVERS[format_name](bounded.stdout)) == 12


def test_exact_cover_needs_no_multiplicities():
    assert not re.search(r"\d\|", export_model(pw.puzzle("queens", 8), "dlx"))


@pytest.mark.parametrize("format_name", SOLVERS)
def test_labels_are_escaped(format_name):
    label = 'x\n1 0\r-1 0\nconstraint false;\u2028\x1b[2J"\\(1) */ \\'
    rule = pw.Among(1, cells="a1 b1", label=label)
    problem = pw.Problem(pw.Board((1, 3)), pw.Piece(label), [rule], name=label)
    expected = name_solutions(problem, enumerate_solutions(problem))
    assert re.fullmatch(r"[ -~\n]*", export_model(problem, format_name))
    assert solve_exported(problem, format_name) == expected


def test_too_many_auxiliary_variables_are_rejected(monkeypatch):
    limit = MAX_AUXILIARY_VARIABLES._replace(maximum=50)
    monkeypatch.setattr("placewise_exports.dimacs.MAX_AUXILIARY_VARIABLES", limit)
    with pytest.raises(pw.TooLarge, match="auxiliary variable count"):
        export_model(cases.make_row_problem(100, [pw.Total(50)]), "dimacs")


@pytest.mark.parametrize(
    ("format_name", "problem_count", "max_coefficient"),
    [("dimacs", 150, 10**15), ("opb", 50, 10**7), ("dlx", 30, 1), ("minizinc", 6, 40)],
)
def test_extended_model_has_each_solution_once(format_name, problem_count, max_coefficient):
    global_types, defined_count = [] if format_name == "dlx" else [pw.Connectivity], 0
    for seed in range(problem_count):
        problem = make_random_problem(seed, global_types, max_coefficient=max_coefficient)
        if format_name == "dlx" and problem.model.flattened.linear_constraints:
            with pytest.raises(pw.BadInput, match=r"'dlx' .* Linear constraint 'random sum'"):
                export_model(problem, format_name)
        else:
            expected = name_solutions(problem, list_model_solutions(problem.model))
            assert solve_exported(problem, format_name) == expected
            defined_count += bool(expected and problem.model.definitions)
    assert defined_count


@pytest.mark.parametrize("format_name", ["dimacs", "opb", "minizinc"])
@pytest.mark.parametrize(
    ("limit", "solution_count"),
    [(pw.Limit(range(6), 0, 4), 19), (pw.Limit(range(-6, 0), 3, 6), 16), (pw.Limit([0], 0, 1), 22)],
)
def test_connected_subsets_of_a_path_are_its_intervals(format_name, limit, solution_count):
    path = pw.Connectivity(range(6), pairwise(range(6)))
    problem = cases.make_row_problem(6, [YieldingRule(lambda _: [path, limit])])
    assert len(solve_exported(problem, format_name)) == solution_count


@pytest.mark.parametrize(
    ("format_name", "constraint"),
    [*product(SOLVERS, [Parity([0], "even")]), ("dlx", pw.Connectivity([0], [], "connected"))],
)
def test_unsupported_global_constraint_is_named(format_name, constraint):
    problem = cases.make_row_problem(2, [YieldingRule(lambda _: [constraint])])
    message = f"'{format_name}' cannot express the {type(constraint).__name__} constraint"
    with pytest.raises(pw.BadInput, match=f"{message} '{constraint.label}'"):
        export_model(problem, format_name)


def test_oversized_connectivity_is_rejected():
    path = pw.Connectivity(range(500), pairwise(range(500)))
    with pytest.raises(pw.TooLarge, match="connectivity constraint"):
        export_model(cases.make_row_problem(500, [YieldingRule(lambda _: [path])]), "opb")


@pytest.mark.parametrize(
    ("format_name", "comment"),
    [
        ("dimacs", "c defined 3: "),
        ("opb", "* defined x3: "),
        ("minizinc", "% defined x[3]: "),
        ("dlx", ": (defined) "),
    ],
)
def test_defined_variable_has_an_escaped_label(format_name, comment):
    rule = YieldingRule(lambda choices: [pw.implies(choices.define_any([0, 1], "any\ncell"), 0)])
    assert f"{comment}any\\ncell\n" in export_model(cases.make_row_problem(2, [rule]), format_name)


@pytest.mark.parametrize("format_name", ["opb", "minizinc"])
def test_export_warns_when_coefficients_overflow(format_name):
    rule = YieldingRule(lambda _: [pw.Linear([0, 1], [2**31, 3], 3, 2**31)])
    with pytest.warns(UserWarning, match="a linear constraint's magnitude 2,147,483,651"):
        export_model(cases.make_row_problem(2, [rule]), format_name)


def test_output_suffix_selects_a_model_or_puzzle_format(run_cli):
    assert run_cli("export queens 6 -o six.cnf").status == 0
    assert Path("six.cnf").read_text() == export_model(pw.puzzle("queens", 6), "dimacs")
    assert run_cli("export queens 6 -o six.toml").status == 0
    assert run_cli("count six.toml").stdout == "4\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("queens 6", "requires --format"),
        ("queens 6 -f jsonl", "unknown export format 'jsonl'"),
        ("queens 4..6 -f opb", "one puzzle of one size"),
        ("queens 6 -f opb --reaching 3", "--reaching requires a goal"),
        ("domination 4 -f toml --reaching 3", "minizinc, dlx, got 'toml'"),
        ("queens 1000 -f opb", "exceeds the maximum"),
    ],
)
def test_bad_input_is_reported_and_preserves_the_output_file(run_cli, arguments, message):
    Path("existing").write_text("original")
    outcome = run_cli(f"export {arguments} -o existing")
    assert (outcome.status, Path("existing").read_text()) == (2, "original")
    assert message in outcome.stderr


def test_dimacs_declares_its_projection_in_the_competition_form_only(run_cli):
    lines = run_cli("export rooks 2 --format dimacs").stdout.splitlines()
    directives = [line for line in lines if line.startswith(("c t ", "c p ", "c ind "))]
    assert directives == ["c t pmc", "c p show 1 2 3 4 0"]


@pytest.mark.parametrize(("format_name", "solver"), [("opb", "clasp"), ("minizinc", "Gecode")])
@pytest.mark.parametrize(("last_weight", "overflows"), [(147_483_646, False), (147_483_647, True)])
def test_export_warns_when_weights_overflow(run_cli, format_name, solver, last_weight, overflows):
    weights = f"a1 = 1_000_000_000, a2 = -1_000_000_000, b1 = {last_weight}"
    Path("heavy.toml").write_text(
        f'board = 2\npieces = "rook"\nrules = ["no-attack"]\n'
        f'goal = {{ kind = "most", weights = {{ {weights} }} }}'
    )

    outcome = run_cli(f"export heavy.toml --format {format_name}")

    message = f"overflows the 32-bit integers of {solver}"
    assert outcome.status == 0
    assert (message in outcome.stderr) == (message in outcome.stdout) == overflows
