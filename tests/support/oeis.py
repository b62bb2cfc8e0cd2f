"""Terms of sequences in the OEIS (https://oeis.org), from tests/data/oeis.json."""

import json

from support import paths

SEQUENCES = json.loads((paths.TEST_DATA / "oeis.json").read_text("utf-8"))["sequences"]


def get_terms(sequence_id, first_index, term_count):
    """Return `term_count` terms from `first_index` on. Raise IndexError if any is not quoted."""
    offset, terms = SEQUENCES[sequence_id]["offset"], SEQUENCES[sequence_id]["terms"]
    if not offset <= first_index <= offset + len(terms) - term_count:
        raise IndexError(f"oeis.json lacks {term_count} terms of {sequence_id} from {first_index}")
    return terms[first_index - offset :][:term_count]


A000170 = get_terms("A000170", 0, 17)
"""The number of solutions of n queens, indexed by n."""
A319284 = {n: get_terms("A319284", n * (n + 1) // 2, n + 1) for n in (4, 6, 8)}
"""For each n, the nodes at each depth of the row-by-row search tree of n queens."""
