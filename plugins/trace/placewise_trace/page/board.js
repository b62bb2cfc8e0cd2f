/** The board at one step: its pieces, the candidate, and the constraint that rejects it. */
class BoardView {
  /** Each is constant along one family of diagonals, so it can index their counters. */
  static OVERLAYS = { difference: (row, column) => row - column, sum: (row, column) => row + column };

  /**
   * Each of `cells` is [row, column, x, y], with (x, y) its centre. Steps refer to a cell by its index there.
   * The two polygons are a cell's vertices relative to its centre.
   */
  constructor(svg, { cellSize, cells, polygon, insetPolygon }) {
    Object.assign(this, { svg, cellSize, cells, polygon, insetPolygon });
    this.markLayer = this.#appendElement(svg, "g");
    this.overlayLayer = this.#appendElement(svg, "g", { class: "overlay" });
  }

  renderStep(recording, step) {
    this.markLayer.replaceChildren();
    const { kind, literal, node, cells = [], scopeIndex, conflictCells = [] } = step;
    this.#drawCells(recording.scopes[scopeIndex] ?? [], "scope", this.polygon);
    for (const index of node.rejectionIndices.filter((index) => index < step.index)) {
      const rejection = recording.getStep(index);
      if (rejection.cells.length === 1 && rejection.literal >= 0) this.#drawCross(rejection.cells[0], "earlier");
    }
    for (const ancestor of recording.getPath(node)) {
      for (const placed of [...ancestor.impliedVariables, ancestor.literal]) this.#drawPiece(placed, "piece");
    }
    if (["try", "reject", "undo"].includes(kind)) this.#drawPiece(literal, "unplaced");
    if (kind === "try" || kind === "place") this.#drawCells(cells, "candidate");
    if (kind === "solution") this.#drawCells(this.#getSingleCellPieces(recording, node), "solved");
    this.#drawCells(conflictCells, "conflict");
    if (kind === "reject") cells.forEach((cellIndex) => this.#drawCross(cellIndex, ""));
  }

  /** Labels each cell with the function `name` of OVERLAYS. An empty `name` clears the labels. */
  renderOverlay(name) {
    this.overlayLayer.replaceChildren();
    for (const [row, column, x, y] of name ? this.cells : []) {
      const label = String(BoardView.OVERLAYS[name](row, column)).replace("-", "\u2212");
      this.#appendElement(this.overlayLayer, "text", { x: x - this.cellSize / 2 + 3, y: y - this.cellSize / 2 + 13 }).textContent = label;
    }
  }

  #getSingleCellPieces(recording, node) {
    return recording.getPath(node)
      .filter(({ parent, literal }) => parent && literal >= 0)
      .map(({ createdAt }) => recording.getStep(createdAt).cells)
      .filter((cells) => cells.length === 1)
      .flat();
  }

  #drawPiece(literal, className) {
    if (Number.isInteger(literal) && literal >= 0) {
      this.#appendElement(this.markLayer, "use", { href: `#variable-${literal}`, class: className });
    }
  }

  #drawCells(cellIndices, className, polygon = this.insetPolygon) {
    for (const [, , x, y] of cellIndices.map((index) => this.cells[index])) {
      const points = polygon.map(([dx, dy]) => `${x + dx},${y + dy}`).join(" ");
      this.#appendElement(this.markLayer, "polygon", { points, class: className });
    }
  }

  #drawCross(cellIndex, className) {
    const [, , x, y] = this.cells[cellIndex], size = 0.4 * this.cellSize;
    const d = `M${x - size / 2} ${y - size / 2}l${size} ${size}m0 ${-size}l${-size} ${size}`;
    this.#appendElement(this.markLayer, "path", { d, class: `cross ${className}` });
  }

  #appendElement(parent, tag, attributes = {}) {
    const element = document.createElementNS(this.svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return parent.appendChild(element);
  }
}
