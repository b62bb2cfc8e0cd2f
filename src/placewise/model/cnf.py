"""Encodes linear constraints as clauses, with the methods of Eén and Sörensson's MiniSat+."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import combinations, product

from placewise.util.bits import iter_set_bits
from placewise.util.cancellation import Tick, never_cancel
from placewise.util.size_limits import SizeLimit

MAX_NODES_PER_BIT = 32
"""The size up to which a decision diagram, which propagates better, is preferred to adders."""

type LiteralOrConstant = int | bool
type Terms = Sequence[tuple[int, int]]
"""The DIMACS literals of a sum, each with its weight."""
type Level = dict[int, bool | None]
"""The reachable sums of a prefix of the terms, each with its outcome, or None if that is open."""


class CnfFormula:
    """Clauses of DIMACS literals. Each auxiliary variable is a function of the earlier variables.

    Args:
        variable_count: The number of variables that the caller has numbered.
        size_limit: The maximum number of auxiliary variables.
        tick: Called during long encodings.

    Attributes:
        clauses: The clauses so far. The caller may add and remove some.
        variable_count: The number of variables, including the auxiliary ones.
    """

    def __init__(
        self, variable_count: int, size_limit: SizeLimit, tick: Tick = never_cancel
    ) -> None:
        self.variable_count = self._initial_count = variable_count
        self._size_limit, self._tick = size_limit, tick
        self.clauses: list[list[int]] = []
        self._bits_by_sum: dict[Terms, list[LiteralOrConstant]] = {}

    @staticmethod
    def convert_literals(literals: Iterable[int]) -> list[int]:
        """Return a model's `literals` in DIMACS form, where variable i is i + 1."""
        # A negation, ~i, already equals -(i + 1).
        return [literal + 1 if literal >= 0 else literal for literal in literals]

    def create_variable(self) -> int:
        """Return a new variable. Raise TooLarge past the maximum."""
        self.variable_count += 1
        self._size_limit.check(self.variable_count - self._initial_count)
        return self.variable_count

    def add_clause(self, *literals: LiteralOrConstant) -> None:
        """Add the clause of `literals`, of which some may be True or False."""
        if not any(literal is True for literal in literals):
            self.clauses.append([literal for literal in literals if literal is not False])

    def add_equivalence(self, first: LiteralOrConstant, second: LiteralOrConstant) -> None:
        """Add clauses that give `first` and `second` the same value."""
        self.add_clause(_negate(first), second)
        self.add_clause(first, _negate(second))

    def encode_linear(
        self, terms: Terms, lo: int, hi: int, max_nodes: int | None = None
    ) -> LiteralOrConstant:
        """Return a literal, or True or False, that equals `lo <= sum(terms) <= hi`.

        It is a binary decision diagram if that has at most `max_nodes` nodes, and otherwise an
        adder network. By default, the size of either is linear in the bits of the weights.
        """
        if max_nodes is None:
            max_nodes = MAX_NODES_PER_BIT * sum(weight.bit_count() for _, weight in terms)
        max_nodes = min(max_nodes, self._size_limit.maximum)
        levels = self._build_levels(terms, lo, hi, max_nodes)
        if levels is None:
            return self._encode_adders(terms, lo, hi)
        # The node of a partial sum is true when the remaining terms bring that sum into range.
        nodes: dict[int, LiteralOrConstant] = {}
        for level, (literal, weight) in zip(levels[::-1], [(0, 0), *terms[::-1]], strict=True):
            self._tick()
            nodes = {
                total: self._add_if_then_else(literal, nodes[total + weight], nodes[total])
                if outcome is None
                else outcome
                for total, outcome in level.items()
            }
        return nodes[0]

    def _build_levels(self, terms: Terms, lo: int, hi: int, max_nodes: int) -> list[Level] | None:
        min_remaining = sum(weight for _, weight in terms if weight < 0)
        max_remaining = sum(weight for _, weight in terms if weight > 0)
        levels, totals, node_count = [], {0}, 0
        for _, weight in (*terms, (0, 0)):
            self._tick()
            level: Level = dict.fromkeys(sorted(totals))
            for total in totals:
                if total + max_remaining < lo or total + min_remaining > hi:
                    level[total] = False
                elif total + min_remaining >= lo and total + max_remaining <= hi:
                    level[total] = True
            undecided = [total for total, outcome in level.items() if outcome is None]
            node_count += len(undecided)
            if node_count > max_nodes:
                return None
            levels.append(level)
            totals = {total + increment for total in undecided for increment in (0, weight)}
            min_remaining -= min(weight, 0)
            max_remaining -= max(weight, 0)
        return levels

    def _add_if_then_else(
        self, literal: LiteralOrConstant, if_true: LiteralOrConstant, if_false: LiteralOrConstant
    ) -> int:
        """Return a new variable that equals `if_true if literal else if_false`."""
        node = self.create_variable()
        for unless, value in ((_negate(literal), if_true), (literal, if_false)):
            self.add_clause(unless, -node, value)
            self.add_clause(unless, node, _negate(value))
        self.add_clause(-node, if_true, if_false)  # redundant, but it strengthens propagation
        return node

    def _encode_adders(self, terms: Terms, lo: int, hi: int) -> LiteralOrConstant:
        offset = sum(weight for _, weight in terms if weight < 0)  # w * x = w - w * ~x
        terms = tuple((-item if weight < 0 else item, abs(weight)) for item, weight in terms)
        if terms not in self._bits_by_sum:  # each tighter objective bound reuses the adders
            self._bits_by_sum[terms] = self._add_binary_sum(terms)
        bits = self._bits_by_sum[terms]
        exceeds_hi = self._add_comparator(bits, hi - offset + 1)
        return self._add_if_then_else(exceeds_hi, False, self._add_comparator(bits, lo - offset))

    def _add_binary_sum(self, terms: Terms) -> list[LiteralOrConstant]:
        """Return the bits of the sum of `terms`, lowest first. The weights are not negative."""
        columns = [deque[int]() for _ in range(sum(weight for _, weight in terms).bit_length())]
        for literal, weight in terms:
            for position in iter_set_bits(weight):
                columns[position].append(literal)
        # Each adder has two new variables, and removes at most one bit.
        min_new_count = 2 * (sum(map(len, columns)) - len(columns))
        self._size_limit.check(self.variable_count - self._initial_count + min_new_count)
        for position, column in enumerate(columns):
            while len(column) > 1:
                self._tick()
                inputs = [column.popleft() for _ in range(min(len(column), 3))]
                low_bit, carry = self._add_adder(inputs)
                column.append(low_bit)
                if position + 1 < len(columns):  # the last column never carries
                    columns[position + 1].append(carry)
        return [column[0] if column else False for column in columns]

    def _add_adder(self, inputs: list[int]) -> tuple[int, int]:
        """Return new variables for the low bit and the carry of the sum of two or three inputs."""
        low_bit, carry = self.create_variable(), self.create_variable()
        for values in product((False, True), repeat=len(inputs)):
            unless = [-item if value else item for item, value in zip(inputs, values, strict=True)]
            self.clauses.append([*unless, low_bit if sum(values) % 2 else -low_bit])
        for first, second in combinations(inputs, 2):
            self.clauses.append([-first, -second, carry])
        for others in combinations(inputs, len(inputs) - 1):
            self.clauses.append([*others, -carry])
        return low_bit, carry

    def _add_comparator(self, bits: list[LiteralOrConstant], minimum: int) -> LiteralOrConstant:
        """Return a literal or a constant that says whether the number `bits` reaches `minimum`."""
        if not 0 < minimum < 1 << len(bits):
            return minimum <= 0
        is_reached: LiteralOrConstant = True
        for position, bit in enumerate(bits):
            branches = (is_reached, False) if minimum >> position & 1 else (True, is_reached)
            is_reached = self._add_if_then_else(bit, *branches)
        return is_reached


def _negate(literal: LiteralOrConstant) -> LiteralOrConstant:
    return not literal if isinstance(literal, bool) else -literal
