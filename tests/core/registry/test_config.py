"""Configuration files and the environment."""

from pathlib import Path

import pytest

import placewise as pw

QUEENS = pw.puzzle("queens", 5)


@pytest.fixture
def get_selected_backend(run_cli):
    def get_backend():
        name = pw.Solver().count(QUEENS).backend
        assert run_cli("count queens 5 --json").json_lines[0]["backend"] == name
        return name

    return get_backend


def test_config_file_selects_the_backend(get_selected_backend):
    for name in ("scan", "python-constraint"):
        Path("placewise.toml").write_text(f'backend = "{name}"\n')
        assert get_selected_backend() == name


def test_backend_selection_precedence(get_selected_backend, run_cli, monkeypatch):
    Path("pyproject.toml").write_text('[tool.placewise]\nbackend = "scan"')
    Path("inner").mkdir()
    monkeypatch.chdir("inner")
    Path("pyproject.toml").write_text('[project]\nname = "other"')
    assert get_selected_backend() == "scan"
    Path("placewise.toml").write_text('backend = "scan"\npuzzles.queens.backend = "permutation"')
    assert get_selected_backend() == "permutation"
    monkeypatch.setenv("PLACEWISE_BACKEND", "branch-and-bound")
    assert get_selected_backend() == "branch-and-bound"
    assert run_cli("count queens 5 --json -b scan").json_lines[0]["backend"] == "scan"


def test_options_in_the_spec_override_the_file():
    Path("placewise.toml").write_text(
        '\ufeff[backends.branch-and-bound]\r\norder = "least-cost"\r\nmemory_mb = 7', "utf-8"
    )
    (backend,) = pw.Solver("branch-and-bound:memory_mb=9").select_backends(QUEENS)
    assert (backend.order, backend.memory_mb) == ("least-cost", 9)


def test_check_ignores_the_configured_backend(run_cli):
    Path("placewise.toml").write_text('backend = "simd"')
    assert run_cli("check queens 2 pieces=1 -b scan,backtrack").status == 0
    status, _, stderr = run_cli("count queens 2 pieces=1")
    assert status == 2
    assert "simd declines" in stderr


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ('backend = "cpsat"', "did you mean 'cp-sat'"),
        ('bakend = "scan"', "did you mean 'backend'"),
        ("backend = scan", "line 1"),
        ('[puzzles.qeens]\nbackend = "scan"', "did you mean 'queens'"),
        ('puzzles = "scan"', "must be a table"),
        ("[backends.branch-and-bound]\nmemory = 1", "did you mean 'memory_mb'"),
        ('[backends.branch-and-bound]\norder = "fifoo"', "did you mean 'fifo'"),
        ("[backends.branch-and-bound]\nmemory_mb = 1.5", "must be an integer"),
    ],
)
def test_invalid_config_error_names_file_and_cause(run_cli, text, expected_message):
    Path("placewise.toml").write_text(text)
    status, stdout, stderr = run_cli("count queens 4")
    assert (status, stdout, stderr.count("\n")) == (2, "", 1)
    assert "placewise.toml" in stderr
    assert expected_message in stderr


@pytest.mark.parametrize(
    "content",
    [
        "[project]\nauthors = ['José']".encode("latin-1"),
        "[project]\nname = 'other'".encode("utf-16"),
        "dependencies = ['numpy', 'placewise==0.1']  # José\n[broken".encode("latin-1"),
        b"#" * 5_000_000,
    ],
    ids=["latin-1", "utf-16", "dependency", "oversized"],
)
def test_unrelated_pyproject_is_ignored(run_cli, monkeypatch, content):
    Path("pyproject.toml").write_bytes(content)
    Path("inner").mkdir()
    monkeypatch.chdir("inner")
    assert run_cli("count queens 6") == (0, "4\n", "")


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_undecodable_pyproject_that_configures_placewise_is_refused(run_cli, encoding):
    Path("pyproject.toml").write_text("# José\n[tool.placewise]\nbackend = 'scan'", encoding)
    result = run_cli("count queens 6")
    assert result.status == 2
    assert "pyproject.toml" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "[ tool . \"placewise\" ]\nbackend = 'scan'",
        "tool.placewise.backend = 'scan'",
        "[tool]\nplacewise.backend = 'scan'",
        "[tool]\n'placewise' = { backend = 'scan' }",
        "tool = { other = 1, placewise = { backend = 'scan' } }",
    ],
)
def test_each_spelling_of_the_pyproject_table_is_read(get_selected_backend, text):
    Path("pyproject.toml").write_text(text)
    assert get_selected_backend() == "scan"
