"""Formats reports for the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TextIO

from placewise.cli import print_info, print_result, print_table
from placewise.formats import MAX_DISPLAY_WIDTH
from placewise.util import format_count
from placewise_judge.verdicts import AMBIGUOUS, Finding, SubmissionReport, Verdict


def print_report(stream: TextIO, report: SubmissionReport) -> None:
    """Print a row for each exercise, and then the details of the smallest failure."""
    rows = [
        (verdict.exercise, verdict.kind, _get_table_message(verdict.finding))
        for verdict in report.verdicts
    ]
    print_table(stream, ("case", "verdict", "detail"), rows)
    print_result(stream, f"\ncompared: {report.compared}")
    print_result(stream, "\n".join(_format_details(report)))


def print_summary(stream: TextIO, reports: Sequence[SubmissionReport], show_details: bool) -> None:
    """Print a row for each submission. With `show_details`, each failure is printed first."""
    rows = []
    for report in reports:
        name, finding = escape_unprintable(report.submission), get_summary_finding(report)
        if show_details and not report.agreed:
            print_result(stream, "\n".join([name, *_format_details(report), ""]))
        score = f"{report.passed}/{len(report.verdicts)}"
        fails_at = report.failure.exercise if report.failure else ""
        detail = "" if report.agreed else finding.pattern or _get_table_message(finding)
        rows.append((name, finding.kind, score, fails_at, detail))
    print_table(stream, ("submission", "verdict", "passed", "fails at", "detail"), rows, ["passed"])
    counts = Counter(report.verdict for report in reports)
    summary = ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))
    print_result(stream, f"\ncompared: {reports[0].compared}")
    print_result(stream, f"{format_count(len(reports), 'submission')}: {summary}")


def print_line_roles(report: SubmissionReport) -> None:
    """Print each line of output with its number and its roles to stderr, if they were recorded."""
    for verdict in report.verdicts:
        if lines := verdict.finding.lines:
            labels = [", ".join(line.roles) for line in lines]
            width = max(map(len, labels))
            rows = [f"{report.submission}, {verdict.exercise}:"]
            for line, label in zip(lines, labels, strict=True):
                rows.append(f"{line.line:>5}  {label:<{width}}  {line.text}")
            print_info("\n".join(map(escape_unprintable, rows)))


def format_verdict(verdict: Verdict) -> Iterator[str]:
    """Yield the message of `verdict`, then any solution that fits the display, then any pattern."""
    finding = verdict.finding
    yield f"{finding.kind}: {finding.message}"
    if finding.board and 0 < max(finding.board.problem.board.shape) <= MAX_DISPLAY_WIDTH:
        yield finding.board.format(finding.cells)
    if finding.pattern:
        yield f"pattern: {finding.pattern}"


def get_summary_finding(report: SubmissionReport) -> Finding:
    """Return the finding for a table row. An ambiguous one names its exercise: no column does."""
    verdict = report.summary_verdict
    return verdict.finding.with_prefix(f"{verdict.exercise}: " if verdict.kind == AMBIGUOUS else "")


def escape_unprintable(text: str) -> str:
    """Escape newlines, control and bidirectional characters, and undecodable bytes in `text`."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _format_details(report: SubmissionReport) -> Iterator[str]:
    verdict = report.summary_verdict
    if verdict.finding.read_as:
        yield f"read as: {verdict.finding.read_as}"
    if report.agreed:
        yield f"agree: right in {format_count(report.passed, 'case')} of {len(report.verdicts)}"
    else:
        phrase = "the smallest failure is" if report.failure else "no verdict on"
        yield f"{report.verdict}: {phrase} {verdict.exercise}"
        yield from format_verdict(verdict)


def _get_table_message(finding: Finding) -> str:
    return escape_unprintable(finding.short_message or finding.message)
