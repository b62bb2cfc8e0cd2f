"""The manual's code blocks and links are correct."""

import ast
import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

import placewise as pw
from placewise.cli.app import placewise as command_group
from support.paths import EXAMPLES, ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
DOCTEST_FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def read_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def read_prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


def parametrize_pages(language):
    pages = [page for page in PAGES if read_blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=[page.stem for page in pages])


@pytest.fixture(autouse=True)
def _copy_examples(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")


@parametrize_pages("console")
def test_console_blocks_give_the_documented_output_and_status(page):
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for step in re.split(r"^\$ ", "".join(read_blocks(page, "console")), flags=re.M)[1:]:
        command, _, expected_output = step.replace("\\\n", "").partition("\n")
        status_comment = re.search(r"# exit status (\d+)$", command)
        process = subprocess.run(
            ["bash", "-c", f"exec 2>&1; {command}"],
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=os.environ | {"PATH": search_path},
        )
        output, checker = process.stdout, doctest.OutputChecker()
        assert checker.check_output(expected_output, output, DOCTEST_FLAGS), f"{command}\n{output}"
        assert process.returncode == (int(status_comment[1]) if status_comment else 0), command


@parametrize_pages("pycon")
def test_pycon_blocks_give_the_documented_output(page):
    text = "\n".join(read_blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    results = doctest.DocTestRunner(optionflags=DOCTEST_FLAGS).run(test)
    assert results.attempted
    assert not results.failed


def test_placewise_commands_in_sh_blocks_parse():
    """These need hours, a cluster or another program, so they are parsed and not run."""
    text = "".join(block for page in PAGES for block in read_blocks(page, "sh"))
    command_lines = re.findall(r"\bplacewise ([a-z][^|&>\n]*)", text.replace("\\\n", ""))
    assert len(command_lines) >= 10
    for command_line in command_lines:
        name, *arguments = shlex.split(command_line, comments=True)
        command = command_group.get_command(click.Context(command_group), name)
        assert command, command_line
        command.make_context(name, arguments).close()


@parametrize_pages("python")
def test_python_blocks_use_existing_names(page):
    """The plugin tutorial's blocks are also installed and run, by test_example_plugin.py."""
    for block in read_blocks(page, "python"):
        for node in ast.walk(ast.parse(block)):
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "pw":
                assert node.attr in pw.__all__


def list_anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", read_prose(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_relative_links_and_anchors_exist(page):
    prose = re.sub(r"`[^`]*`", "", read_prose(page))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in list_anchors(target), f"{path}#{anchor}"
