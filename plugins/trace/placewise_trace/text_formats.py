"""The line-based trace formats: indented text, JSON Lines and Graphviz DOT."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import placewise as pw
from placewise.cli import escape_controls
from placewise.events import EventKind
from placewise_trace.messages import TraceDescriber
from placewise_trace.recording import Recording, TraceStep

_DOT_OUTCOME_STYLES = {
    EventKind.SOLUTION: 'fillcolor="#bfe8d6", peripheries=2',
    EventKind.PRUNE: 'fillcolor="#fbe3b0", style="filled,rounded,dashed"',
}


def write_text(recordings: Sequence[Recording], describer: TraceDescriber) -> Iterator[str]:
    """Yield a line for each event, indented by depth, and a summary for each recording."""
    for recording in recordings:
        for step in recording.steps:
            # `place` is indented like the parent, so that it lines up with its `undo`.
            depth = step.node.depth - (step.event.kind is EventKind.PLACE)
            yield escape_controls(f"{'  ' * depth}{describer.describe_step(step)}\n")
        yield escape_controls(f"{recording.backend_spec}: {describer.describe_result(recording)}\n")


def write_jsonl(recordings: Sequence[Recording], describer: TraceDescriber) -> Iterator[str]:
    """Yield a JSON object for each event, and a `result` object for each recording."""
    for recording in recordings:
        header, result = {"backend": recording.backend_spec}, recording.result
        for step in recording.steps:
            yield json.dumps(header | _get_step_fields(step, describer)) + "\n"
        fields = {"event": "result", "complete": result.complete, "stats": result.stats}
        if describer.problem.goal:
            fields["optimum"] = result.optimum
        yield json.dumps(header | fields) + "\n"


def _get_step_fields(step: TraceStep, describer: TraceDescriber) -> dict[str, Any]:
    event, node, choices = step.event, step.node, describer.choices
    fields: dict[str, Any] = {"event": event.kind, "node": node.id, "depth": node.depth}
    if event.kind is EventKind.PLACE and node.parent:
        fields["parent"] = node.parent.id
    if event.literal is not None:
        fields |= choices[pw.get_variable(event.literal)].to_json()
        if event.literal < 0:
            fields["left_out"] = True
    if event.limit:
        fields["limit"] = event.limit.label
        fields["against"] = describer.get_cells(step.find_conflicting_variables())
    if (value := describer.to_goal_value(event.objective)) is not None:
        fields["value" if event.kind is EventKind.SOLUTION else "bound"] = value
    if event.kind is EventKind.SOLUTION:
        variables = sorted(node.get_true_variables())
        fields["pieces"] = [choices[variable].to_json() for variable in variables]
    return fields | {
        "nodes": step.node_count,
        "tests": event.test_count,
        "most_live": step.peak_live_count,
        "text": describer.describe_step(step),
    }


def write_dot(recordings: Sequence[Recording], describer: TraceDescriber) -> Iterator[str]:
    """Yield a Graphviz graph with a cluster for each recording's search tree."""
    yield "digraph search {\n  ordering=out; fontname=Helvetica; edge [arrowhead=none];\n"
    yield '  node [shape=box, style="filled,rounded", fillcolor=white, fontname=Helvetica];\n'
    for index, recording in enumerate(recordings):
        summary = describer.describe_result(recording)
        title = _quote_dot_label(f"{describer.title}, by {recording.backend_spec}: {summary}")
        yield f"  subgraph cluster_{index} {{\n    label={title};\n"
        for node in recording.nodes:
            label = _quote_dot_label(describer.describe_node(node))
            style = f", {_DOT_OUTCOME_STYLES[node.outcome.kind]}" if node.outcome else ""
            yield f"    t{index}n{node.id} [label={label}{style}];\n"
            if node.parent:
                yield f"    t{index}n{node.parent.id} -> t{index}n{node.id};\n"
        yield "  }\n"
    yield "}\n"


def _quote_dot_label(text: str) -> str:
    # Graphviz interprets both backslash escapes and HTML entities in a label.
    return json.dumps(escape_controls(text).replace("&", "&amp;"), ensure_ascii=False)
