"""Tab completion: its candidates, and the installation of its scripts."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import shellingham

SCRIPT_PATHS = {
    "bash": ".bash_completions/placewise.sh",
    "zsh": ".zfunc/_placewise",
    "fish": ".config/fish/completions/placewise.fish",
}


@pytest.fixture(autouse=True)
def home_directory(tmp_path, monkeypatch):
    directory = tmp_path / "user's home"
    directory.mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(directory))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return directory


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command_line", "expected"),
    [
        ("opt", ["plain,optimum"]),
        ("count qu", ["plain,queens"]),
        ("count ki", ["file,ki"]),  # kings.txt takes precedence over the puzzle `kings`.
        ("count kings.txt qu", ["file,qu"]),
        ("count queens 8 block", ["plain,blocked=", "plain,blocking=", "plain,blockers="]),
        ("count queens 8 blocked=a1 blocke", ["plain,blockers="]),
        ("count queens 8 shape = h", []),  # bash's words for shape=h
        ("count queens 8 --output ki", ["file,ki"]),
        ("count queens 8 --backend cp", ["plain,cp-sat"]),
        ("check queens 8 --backend scan,sc", []),
        ("check queens 8 --backend scan,ba", ["plain,scan,backtrack"]),
        ("export queens 8 --format di", ["plain,dimacs"]),
        ("solve queens 8 --format di", []),
        ("list qu", ["plain,queens"]),
    ],
)
def test_completion_offers_matching_candidates(run_cli, monkeypatch, command_line, expected):
    Path("kings.txt").touch()
    monkeypatch.setenv("_PLACEWISE_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"placewise {command_line}")
    monkeypatch.setenv("COMP_CWORD", str(len(command_line.split())))

    result = run_cli("")

    assert (result.status, result.stdout.split(), result.stderr) == (0, expected, "")


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "powershell"])
def test_request_from_a_typer_script_prints_nothing(run_cli, monkeypatch, shell):
    """Earlier releases installed Typer's scripts, and the one for zsh evaluates the output."""
    monkeypatch.setenv("_PLACEWISE_COMPLETE", f"complete_{shell}")

    assert run_cli("") == (1, "", "")


@pytest.mark.parametrize("shell", SCRIPT_PATHS)
def test_installation_replaces_the_script_and_is_idempotent(run_cli, home_directory, shell):
    script_path = home_directory / SCRIPT_PATHS[shell]
    script_path.parent.mkdir(parents=True)
    script_path.write_text("outdated")
    latin1_content = b"# caf\xe9"
    startup_paths = [home_directory / ".bashrc", home_directory / ".zshrc"]
    for path in startup_paths:
        path.write_bytes(latin1_content)

    assert run_cli(f"--install-completion {shell}").status == 0
    installed_files = read_files(home_directory)
    assert run_cli(f"--install-completion {shell}").status == 0

    assert read_files(home_directory) == installed_files
    assert script_path.read_text() == run_cli(f"--show-completion {shell}").stdout
    for path in startup_paths:
        first_line, *added_lines = path.read_bytes().splitlines()
        assert first_line == latin1_content
        assert len(added_lines) == (path.name == f".{shell}rc")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    ("shell", "script"),
    [
        (
            "bash",
            "source ~/.bashrc; COMP_WORDS=(placewise check queens -b scan,ba); COMP_CWORD=4; "
            '_placewise_completion placewise; echo "${COMPREPLY[@]}"',
        ),
        ("fish", "complete --do-complete 'placewise check queens -b scan,ba'"),
    ],
    ids=["bash", "fish"],
)
def test_installed_script_completes_in_the_shell(run_cli, monkeypatch, shell, script):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    run_cli(f"--install-completion {shell}")

    assert subprocess.check_output([shell, "-c", script], text=True) == "scan,backtrack\n"


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_adds_no_space_after_a_key(run_cli, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    script = run_cli("--show-completion bash").stdout + (
        'compopt() { echo "$2"; }; COMP_WORDS=(placewise count queens sh); COMP_CWORD=3; '
        '_placewise_completion placewise; echo "${COMPREPLY[@]}"'
    )

    assert subprocess.check_output(["bash", "-c", script], text=True) == "nospace\nshape=\n"


@pytest.mark.parametrize(("process_name", "shell"), [("zsh", "zsh"), ("pwsh", "powershell")])
def test_default_shell_is_the_parent_process(run_cli, monkeypatch, process_name, shell):
    monkeypatch.setattr(shellingham, "detect_shell", lambda: (process_name, process_name))

    assert f"{shell}_complete" in run_cli("--show-completion").stdout


@pytest.mark.parametrize(("login_shell", "expected_status"), [("/bin/fish", 0), ("/bin/csh", 2)])
def test_login_shell_is_used_if_detection_fails(
    run_cli, monkeypatch, home_directory, login_shell, expected_status
):
    def fail_detection():
        raise shellingham.ShellDetectionFailure

    monkeypatch.setattr(shellingham, "detect_shell", fail_detection)
    monkeypatch.setenv("SHELL", login_shell)

    assert run_cli("--install-completion").status == expected_status
    assert (home_directory / SCRIPT_PATHS["fish"]).exists() == (expected_status == 0)


def test_powershell_installation_names_the_manual_step(run_cli, home_directory):
    result = run_cli("--install-completion powershell")

    assert result.status == 2
    assert "--show-completion powershell" in result.stderr
    assert not read_files(home_directory)
