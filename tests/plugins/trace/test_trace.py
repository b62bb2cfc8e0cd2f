import shutil
import subprocess
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import placewise as pw
from placewise.events import EventKind
from placewise.testing.strategies import problems
from placewise_trace.explorer import write_html
from placewise_trace.text_formats import write_dot, write_jsonl, write_text
from placewise_trace.tree_renderer import write_svg
from support.traces import format_recording, record_markup_problem, record_search

GENERAL_BACKENDS = ["scan", "backtrack", "branch-and-bound", "branch-and-bound:order=least-cost"]


def assert_events_are_consistent(recording):
    """Check each event against the model, and the final counters against the backend's stats."""
    problem, stats, last_step = recording.problem, recording.result.stats, recording.steps[-1]
    for step in recording.steps:
        event, node = step.event, step.node
        if event.kind is EventKind.REJECT and event.literal is not None and event.reason is None:
            assert event.literal in event.limit.literals
            if event.limit.is_positive:
                assert len(step.find_conflicting_variables()) == event.limit.hi
        if event.kind is EventKind.SOLUTION:
            assert not pw.verify(problem, pw.Solution(problem, node.get_true_variables()))
    assert (last_step.node_count, last_step.event.test_count) == (stats["nodes"], stats["tests"])
    assert last_step.peak_live_count == stats.get("most_live", len(stats["nodes_by_depth"]))
    assert problem.goal or last_step.solution_count == recording.result.answer


@pytest.mark.parametrize("backend", [*GENERAL_BACKENDS, "permutation"])
@pytest.mark.parametrize("parameters", [{}, {"given": "b6"}, {"blocked": "c6"}])
def test_queens_events_match_the_untraced_search(backend, parameters):
    problem = pw.puzzle("queens", 6, **parameters)
    recording = record_search(problem, backend)
    assert_events_are_consistent(recording)
    assert recording.result.stats == pw.Solver(backend, jobs=1).count(problem).stats
    counts = Counter(step.event.kind for step in recording.steps)
    assert counts[EventKind.PLACE] == counts[EventKind.UNDO] == len(recording.nodes) - 1
    assert counts[EventKind.ENQUEUE] == counts[EventKind.DEQUEUE]


@settings(max_examples=80)
@given(problems(), st.sampled_from(GENERAL_BACKENDS))
def test_any_problem_has_consistent_events_and_every_format(problem, backend):
    recording = record_search(problem, backend, max_events=1500)
    assume(recording.result.complete)
    assert_events_are_consistent(recording)
    for write in (write_text, write_jsonl, write_dot, write_html):
        assert format_recording(write, recording)
    ElementTree.fromstring(format_recording(write_svg, recording))


@pytest.mark.parametrize("backend", GENERAL_BACKENDS)
def test_solution_has_the_pieces_that_a_negated_branch_implies(backend):
    recording = record_search(pw.puzzle("kings", (2, 3), attacks=1, pieces="any"), backend)
    assert any(node.implied_variables for node in recording.nodes)
    assert_events_are_consistent(recording)


def test_cost_estimation_emits_no_events():
    events = []
    search = pw.Search(pw.puzzle("queens", 5), listener=events.append)
    assert pw.Registry().backends["backtrack"]().assess(search, pw.Task.COUNT).seconds < 1
    assert events == []


def test_text_shows_rejection_reasons_and_undos(run_cli):
    status, stdout, _ = run_cli("trace queens 2")
    assert status == 0
    assert stdout.splitlines()[:8] == [
        "start",
        "try a2",
        "place a2",
        "  try a1",
        "  reject a1: column 1 already holds a2",
        "  try b1",
        "  reject b1: diagonal a2-b1 already holds a2",
        "undo a2",
    ]
    summary = "backtrack: 0 solutions; 3 nodes, 6 conflict tests, at most 2 live nodes\n"
    assert stdout.endswith(summary)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("queens 3 blocked=a3", "reject a3: blocked a3 allows no piece"),
        ("kings 2x3 pieces=2", "reject b2: it clashes with a2"),
        ("dominoes 2x3", "it overlaps a2+b2"),
        ("domination 3 -b branch-and-bound", "its bound of 2 does not beat 1"),
        ("queens 4 -b branch-and-bound", "dequeue node 2: b4"),
        ("queens 4 --first", "stopped at the first solution; 9 nodes"),
    ],
)
def test_event_descriptions(run_cli, arguments, expected):
    assert expected in run_cli(f"trace {arguments}").stdout


