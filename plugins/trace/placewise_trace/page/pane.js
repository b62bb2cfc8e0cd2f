const formatNumber = new Intl.NumberFormat("en").format;

/** The panel of one recording: its counters, event text, board, live nodes and tree. */
class Pane {
  static MAX_LISTED_NODES = 40;

  /** A click on a tree node calls `onSeek` with the index of the step that created it. */
  constructor(recording, boardLayout, onSeek) {
    this.recording = recording;
    this.element = document.querySelector("#pane").content.firstElementChild.cloneNode(true);
    this.boardView = new BoardView(this.#findElement(".board svg"), boardLayout);
    this.treeView = new TreeView(this.#findElement("canvas"), recording);
    this.#findElement("h2").textContent = recording.backend;
    this.#findElement(".truncated").hidden = recording.isComplete;
    this.#findElement(".truncated").textContent = `Not the whole search: ${recording.summary}.`;
    this.#findElement("canvas").onclick = ({ offsetX, offsetY }) =>
      onSeek(this.treeView.findNearestNode(offsetX, offsetY).createdAt);
  }

  renderStep(index) {
    const { recording } = this, step = recording.getStep(index);
    const isFinalStep = step.kind === "end" && step.index === recording.lastIndex;
    const message = this.#findElement(".message");
    message.dataset.kind = step.kind;
    message.textContent = isFinalStep ? `end: ${recording.summary}` : step.text;
    this.#findElement(".node-count").textContent = formatNumber(step.nodeCount);
    this.#findElement(".test-count").textContent = formatNumber(step.testCount);
    this.#findElement(".peak-live-count").textContent = formatNumber(step.peakLiveCount);
    this.#findElement(".solution-count").textContent = formatNumber(step.solutionCount);
    this.#renderLiveNodes(recording.getLiveNodes(step));
    this.boardView.renderStep(recording, step);
    this.treeView.renderStep(step);
  }

  #renderLiveNodes(liveNodes) {
    const { hasQueue } = this.recording, count = formatNumber(liveNodes.length);
    const heading = hasQueue ? `Queue of ${count}, front first` : `Stack of ${count}, top first`;
    this.#findElement(".live h3").textContent = heading;
    const items = liveNodes.slice(0, Pane.MAX_LISTED_NODES).map((node) => {
      // A stack entry extends the one below it, but a queue entry needs its whole path.
      const path = hasQueue && node.parent ? this.recording.getPath(node).slice(1) : [node];
      return this.#createListItem(node.id, path.map(({ label }) => label).join(" "));
    });
    const omittedCount = liveNodes.length - items.length;
    if (omittedCount) items.push(this.#createListItem("", `and ${formatNumber(omittedCount)} more`));
    this.#findElement(".live ol").replaceChildren(...items);
  }

  #createListItem(nodeId, text) {
    const item = document.createElement("li");
    item.append(Object.assign(document.createElement("b"), { textContent: nodeId }), text);
    return item;
  }

  #findElement(selector) {
    return this.element.querySelector(selector);
  }
}
