"""Region grids as dicts from cell to label, with checks that share no code with the generator."""

import placewise as pw


def get_labels(problem):
    (rule,) = (rule for rule in problem.rules if isinstance(rule, pw.PerRegion))
    return {cell: label for label, cells in rule.cells_by_region.items() for cell in cells}


def format_labels(labels):
    indices = range(max(labels)[0] + 1)
    return "\n".join("".join(labels[row, column] for column in indices) for row in indices)


def has_connected_regions(labels):
    component_count, unvisited = 0, set(labels)
    while unvisited:
        component_count, queue = component_count + 1, [unvisited.pop()]
        for row, column in queue:
            adjacent = {(row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)}
            queue += [cell for cell in unvisited & adjacent if labels[cell] == labels[row, column]]
            unvisited.difference_update(queue)
    return component_count == len(set(labels.values()))
