"""Contract tests for backends and puzzles, and the checks from which they are built.

    from placewise.testing import BackendContract

    class TestMyBackend(BackendContract):
        backend = "my-backend"

Importing this package imports neither pytest nor Hypothesis. `create_problem_strategy()` imports
Hypothesis and returns `placewise.testing.strategies.problems()`.
"""

from placewise.testing.backend_checker import check_backend
from placewise.testing.backend_contract import BackendContract
from placewise.testing.encoding_checker import check_encoding
from placewise.testing.features import list_features
from placewise.testing.puzzle_contract import PuzzleContract
from placewise.testing.reference_solver import enumerate_solutions
from placewise.testing.symmetry_checker import check_symmetries
from placewise.testing.violation import ContractViolation
from placewise.util.lazy import lazy_function
from placewise.util.process import WorkerProcess

create_problem_strategy = lazy_function("placewise.testing.strategies:problems")

__all__ = [
    "BackendContract",
    "ContractViolation",
    "PuzzleContract",
    "WorkerProcess",
    "check_backend",
    "check_encoding",
    "check_symmetries",
    "create_problem_strategy",
    "enumerate_solutions",
    "list_features",
]
