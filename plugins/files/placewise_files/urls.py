"""Finds a puzzle's URL in text, in each form that puzz.link and Kanpen write."""

import re
from contextlib import suppress
from urllib.parse import unquote

import placewise as pw
from placewise.formats import strip_invisible
from placewise_files.regions import find_grid

URL_PREFIX = "https://puzz.link/p?"

_URL = re.compile(
    r"""(?x)
    # Kanpen's own encoding of an Akari
    bijutsukan\.html\?problem=(?P<kanpen>\d++/\d++/[\w./]*+)
    | \? (?:\w++=\w++&)*+ (?:
        # Saved text, with a slash for each line end
        (?P<saved>(?:v:[^/\s]*+/++)?pzprv3.*+)
        | (?P<leading_variant>v:[^/\s]*+/++)?
          (?:(?P<type>[a-z]++)(?:_edit|_play)?/ | (?<=bijutsukan\.html\?)pzpr=/?)
          (?P<variant>v:[^/\s]*+/)? (?:[a-z]++/)?
          (?P<width>\d++)/(?P<height>\d++)/?(?P<body>[^\s"'<>)&\#,;]*+)
    )"""
)
_MAX_LINE_COUNT = 4
"""A longer file that mentions a URL is a grid that names its source."""


def find_puzzle_url(source: pw.Source) -> re.Match[str] | None:
    """Return the parts of the URL that is the puzzle in `source`; None if there is no such URL.

    Raises BadInput if there are several puzzle URLs, or if the text is only an unsupported URL.
    """
    if "?" not in source.text and "://" not in source.text:
        return None
    text = unquote(strip_invisible(source.text).strip())
    urls = {url.groups(): url for url in _URL.finditer(text)}
    if len(urls) > 1:
        raise source.make_error(f"expected one puzzle URL, got {len(urls)}")
    is_short = len([line for line in text.splitlines() if line.strip()]) <= _MAX_LINE_COUNT
    if urls and is_short and not _has_region_grid(source):
        return next(iter(urls.values()))
    if len(text.split()) == 1 and not urls and re.search(r"://|\bp(\.html)?\?", text):
        example = f"{URL_PREFIX}lightup/6/6/..."
        raise source.make_error(f"nothing is fetched, so a URL must encode the puzzle: {example}")
    return None


def _has_region_grid(source: pw.Source) -> bool:
    """Whether the text around the URL is a grid, such as JSON on one line."""
    text = re.sub(r"(?<![^\s\"'])[^\s\"'?]*+\?[^\s\"']*+", "", source.text)
    with suppress(pw.BadInput):
        return find_grid(pw.Source(source.name, text)).grid.side > 3
    return False
