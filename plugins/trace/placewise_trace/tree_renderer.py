"""Draws the search tree. A node is a thumbnail of its board in a small tree, else a marker."""

from collections.abc import Iterator, Sequence

from placewise.events import EventKind
from placewise.picture import (
    BoardRenderer,
    Colour,
    Figure,
    document,
    draw_caption,
    draw_glyphs,
    draw_text,
    fill_path,
    png,
    stack_figures,
    stroke_path,
)
from placewise_trace.messages import TraceDescriber
from placewise_trace.recording import Recording, TreeNode

MAX_THUMBNAIL_LEAVES = 24
MAX_THUMBNAIL_CELLS = 64

# Lengths in pixels.
MARGIN = 24
THUMBNAIL_HEIGHT = 92
THUMBNAIL_LEVEL_HEIGHT = THUMBNAIL_HEIGHT + 46
MARKER_TREE_WIDTH = 1200
MARKER_LEVEL_HEIGHT = 60
LABELLED_MARKER_RADIUS = 10.5

EDGE_COLOUR = "#98a2b3"
OUTCOME_COLOURS = {None: "#475063", EventKind.SOLUTION: "#00805e", EventKind.PRUNE: "#c77700"}
_OUTCOME_LABELS = {EventKind.SOLUTION: ("solution", "value"), EventKind.PRUNE: ("pruned", "bound")}

Point = tuple[float, float]


def write_svg(recordings: Sequence[Recording], describer: TraceDescriber) -> list[str]:
    """Return an SVG document with the tree of each recording."""
    return [document(_draw_trees(recordings, describer))]


def write_png(recordings: Sequence[Recording], describer: TraceDescriber) -> list[bytes]:
    """Return a PNG image with the tree of each recording."""
    return [png(_draw_trees(recordings, describer))]


def _draw_trees(recordings: Sequence[Recording], describer: TraceDescriber) -> Figure:
    figures = [draw_caption(describer.title, 22)]
    is_small_board = describer.problem.board.area <= MAX_THUMBNAIL_CELLS
    for recording in recordings:
        summary = describer.describe_result(recording)
        figures.append(draw_caption(f"{recording.backend_spec}: {summary}", 15))
        if recording.nodes:
            offsets, leaf_count = _lay_out_tree(recording.nodes)
            use_thumbnails = is_small_board and leaf_count <= MAX_THUMBNAIL_LEAVES
            draw_tree = _draw_thumbnail_tree if use_thumbnails else _draw_marker_tree
            figures.append(draw_tree(recording.nodes, offsets, leaf_count, describer))
    return stack_figures(*figures)


def _lay_out_tree(nodes: list[TreeNode]) -> tuple[list[float], int]:
    """Return each node's horizontal offset, in leaf widths, and the number of leaves.

    A node is centred over the leaves of its subtree.
    """
    leaf_counts = [0] * len(nodes)
    for node in reversed(nodes):  # children come after their parents
        leaf_counts[node.id] = leaf_counts[node.id] or 1
        if node.parent:
            leaf_counts[node.parent.id] += leaf_counts[node.id]
    next_child_offset: dict[int | None, int] = {None: 0}  # None is the parent of the roots
    offsets = []
    for node, leaf_count in zip(nodes, leaf_counts, strict=True):
        parent_id = node.parent.id if node.parent else None
        left = next_child_offset[node.id] = next_child_offset[parent_id]
        offsets.append(left + leaf_count / 2)
        next_child_offset[parent_id] += leaf_count
    return offsets, next_child_offset[None]


def _draw_thumbnail_tree(
    nodes: list[TreeNode], offsets: list[float], leaf_count: int, describer: TraceDescriber
) -> Figure:
    renderer = BoardRenderer(describer.problem, thumbnail=True)
    scale = THUMBNAIL_HEIGHT / renderer.layout.height
    thumbnail_width = renderer.layout.width * scale
    leaf_width = thumbnail_width + 14
    top_centres = [
        (MARGIN + offsets[node.id] * leaf_width, 20 + node.depth * THUMBNAIL_LEVEL_HEIGHT)
        for node in nodes
    ]
    elements = [stroke_path(_iter_elbow_edges(nodes, top_centres), EDGE_COLOUR, 1.5)]
    for node, (x, y) in zip(nodes, top_centres, strict=True):
        left = x - thumbnail_width / 2
        elements.append(_draw_thumbnail(node, renderer, describer).draw_at(left, y, scale))
        elements.append(draw_text(str(node.id), 12, left + 4, y - 2, text_anchor="start"))
        if node.outcome:
            label, value_name = _OUTCOME_LABELS[node.outcome.kind]
            if (value := describer.to_goal_value(node.outcome.objective)) is not None:
                label += f", {value_name} {value}"
            style = {"fill": OUTCOME_COLOURS[node.outcome.kind], "font_weight": "bold"}
            elements.append(draw_text(label, 12, x, y + THUMBNAIL_HEIGHT + 14, **style))
    height = max(y for _, y in top_centres) + THUMBNAIL_HEIGHT + MARGIN
    tree = Figure.from_elements(elements, 2 * MARGIN + leaf_count * leaf_width, height)
    legend = draw_caption("Nodes are numbered as they are made; a cross is a rejection.", 13)
    return stack_figures(tree, legend)


