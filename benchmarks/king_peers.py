"""The peers that count the placements of the maximum number of kings.

    python benchmarks/king_peers.py pyganak|graphillion SIZE

Each count has a process of its own: graphillion would answer a repeat from its cache, and
pyganak has no build for Python 3.14.
"""

import sys
from itertools import combinations, product


def iter_blocks(row_count, column_count):
    """Yield the cells of each 2x2 block, top left first."""
    for row, column in product(range(row_count - 1), range(column_count - 1)):
        yield [(row, column), (row, column + 1), (row + 1, column), (row + 1, column + 1)]


def count_with_pyganak(size):
    """The model includes the hint that each of the disjoint 2x2 blocks holds a king."""
    import pyganak

    counter = pyganak.Counter()
    for block in iter_blocks(size, size):
        variables = [row * size + column + 1 for row, column in block]
        counter.add_clauses([[-first, -second] for first, second in combinations(variables, 2)])
        if block[0][0] % 2 == block[0][1] % 2 == 0:
            counter.add_clause(variables)
    return counter.count()


def count_with_graphillion(size):
    from graphillion import Universe, VertexSetSet

    edges = sorted({pair for block in iter_blocks(size, size) for pair in combinations(block, 2)})
    Universe.set_universe(edges, traversal="as-is")
    return VertexSetSet.independent_sets(edges).graph_size(size * size // 4).len()


PEERS = {"pyganak": count_with_pyganak, "graphillion": count_with_graphillion}


if __name__ == "__main__":
    print(PEERS[sys.argv[1]](int(sys.argv[2])))
