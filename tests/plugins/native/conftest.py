import pytest

from placewise_native.bitset import dfs, engine


@pytest.fixture(params=["trial", "split"])
def search_phase(request, monkeypatch):
    """Run a test of `bitset` twice: its trial solves a small problem unless it is cut short."""
    if request.param == "split":
        monkeypatch.setattr(engine, "TRIAL_WORK_PER_LITERAL", 0)
        monkeypatch.setattr(engine, "RESTART_WORK", 0)
        monkeypatch.setattr(engine, "MIN_TRIAL_WORK", 1)
        monkeypatch.setattr(engine, "UNIT_COUNT", 12)
        monkeypatch.setattr(dfs, "WORK_PER_CALL", 20_000)
        monkeypatch.setattr(dfs, "INITIAL_STACK_FRAMES", 2)
