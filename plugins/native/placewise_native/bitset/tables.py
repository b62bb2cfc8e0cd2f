"""A model as the arrays that the kernel reads, and the layout of a search node.

A node is a frame of 64-bit words, with four consecutive parts: the bitsets of the unassigned
variables, of the unsatisfied at-least constraints and of the true variables, and a block of
metadata. A pointer to a frame is therefore also its set of unassigned variables. The layout is part
of the checkpoint format.

In the kernel, `constraint` is always the index of an at-least constraint.
"""

from typing import Any, NamedTuple

from placewise_native.arrays import Int64Array
from placewise_native.bitset.bitset_ops import BLOCK_WORDS

NO_OBJECTIVE_BOUND = -(2**62)
NONE = -1
LOWER_BOUND, FIRST_WORD, WORD_COUNT, HAS_CONFLICTS, INFO_LENGTH = range(5)
"""The `info` of an at-least constraint: its bound, the range of words that holds its variables, and
whether any two of them conflict (computed only for a bound above 1).
"""
PENDING_VARIABLE, BRANCH_CONSTRAINT, METADATA_LENGTH = range(3)
"""A frame's metadata: a variable to set true before propagating, and the constraint whose variables
are being tried in turn. Either may be NONE. The rest of the block is uninitialised padding.
"""


class ModelTables(NamedTuple):
    """The kernel's read-only arrays. Each is flat, and becomes a pointer inside the kernel."""

    variable_count: int
    variable_words: int
    """The words in a bitset of variables."""
    constraint_words: int
    """The words in a bitset of at-least constraints."""
    root: Any
    """The frame of the root node."""
    clear_masks: Any
    """For each variable, the bits of a frame to clear when it becomes true: itself, the variables
    that it conflicts with, and the at-least-one constraints that it satisfies.
    """
    next_equivalent: Any
    """For each variable, the next in a circular list of the variables that must equal it."""
    at_least_count: int
    at_least_scopes: Any
    """For each at-least constraint, the bitset of its variables."""
    at_least_info: Any
    at_most_scopes: Any
    at_most_bounds: Any
    at_most_index: Any
    """The at-most constraints of each variable, in CSR form: the offsets, and then the indices."""
    difference_count: int
    difference_scopes: Any
    """For each difference constraint, the bitsets of its positive and of its negative variables."""
    difference_bounds: Any
    """For each difference constraint, its lower and its upper bound."""
    budget: int
    """An at-most constraint that bounds a set cover, like the pieces in domination, or NONE."""
    cover_constraints: Any
    """The bitset of the at-least-one constraints whose variables are all in the `budget`."""
    weights: Any
    """Each variable's coefficient in the objective."""
    positive_variables: Any
    """The bitset of the variables of positive weight."""

    @property
    def frame_words(self) -> int:
        return len(self.root)

    @property
    def at_least_bounds(self) -> Any:
        return self.at_least_info[LOWER_BOUND::INFO_LENGTH]

    def slice_unassigned(self, frames: Int64Array) -> Int64Array:
        """Return a view of the unassigned variables of one frame or an array of frames."""
        return frames[..., : self.variable_words]

    def slice_true(self, frames: Int64Array) -> Int64Array:
        """Return a view of the true variables of one frame or an array of frames."""
        return frames[..., self.variable_words + self.constraint_words : -BLOCK_WORDS]
