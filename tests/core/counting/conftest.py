import pytest

from support.long_counts import RESUME_COMMAND, execute_sql


@pytest.fixture
def finished_checkpoint(run_cli):
    """CHECKPOINT holds the 20 units of 7 queens."""
    assert run_cli(f"{RESUME_COMMAND} --backend backtrack --units 20").stdout == "40\n"


@pytest.fixture
def partial_checkpoint(finished_checkpoint):
    """CHECKPOINT holds 10 of the 20 units of 7 queens, including unit 0."""
    execute_sql("DELETE FROM units WHERE turn % 2 OR turn > 18")
