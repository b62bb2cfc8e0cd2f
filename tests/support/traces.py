"""Recorded searches for the tests of the trace plugin."""

import placewise as pw
from placewise_trace.messages import TraceDescriber
from placewise_trace.recording import Recording

MARKUP_NAME = '</script><b id="x">&amp; "\\N\x1b[2J\x00'
"""A name with characters that are special in HTML, XML, Graphviz and terminals."""


def record_search(problem, backend, max_events=20_000):
    recording = Recording(problem, backend, max_events)
    recording.run_search(first_only=False, time_limit=None)
    return recording


def record_markup_problem():
    """Record a problem in which the name, a piece and a rule's label are all `MARKUP_NAME`."""
    pieces = [pw.Piece(MARKUP_NAME), pw.Piece("pawn")]
    rules = [pw.Among(1, cells="a1,b1", label=MARKUP_NAME), pw.Total(2)]
    return record_search(pw.Problem(pw.Board(2), pieces, rules, name=MARKUP_NAME), "backtrack")


def format_recording(write, recording):
    """Return the whole output of the trace writer `write` for `recording`."""
    return "".join(write([recording], TraceDescriber(recording.problem)))