def test_jsonl_has_the_solutions_and_ends_with_the_stats(run_cli):
    *events, result = run_cli("trace queens 4 --json").json_lines
    solutions = [{"pieces": event["pieces"]} for event in events if event["event"] == "solution"]
    assert solutions == run_cli("solve queens 4 --all -f jsonl -b backtrack").json_lines
    assert (events[4]["limit"], events[4]["against"]) == ("column 1", [[0, 0]])
    assert result["complete"]
    assert result["stats"]["nodes"] == events[-1]["nodes"] == 17


@pytest.mark.parametrize("format_name", ["text", "dot", "svg", "html"])
def test_truncation_is_reported_in_every_format(run_cli, format_name):
    status, stdout, stderr = run_cli(f"trace queens 12 --events 50 --format {format_name}")
    assert status == 3
    assert "truncated at --events 50" in stdout
    assert "truncated at --events 50" in stderr


def test_truncated_search_is_incomplete_in_jsonl(run_cli):
    objects = run_cli("trace queens 12 --events 50 --json").json_lines
    assert (len(objects), objects[-1]["complete"]) == (51, False)


@pytest.mark.parametrize(("configured", "expected"), [("scan", "scan"), ("cp-sat", "backtrack")])
def test_configured_backend_is_used_only_if_traceable(run_cli, monkeypatch, configured, expected):
    monkeypatch.setenv("PLACEWISE_BACKEND", configured)
    assert run_cli("trace queens 1").stdout.splitlines()[-1].startswith(f"{expected}: ")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("queens 4 -b cp-sat", "'cp-sat' cannot be traced"),
        ("queens 4 -b backtrak", "did you mean 'backtrack'"),
        ("kings 4 -b permutation", "needs exactly one piece in each row and column"),
        ("queens 4..5", "one puzzle of one size"),
        ("queens 4 --format gif", "--format cannot be 'gif'"),
        ("queens 4 --json --format dot", "--json implies --format jsonl"),
        ("queens 4 --events 1000001", "exceeds the maximum"),
        ("queens 51 --events 9 --format html", "exceeds the maximum"),
        ("domination 3 --first", "--first cannot be used with a goal"),
    ],
)
def test_bad_input(run_cli, arguments, message):
    status, stdout, stderr = run_cli(f"trace {arguments}")
    assert (status, stdout) == (2, "")
    assert message in stderr


def test_small_tree_has_a_numbered_thumbnail_for_each_node(run_cli):
    assert run_cli("trace queens 4 --output tree.svg").status == 0
    texts = [element.text for element in ElementTree.parse("tree.svg").iterfind(".//{*}text")]
    assert [text for text in texts if text.isdigit()] == list(map(str, range(17)))
    assert texts.count("solution") == 2


def test_tree_as_png(run_cli):
    assert run_cli("trace queens 6 --output tree.png").status == 0
    assert Path("tree.png").read_bytes().startswith(b"\x89PNG")


def get_svg_text(svg):
    return "".join(ElementTree.fromstring(svg).itertext())


def test_names_are_escaped_in_text_and_svg():
    recording = record_markup_problem()
    assert "\x1b" not in format_recording(write_text, recording)
    assert '</script><b id="x">&amp;' in get_svg_text(format_recording(write_svg, recording))


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_reads_the_tree_and_its_escaped_names():
    recording = record_markup_problem()
    source = format_recording(write_dot, recording).encode()
    process = subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True)
    assert (process.returncode, process.stderr) == (0, b"")
    assert '</script><b id="x">&amp; "\\N' in get_svg_text(process.stdout)
    assert process.stdout.count(b'class="node"') == len(recording.nodes)