def _draw_thumbnail(node: TreeNode, renderer: BoardRenderer, describer: TraceDescriber) -> Figure:
    layout, marks = renderer.layout, []
    if not renderer.annotations.has_tiles:
        cells = describer.get_cells(literal for literal in node.rejected_literals if literal >= 0)
        marks.append(stroke_path(layout.iter_crosses(cells, size=22), Colour.ERROR, 5))
    if node.outcome:
        frame = f"M5 5H{layout.width - 5}V{layout.height - 5}H5z"
        marks.append(stroke_path([frame], OUTCOME_COLOURS[node.outcome.kind], layout.height / 28))
    placements = [describer.choices[variable] for variable in reversed(node.get_true_variables())]
    return renderer.draw_board(*marks, *renderer.draw_pieces(placements))


def _iter_elbow_edges(nodes: list[TreeNode], top_centres: Sequence[Point]) -> Iterator[str]:
    """Yield right-angled edges, which avoid the labels above and below the thumbnails."""
    for node in nodes:
        if parent := node.parent:
            (parent_x, parent_y), (x, y) = top_centres[parent.id], top_centres[node.id]
            start_y = parent_y + THUMBNAIL_HEIGHT + (18 if parent.outcome else -3)
            yield f"M{parent_x:.1f} {start_y}V{y - 20}H{x:.1f}v23"


def _draw_marker_tree(
    nodes: list[TreeNode], offsets: list[float], leaf_count: int, describer: TraceDescriber
) -> Figure:
    leaf_width = MARKER_TREE_WIDTH / leaf_count
    centres = [
        (MARGIN + offsets[node.id] * leaf_width, 16.0 + node.depth * MARKER_LEVEL_HEIGHT)
        for node in nodes
    ]
    has_labels = leaf_width >= 2 * LABELLED_MARKER_RADIUS + 2
    radius = LABELLED_MARKER_RADIUS if has_labels else min(max(leaf_width / 4, 1.2), 5)
    edge_width = min(max(leaf_width / 8, 0.4), 1.5)
    elements = [stroke_path(_iter_straight_edges(nodes, centres), EDGE_COLOUR, edge_width)]
    markers: dict[EventKind | None, list[str]] = {outcome: [] for outcome in OUTCOME_COLOURS}
    for node in nodes:
        outcome = node.outcome.kind if node.outcome else None
        markers[outcome].append(_make_marker(centres[node.id], radius, outcome))
    elements += [fill_path(paths, OUTCOME_COLOURS[outcome]) for outcome, paths in markers.items()]
    for node in nodes if has_labels else ():
        name = describer.describe_node(node)
        label = name if len(name) == 2 else node.id  # only a name such as "c5" fits
        elements.append(draw_glyphs(label, *centres[node.id], 8, Colour.BACKGROUND))
    height = max(y for _, y in centres) + MARGIN
    tree = Figure.from_elements(elements, MARKER_TREE_WIDTH + 2 * MARGIN, height)
    prune_legend = ", and an amber square was pruned" if describer.problem.goal else ""
    return stack_figures(tree, draw_caption(f"A green diamond is a solution{prune_legend}.", 13))


def _iter_straight_edges(nodes: list[TreeNode], centres: list[Point]) -> Iterator[str]:
    for node in nodes:
        if node.parent:
            (parent_x, parent_y), (x, y) = centres[node.parent.id], centres[node.id]
            yield f"M{parent_x:.1f} {parent_y}L{x:.1f} {y}"


def _make_marker(centre: Point, radius: float, outcome: EventKind | None) -> str:
    """Return a diamond, square or disc, so that outcomes differ in shape as well as colour."""
    (x, y), r = centre, round(radius + 3 if outcome is EventKind.SOLUTION else radius, 1)
    if outcome is EventKind.SOLUTION:
        return f"M{x - r:.1f} {y}l{r} {-r}l{r} {r}l{-r} {r}z"
    if outcome is EventKind.PRUNE:
        return f"M{x - r:.1f} {y - r:.1f}h{2 * r}v{2 * r}h{-2 * r}z"
    return f"M{x - r:.1f} {y}a{r} {r} 0 1 1 0 .01z"
