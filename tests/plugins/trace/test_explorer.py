"""The explorer, driven in a real browser."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import placewise as pw
from placewise_trace.explorer import write_html
from support.traces import MARKUP_NAME, format_recording, record_markup_problem

CHROMIUM_FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
CANVAS_DATA_SCRIPT = "document.querySelector('canvas').toDataURL()"


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (executable := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=CHROMIUM_FLAGS.split())


@pytest.fixture
def open_explorer(browser, run_cli):
    """Open search.html, first writing it if given arguments for `trace`.

    The page must log no error and request no other file.
    """
    page, path = browser.new_page(offline=True), Path("search.html").resolve()
    errors, requested_urls = [], set()
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: requested_urls.add(request.url))

    def open_page(arguments=None):
        if arguments:
            run_cli(f"trace {arguments} --output", path)
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert (errors, requested_urls) == ([], {path.as_uri()})


def get_cells(page, selector):
    """Return the [row, column] of each element: the board's margin is 30, and a cell is 48."""
    return page.eval_on_selector_all(
        selector,
        """elements => elements.map(element => element.getBBox()).map(box =>
            [box.y + box.height / 2, box.x + box.width / 2].map(
                centre => Math.floor((centre - 30) / 48)))""",
    )


def test_stepping_forward_and_back(open_explorer):
    page = open_explorer("queens 4")
    for _ in range(6):
        page.click("#step")
    assert page.inner_text(".message") == "reject b3: diagonal a4-d1 already holds a4"
    assert get_cells(page, ".scope") == [[0, 0], [1, 1], [2, 2], [3, 3]]
    assert get_cells(page, ".conflict") == get_cells(page, ".piece") == [[0, 0]]
    page.keyboard.press("ArrowLeft")
    page.click("#back")
    assert page.inner_text(".message") == "reject a3: column 1 already holds a4"
    assert get_cells(page, ".scope") == [[row, 0] for row in range(4)]
    assert page.locator(".live li").all_text_contents() == ["1a4", "0start"]
    page.keyboard.press("Home")
    assert (page.inner_text(".message"), get_cells(page, ".piece")) == ("start", [])


def test_next_solution_redraws_the_tree_and_a_click_seeks_to_a_node(open_explorer):
    page = open_explorer("queens 6")
    initial_canvas = page.evaluate(CANVAS_DATA_SCRIPT)
    page.keyboard.press("s")
    assert page.inner_text(".message") == "solution: b6 d5 f4 a3 c2 e1"
    assert get_cells(page, ".piece") == [[0, 1], [1, 3], [2, 5], [3, 0], [4, 2], [5, 4]]
    assert page.evaluate(CANVAS_DATA_SCRIPT) != initial_canvas
    box = page.locator("canvas").bounding_box()
    page.click("canvas", position={"x": box["width"] / 2, "y": 20})
    assert page.inner_text(".message") == "start"


def test_final_counters_equal_the_stats(open_explorer):
    backends = ["backtrack", "branch-and-bound"]
    page = open_explorer(f"queens 8 --backend {','.join(backends)}")
    page.keyboard.press("End")
    for backend, pane in zip(backends, page.locator(".pane").all(), strict=True):
        stats = pw.Solver(backend, jobs=1).count(pw.puzzle("queens", 8)).stats
        expected = [stats["nodes"], stats["tests"], stats.get("most_live", 9), 92]
        assert pane.locator("dd").all_inner_texts() == [f"{count:,}" for count in expected]
        assert not pane.locator(".truncated").is_visible()


@pytest.mark.parametrize("order", ["fifo", "least-cost"])
def test_front_of_the_queue_is_dequeued_next(open_explorer, run_cli, order):
    arguments = f"queens 5 --backend branch-and-bound:order={order}"
    page, events = open_explorer(arguments), run_cli(f"trace {arguments} --json").json_lines
    dequeue_indices = [index for index, event in enumerate(events) if event["event"] == "dequeue"]
    assert len(dequeue_indices) >= 8
    for index in dequeue_indices[:8]:
        page.fill("#slider", str(index - 1))
        assert page.inner_text(".live li b") == str(events[index]["node"])


def test_playback_stops_at_the_end(open_explorer):
    page = open_explorer("dominoes 2x3")
    page.select_option("#speed", "200")
    page.keyboard.press("Space")
    expect(page.locator(".message")).to_contain_text("end: 3 solutions", timeout=60_000)
    assert page.inner_text("#play") == "Play"


def test_overlay_numbers_the_diagonals(open_explorer):
    page = open_explorer("queens 2")
    for expected in (["0", "\N{MINUS SIGN}1", "1", "0"], ["0", "1", "1", "2"], []):
        page.keyboard.press("d")
        assert page.locator(".overlay text").all_text_contents() == expected


def test_truncation_is_shown_and_the_page_fits_a_phone(open_explorer):
    page = open_explorer("queens 12 --events 500 --backend scan,permutation")
    page.set_viewport_size({"width": 360, "height": 740})
    assert "truncated at --events 500" in page.inner_text(".truncated")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_highlights_cover_the_hexagonal_cells_of_a_constraint(open_explorer):
    page = open_explorer("rooks 3 shape=triangle pieces=2")
    while not page.inner_text(".message").startswith("reject"):
        page.click("#step")
    boxes = page.eval_on_selector_all(
        ".scope, .conflict",
        "elements => elements.map(e => e.getBBox()).map(b => [b.x, b.y, b.width, b.height])",
    )
    # Column a runs down and to the left from the apex, which holds the conflicting rook.
    assert boxes == [[86, 30, 56, 64], [58, 78, 56, 64], [30, 126, 56, 64], [88, 32, 52, 60]]


def test_names_are_escaped(open_explorer):
    Path("search.html").write_text(format_recording(write_html, record_markup_problem()), "utf-8")
    page = open_explorer()
    page.keyboard.press("s")
    assert MARKUP_NAME in page.text_content(".message")
    assert '</script><b id="x">' in page.inner_text("h1")
    assert page.locator("#x").count() == 0
