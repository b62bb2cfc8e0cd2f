from placewise.testing import BackendContract, PuzzleContract


class TestTakeOrLeave(BackendContract):
    backend = "take-or-leave"


class TestDerangements(PuzzleContract):
    puzzle = "derangements"
    counts = ((4, 9), (5, 44), (6, 265))
