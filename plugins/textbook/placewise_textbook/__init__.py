"""The textbook algorithms, in plain Python that is written to be read."""

import placewise as pw
from placewise_textbook.backtrack import Backtrack
from placewise_textbook.branch_and_bound import BranchAndBound
from placewise_textbook.permutation import PermutationSearch
from placewise_textbook.scan import Scan


@pw.hookimpl
def placewise_backends() -> list[type[pw.Backend]]:
    return [Scan, Backtrack, PermutationSearch, BranchAndBound]
