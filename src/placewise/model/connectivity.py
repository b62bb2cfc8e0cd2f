"""The global constraint that the selected vertices of a graph are connected."""

from collections import Counter
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence

from placewise.errors import BadInput
from placewise.model.constraint import get_variable
from placewise.model.global_constraint import GlobalConstraint, LiteralMap, is_true


class Connectivity(GlobalConstraint):
    """The vertices whose literals are true induce a connected subgraph, or there are none.

    Args:
        literals: The literal of each vertex, each of a different variable.
        edges: Pairs of vertices, as positions in `literals`. They are undirected.
        label: What messages call the constraint.

    Attributes:
        edges: The distinct edges, sorted, each with its lower vertex first.
        neighbours: The adjacent vertices of each vertex.

    Raises:
        BadInput: A variable occurs twice, or an edge has an end that is not a vertex.
    """

    def __init__(
        self, literals: Iterable[int], edges: Iterable[tuple[int, int]], label: str = ""
    ) -> None:
        super().__init__(literals, label)
        vertices = range(len(self.literals))
        if len(set(map(get_variable, self.literals))) < len(vertices):
            raise BadInput(f"the constraint {label!r} names a variable twice")
        self.edges = tuple(sorted({(min(edge), max(edge)) for edge in edges if edge[0] != edge[1]}))
        self.neighbours: list[list[int]] = [[] for _ in vertices]
        for first, second in self.edges:
            if first < 0 or second >= len(vertices):
                raise BadInput(f"the edge {first, second} of {label!r} is not within {vertices}")
            self.neighbours[first].append(second)
            self.neighbours[second].append(first)

    def is_satisfied(self, true_variables: Container[int]) -> bool:
        selected = self._select_vertices(true_variables)
        return not selected or self._find_component(min(selected), selected) == selected

    def explain(self, true_variables: Container[int]) -> Sequence[int]:
        """Return that a minimal vertex separator of two components needs a true literal."""
        selected = self._select_vertices(true_variables)
        source = min(selected)
        component = self._find_component(source, selected)
        target, boundary = min(selected - component), self._find_boundary(component)
        far_side = self._find_component(target, set(range(len(self.literals))) - boundary)
        return self._make_clause(source, target, self._find_boundary(far_side))

    def propagate(
        self, true_variables: Container[int], false_variables: Container[int]
    ) -> Iterator[Sequence[int]]:
        """Yield a clause against each vertex that the first true vertex can no longer reach."""
        selected, possible = [], set()
        for vertex, literal in enumerate(self.literals):
            if literal in true_variables if literal >= 0 else ~literal in false_variables:
                selected.append(vertex)
            if not (literal in false_variables if literal >= 0 else ~literal in true_variables):
                possible.add(vertex)
        if selected:
            reachable = self._find_component(selected[0], possible)
            if unreachable := possible - reachable:
                boundary = self._find_boundary(reachable)
                for vertex in sorted(unreachable):
                    yield self._make_clause(selected[0], vertex, boundary)

    def canonicalize(self, images: LiteralMap) -> Hashable:
        literals = [images[literal] for literal in self.literals]
        # Equivalent definitions have one image. Their neighbours must then identify the vertices.
        counts = Counter(literals)
        if any(counts[literals[a]] > 1 and counts[literals[b]] > 1 for a, b in self.edges):
            return Connectivity, tuple(literals), self.edges
        vertices = (
            (literal, tuple(sorted(map(literals.__getitem__, neighbours))))
            for literal, neighbours in zip(literals, self.neighbours, strict=True)
        )
        return Connectivity, tuple(sorted(vertices))

    def _select_vertices(self, true_variables: Container[int]) -> set[int]:
        vertices = enumerate(self.literals)
        return {vertex for vertex, literal in vertices if is_true(literal, true_variables)}

    def _find_component(self, start: int, vertices: set[int]) -> set[int]:
        component, pending = {start}, [start]
        while pending:
            for neighbour in self.neighbours[pending.pop()]:
                if neighbour in vertices and neighbour not in component:
                    component.add(neighbour)
                    pending.append(neighbour)
        return component

    def _find_boundary(self, vertices: set[int]) -> set[int]:
        return {other for vertex in vertices for other in self.neighbours[vertex]} - vertices

    def _make_clause(self, source: int, target: int, separator: set[int]) -> list[int]:
        literals = self.literals
        return [~literals[source], ~literals[target], *map(literals.__getitem__, sorted(separator))]
