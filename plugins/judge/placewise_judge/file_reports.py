"""Writes JSON, CSV and JUnit reports. Submission names and output are untrusted, and escaped."""

import csv
from collections.abc import Iterable, Mapping
from typing import Any, TextIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from placewise.cli import print_json
from placewise_judge.text_report import escape_unprintable, format_verdict, get_summary_finding
from placewise_judge.verdicts import AMBIGUOUS, SubmissionReport, Verdict

_COLUMNS = "submission verdict kind passed cases fails_at message pattern compared read_as seconds"
_JUNIT_TAGS = {"disagree": "failure", "incomplete": "skipped"}
_FORMULA_PREFIXES = ("=", "+", "-", "@")


def write_json(
    stream: TextIO, report: SubmissionReport, fields_by_id: Mapping[int, dict[str, Any]]
) -> None:
    """Write an object for each verdict. It starts with `fields_by_id[id(verdict.exercise)]`."""
    report_fields = {"submission": report.submission, "compared": report.compared}
    for verdict in report.verdicts:
        print_json(stream, fields_by_id[id(verdict.exercise)] | report_fields | verdict.to_json())


def write_csv(stream: TextIO, reports: Iterable[SubmissionReport]) -> None:
    """Write a row for each submission."""
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(_COLUMNS.split())
    for report in reports:
        finding, failure = get_summary_finding(report), report.failure
        fails_at = (failure.exercise.file or failure.exercise.size) if failure else ""
        seconds = f"{sum(verdict.seconds for verdict in report.verdicts):.2f}"
        score = (report.verdict, finding.kind, report.passed, len(report.verdicts), fails_at)
        details = (finding.message, finding.pattern, report.compared, finding.read_as, seconds)
        writer.writerow(map(_escape_csv_field, (report.submission, *score, *details)))


def write_junit(stream: TextIO, reports: Iterable[SubmissionReport]) -> None:
    """Write a test suite for each submission, with a test case for each exercise."""
    root = Element("testsuites", name="placewise judge")
    for report in reports:
        name = escape_unprintable(report.submission)
        tags = list(map(_get_junit_tag, report.verdicts))
        suite = SubElement(root, "testsuite", name=name, tests=str(len(tags)))
        suite.set("errors", str(tags.count("error")))
        suite.set("failures", str(tags.count("failure")))
        suite.set("skipped", str(tags.count("skipped")))
        properties = SubElement(suite, "properties")
        SubElement(properties, "property", name="compared", value=report.compared)
        suite.extend(_make_test_case(name, verdict) for verdict in report.verdicts)
    ElementTree.indent(root)
    print('<?xml version="1.0" encoding="UTF-8"?>', file=stream)
    print(ElementTree.tostring(root, "us-ascii").decode(), file=stream)


def _escape_csv_field(value: object) -> str:
    """Prevent formula injection. Some spreadsheets also start a new cell at each `;`."""
    parts = escape_unprintable(str(value)).split(";")
    return ";".join("'" * part.lstrip(' "').startswith(_FORMULA_PREFIXES) + part for part in parts)


def _get_junit_tag(verdict: Verdict) -> str | None:
    """An ambiguous case is an error, because CI systems treat a skipped test as a success."""
    return "error" if verdict.kind == AMBIGUOUS else _JUNIT_TAGS.get(verdict.verdict)


def _make_test_case(suite_name: str, verdict: Verdict) -> Element:
    name, seconds = escape_unprintable(str(verdict.exercise)), f"{verdict.seconds:.3f}"
    test_case = Element("testcase", classname=suite_name, name=name, time=seconds)
    if tag := _get_junit_tag(verdict):
        message = escape_unprintable(verdict.finding.message)
        outcome = SubElement(test_case, tag, type=verdict.kind, message=message)
        lines = "\n".join(format_verdict(verdict)).split("\n")
        outcome.text = "\n".join(map(escape_unprintable, lines))
    return test_case
