"""An exact encoding of `Connectivity`. It has free variables, so it cannot serve to enumerate."""

from ortools.sat.python.cp_model import CpModel, IntVar, LiteralT

import placewise as pw


def add_connectivity(encoded: CpModel, constraint: pw.Connectivity, tick: pw.Tick) -> None:
    """Require a spanning tree of the true vertices, with the depths of Miller, Tucker and Zemlin.

    Each true vertex but the first has a parent, which is a true neighbour of lower depth.
    """
    vertices = [_get_literal(encoded, literal) for literal in constraint.literals]
    depths = [encoded.new_int_var(0, len(vertices) - 1, "") for _ in vertices]
    arcs: dict[tuple[int, int], IntVar] = {}
    has_root = encoded.new_constant(0)  # among the vertices so far
    for child, (vertex, neighbours) in enumerate(zip(vertices, constraint.neighbours, strict=True)):
        tick()
        is_root, had_root, has_root = encoded.new_bool_var(""), has_root, encoded.new_bool_var("")
        encoded.add(has_root == had_root + is_root)
        encoded.add_implication(vertex, has_root)
        for parent in neighbours:
            arcs[child, parent] = arc = encoded.new_bool_var("")
            encoded.add(depths[child] > depths[parent]).only_enforce_if(arc)
        encoded.add_exactly_one([~vertex, is_root, *(arcs[child, other] for other in neighbours)])
    for (child, parent), arc in arcs.items():
        tick()
        # An arc needs a true parent. Excluding the reverse arc too tightens the LP.
        encoded.add_at_most_one([arc, arcs[parent, child], ~vertices[parent]])


def _get_literal(encoded: CpModel, literal: int) -> LiteralT:
    variable = encoded.get_bool_var_from_proto_index(pw.get_variable(literal))
    return variable if literal >= 0 else ~variable
