/**
 * One recorded search, decoded from the JSON that explorer.py writes.
 * Each node stores the step indices of its events, so any step can be shown without a replay.
 */
class Recording {
  constructor(data) {
    Object.assign(this, data);
    this.nodes = data.nodes.map(([parentId, literal, label, queueRank, ...impliedVariables], id) => ({
      id, parentId, literal, label, queueRank, impliedVariables,
      createdAt: Infinity, enqueuedAt: Infinity, dequeuedAt: Infinity, closedAt: Infinity,
      outcome: null, rejectionIndices: [],
    }));
    for (const node of this.nodes) {
      node.parent = node.parentId === null ? null : this.nodes[node.parentId];
      node.depth = node.parent ? node.parent.depth + 1 : 0;
    }
    this.maxDepth = this.nodes.reduce((maximum, node) => Math.max(maximum, node.depth), 1);
    this.lastIndex = this.steps.length - 1;
    this.solutionIndices = [];
    this.steps.forEach((_, index) => this.#indexStep(this.getStep(index)));
    this.nodesInQueueOrder = [...this.nodes].sort((a, b) => a.queueRank - b.queueRank);
  }

  #indexStep({ kind, node, index, cells }) {
    node.createdAt = Math.min(node.createdAt, index);
    if (kind === "enqueue") node.enqueuedAt = index;
    if (kind === "dequeue") node.dequeuedAt = index;
    if (kind === "reject" && cells) node.rejectionIndices.push(index);
    if (kind === "solution" || kind === "prune") Object.assign(node, { outcome: kind, closedAt: index });
    if (kind === "solution") this.solutionIndices.push(index);
  }

  /** Returns the event at `requestedIndex`, or the last one, with the node and counters after it. */
  getStep(requestedIndex) {
    const index = Math.min(requestedIndex, this.lastIndex);
    const [eventIndex, nodeId, nodeCount, testCount, peakLiveCount, solutionCount] = this.steps[index];
    const node = this.nodes[nodeId];
    return { ...this.events[eventIndex], index, node, nodeCount, testCount, peakLiveCount, solutionCount };
  }

  /** Returns the nodes from the root down to `node`. */
  getPath(node) {
    const path = [];
    for (; node; node = node.parent) path.push(node);
    return path.reverse();
  }

  /** Returns whether `node` is in the queue after the step at `index`. */
  isQueued(node, index) {
    return node.enqueuedAt <= index && index < node.dequeuedAt;
  }

  /** Returns the queue from its front, or the stack from its top, after `step`. */
  getLiveNodes(step) {
    if (this.hasQueue) return this.nodesInQueueOrder.filter((node) => this.isQueued(node, step.index));
    return step.kind === "end" ? [] : this.getPath(step.node).reverse();
  }
}
