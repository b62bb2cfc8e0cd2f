"""The explorer: one HTML file with the sources in page/ and the recordings as embedded JSON."""

import json
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import drawsvg

import placewise as pw
from placewise.events import EventKind
from placewise.picture import BoardRenderer, Figure, document
from placewise.util import SizeLimit
from placewise_trace.messages import TraceDescriber
from placewise_trace.recording import Recording, TraceStep, TreeNode

MAX_CELLS = SizeLimit(2_500, "explorer cell count {}")
SCRIPT_FILES = ("recording.js", "board.js", "tree.js", "pane.js", "player.js")


def write_html(recordings: Sequence[Recording], describer: TraceDescriber) -> Iterator[str]:
    """Yield the page. Raise TooLarge if the board has more than `MAX_CELLS` cells."""
    board = describer.problem.board
    MAX_CELLS.check(board.area)
    renderer, page_directory = BoardRenderer(describer.problem), files(__package__) / "page"
    literals = {step.event.literal for recording in recordings for step in recording.steps}
    variables = sorted({pw.get_variable(literal) for literal in literals if literal is not None})
    piece_templates = [
        drawsvg.Group([renderer.draw_piece(describer.choices[variable])], id=f"variable-{variable}")
        for variable in variables
    ]
    data = {
        "cellSize": renderer.layout.cell_size,
        "polygon": renderer.layout.get_vertex_offsets(),
        "insetPolygon": renderer.layout.get_vertex_offsets(inset=2),
        "cells": [[*cell[-2:], *renderer.layout.get_centre(cell)] for cell in board.cells],
        "recordings": [_RecordingEncoder(describer).encode(recording) for recording in recordings],
    }
    yield Template((page_directory / "index.html").read_text("utf-8")).substitute(
        title=escape(describer.title),
        style=(page_directory / "style.css").read_text("utf-8"),
        board=document(renderer.draw_board()),
        pieces=document(Figure.from_elements(piece_templates, 0, 0)),
        # Without "<", no user-supplied label can close the script element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script="\n".join((page_directory / name).read_text("utf-8") for name in SCRIPT_FILES),
    )


class _RecordingEncoder:
    """Converts one recording to the JSON that page/recording.js reads.

    To keep the page small, steps refer by index to deduplicated tables of events and of
    constraint scopes, and a cell is its index in `board.cells`.
    """

    def __init__(self, describer: TraceDescriber) -> None:
        self.describer = describer
        self.cell_indices = {
            cell: index for index, cell in enumerate(describer.problem.board.cells)
        }
        self.events: list[dict[str, Any]] = []
        self.event_indices: dict[object, int] = {}
        self.scope_indices: dict[tuple[int, ...], int] = {}

    def encode(self, recording: Recording) -> dict[str, Any]:
        queue_order = sorted(recording.nodes, key=lambda node: (node.priority, node.id))
        queue_ranks = {node.id: rank for rank, node in enumerate(queue_order)}
        steps = [self._encode_step(step) for step in recording.steps]  # fills the two tables
        return {
            "backend": recording.backend_spec,
            "isComplete": recording.result.complete,
            "summary": self.describer.describe_result(recording),
            "hasQueue": recording.has_queue,
            "nodes": [self._encode_node(node, queue_ranks[node.id]) for node in recording.nodes],
            "steps": steps,
            "events": self.events,
            "scopes": [self._encode_cells(literals) for literals in self.scope_indices],
        }

    def _encode_node(self, node: TreeNode, queue_rank: int) -> list[object]:
        parent_id = node.parent.id if node.parent else None
        label = self.describer.describe_node(node)
        return [parent_id, node.literal, label, queue_rank, *node.implied_variables]

    def _encode_step(self, step: TraceStep) -> list[int]:
        event, text = step.event, self.describer.describe_step(step)
        if (key := (text, event.literal, id(event.limit))) not in self.event_indices:
            self.event_indices[key] = len(self.events)
            self.events.append(self._encode_event(step, text))
        counters = [step.node_count, event.test_count, step.peak_live_count, step.solution_count]
        return [self.event_indices[key], event.node_id, *counters]

    def _encode_event(self, step: TraceStep, text: str) -> dict[str, Any]:
        event = step.event
        fields: dict[str, Any] = {"kind": event.kind, "text": text}
        if event.literal is not None:
            fields |= {"literal": event.literal, "cells": self._encode_cells([event.literal])}
        if event.kind is EventKind.REJECT and event.limit:
            # A constraint on tiles covers too many cells for highlighting to be informative.
            scope = () if self.describer.problem.pieces[0].shapes else tuple(event.limit.literals)
            fields["scopeIndex"] = self.scope_indices.setdefault(scope, len(self.scope_indices))
            fields["conflictCells"] = self._encode_cells(step.find_conflicting_variables())
        return fields

    def _encode_cells(self, literals: Sequence[int]) -> list[int]:
        return [self.cell_indices[cell] for cell in self.describer.get_cells(literals)]
