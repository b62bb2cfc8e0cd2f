/** The search tree up to one step. It is laid out again at each step, to fill its canvas. */
class TreeView {
  /** The colour of an edge, and of a node in each state. */
  static COLOURS = {
    edge: "#b4bcca", visited: "#7b8598", path: "#1550b0", queued: "#1f2430",
    solution: "#00805e", prune: "#c77700",
  };
  static MARGIN = 20;
  static LEGEND_HEIGHT = 18;
  static MIN_LABELLED_RADIUS = 9;

  constructor(canvas, recording) {
    Object.assign(this, { canvas, recording, context: canvas.getContext("2d"), nodes: [] });
    this.hasPrunedNodes = recording.nodes.some((node) => node.outcome === "prune");
  }

  renderStep(step) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.nodes = this.recording.nodes.slice(0, step.nodeCount);
    this.#layOutNodes(width, height - TreeView.LEGEND_HEIGHT);

    const path = step.kind === "end" ? [] : this.recording.getPath(step.node), pathNodes = new Set(path);
    this.#drawEdges(this.nodes, TreeView.COLOURS.edge, Math.min(1.5, Math.max(0.5, this.radius / 3)));
    this.#drawEdges(path, TreeView.COLOURS.path, 2.5);
    const nodesByState = { visited: [], queued: [], prune: [], solution: [], path: [] };
    for (const node of this.nodes) nodesByState[this.#getState(node, step.index, pathNodes)].push(node);
    for (const [state, nodes] of Object.entries(nodesByState)) this.#drawMarkers(nodes, state, this.radius);
    if (this.radius >= TreeView.MIN_LABELLED_RADIUS) this.#drawLabels(nodesByState);
    this.#drawLegend(height - TreeView.LEGEND_HEIGHT / 2);
  }

  /** Returns the visible node that is nearest to the canvas position (x, y). */
  findNearestNode(x, y) {
    const getDistance = (node) => Math.hypot(node.x - x, node.y - y);
    return this.nodes.reduce((nearest, node) => (getDistance(node) < getDistance(nearest) ? node : nearest));
  }

  #getState(node, stepIndex, pathNodes) {
    if (node.closedAt <= stepIndex) return node.outcome;
    if (pathNodes.has(node)) return "path";
    return this.recording.isQueued(node, stepIndex) ? "queued" : "visited";
  }

  /** Centres each node over the leaves of its subtree. Children come after their parents. */
  #layOutNodes(width, height) {
    const { MARGIN } = TreeView, forest = { leafCount: 0, nextChildX: 0 }; // the parent of the roots
    for (const node of this.nodes) node.leafCount = 0;
    for (const node of [...this.nodes].reverse()) {
      node.leafCount ||= 1;
      (node.parent ?? forest).leafCount += node.leafCount;
    }
    const leafWidth = Math.min(110, (width - MARGIN) / forest.leafCount);
    const levelHeight = (height - 2 * MARGIN) / this.recording.maxDepth;
    forest.nextChildX = (width - leafWidth * forest.leafCount) / 2;
    for (const node of this.nodes) {
      const parent = node.parent ?? forest;
      node.nextChildX = parent.nextChildX;
      parent.nextChildX += leafWidth * node.leafCount;
      node.x = (node.nextChildX + parent.nextChildX) / 2;
      node.y = MARGIN + levelHeight * node.depth;
    }
    const maxRadius = Math.min(16, 0.45 * leafWidth, 0.44 * levelHeight);
    this.radius = maxRadius >= TreeView.MIN_LABELLED_RADIUS ? maxRadius : Math.max(1, 0.6 * maxRadius);
  }

  #drawEdges(nodes, strokeStyle, lineWidth) {
    const { context } = this;
    Object.assign(context, { strokeStyle, lineWidth });
    context.beginPath();
    for (const { parent, x, y } of nodes) {
      if (!parent) continue;
      context.moveTo(parent.x, parent.y);
      context.lineTo(x, y);
    }
    context.stroke();
  }

  /** States differ in shape as well as colour: diamond, square, ring or disc. */
  #drawMarkers(nodes, state, radius) {
    const { context } = this, colour = TreeView.COLOURS[state];
    const r = state === "solution" || state === "path" ? Math.max(radius, 3.5) : radius;
    Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth: 1.2 });
    if (r < 2) { // thousands of tiny markers are much faster as rectangles than as one path
      for (const { x, y } of nodes) context.fillRect(x - r, y - r, 2 * r, 2 * r);
      return;
    }
    context.beginPath();
    for (const { x, y } of nodes) {
      context.moveTo(x + (state === "solution" ? 1.3 * r : r), y);
      if (state === "solution") {
        for (const [dx, dy] of [[0, 1.3], [-1.3, 0], [0, -1.3]]) context.lineTo(x + dx * r, y + dy * r);
      } else if (state === "prune") context.rect(x - 0.9 * r, y - 0.9 * r, 1.8 * r, 1.8 * r);
      else context.arc(x, y, r, 0, 2 * Math.PI);
    }
    if (state === "queued") context.fillStyle = "white";
    context.fill();
    if (state === "queued") context.stroke();
  }

  /** Shows a node's label if it is short, such as "c5", and otherwise its id. */
  #drawLabels(nodesByState) {
    const { context, radius } = this;
    Object.assign(context, { textAlign: "center", textBaseline: "middle" });
    context.font = `600 ${Math.min(13, 1.1 * radius)}px system-ui, sans-serif`;
    for (const [state, nodes] of Object.entries(nodesByState)) {
      context.fillStyle = state === "queued" ? TreeView.COLOURS.queued : "white";
      for (const { label, id, x, y } of nodes) {
        context.fillText(label.length <= 3 ? label : id, x, y + 0.5, 1.8 * radius);
      }
    }
  }

  #drawLegend(y) {
    const { context } = this;
    const labels = { path: "current path", visited: "visited", solution: "solution" };
    if (this.recording.hasQueue) labels.queued = "queued";
    if (this.hasPrunedNodes) labels.prune = "pruned";
    Object.assign(context, { font: "11px system-ui, sans-serif", textAlign: "left", textBaseline: "middle" });
    let x = 7;
    for (const [state, label] of Object.entries(labels)) {
      this.#drawMarkers([{ x, y }], state, 4);
      context.fillStyle = "#5b6578";
      context.fillText(label, x + 8, y);
      x += context.measureText(label).width + 20;
    }
  }
}
