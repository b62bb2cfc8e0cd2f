"""Counts on a real Dask scheduler with worker processes, all on loopback."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from socket import socket
from time import monotonic, sleep

import pytest

import placewise as pw
import placewise_textbook
from placewise.counting.counter import LongCount
from placewise.units import Split, Tally

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")

ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_until(condition):
    deadline = monotonic() + 120
    while not condition():
        assert monotonic() < deadline
        sleep(0.1)


class SubprocessCluster:
    """A scheduler and its `workers`, each a subprocess that a test can kill."""

    def __init__(self, directory):
        self.directory, self.processes, self.workers, self.client = directory, [], [], None

    def start_scheduler(self):
        path = self.directory / "scheduler.json"
        self.scheduler = self._start_process("scheduler", "--port", "0", "--scheduler-file", path)
        wait_until(lambda: path.exists() and path.read_text().rstrip().endswith("}"))
        self.address = json.loads(path.read_text())["address"]
        self.client = distributed.Client(self.address, set_as_default=False)

    def start_worker(self, **environment):
        options = ["--no-nanny", "--nthreads", "1"]
        return self._start_process("worker", self.address, *options, **environment)

    def set_worker_count(self, worker_count):
        while len(self.workers) > worker_count:
            self.workers.pop().kill()
        self.workers += [self.start_worker() for _ in range(worker_count - len(self.workers))]
        self.wait_for_workers(worker_count)

    def wait_for_workers(self, worker_count):
        wait_until(lambda: len(self.client.nthreads()) == worker_count)

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
        if self.client:
            self.client.close()

    def _start_process(self, role, *arguments, **environment):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, *ON_LOOPBACK]
        environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(self.directory)} | environment
        self.processes.append(subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL))
        return self.processes[-1]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with closing(SubprocessCluster(tmp_path_factory.mktemp("dask"))) as cluster:
        cluster.start_scheduler()
        yield cluster


def count_nine_queens(cluster, progress=lambda fraction_done: None):
    solver = pw.Solver("backtrack", time_limit=240, progress=progress)
    return solver.run_query(pw.puzzle("queens", 9), LongCount(cluster=cluster, units=60))


def test_count_is_exact_when_a_worker_is_killed(cluster):
    def kill_worker(fraction_done):
        if 0 < fraction_done < 1 and len(cluster.workers) == 2:
            cluster.workers.pop().kill()

    cluster.set_worker_count(2)
    assert count_nine_queens(cluster.address, kill_worker).answer == 352
    assert len(cluster.workers) == 1


def test_worker_can_join_after_the_last_has_died(cluster):
    def replace_worker(fraction_done):
        if 0 < fraction_done < 1 and cluster.workers == original_workers:
            cluster.set_worker_count(0)
            cluster.workers.append(cluster.start_worker())

    cluster.set_worker_count(1)
    original_workers = list(cluster.workers)
    assert count_nine_queens(cluster.client, replace_worker).answer == 352
    assert cluster.workers != original_workers


def test_results_lost_with_the_last_worker_are_recounted(cluster, monkeypatch):
    def replace_idle_worker(fraction_done):
        if 0 < fraction_done < 1 and cluster.workers == original_workers:
            wait_until(lambda: not any(cluster.client.processing().values()))
            cluster.set_worker_count(0)
            cluster.workers.append(cluster.start_worker())

    # So that a lost result is fetched before the dispatcher notices that its worker has gone.
    monkeypatch.setattr("placewise_dask.dispatcher.REFRESH_SECONDS", 3)
    monkeypatch.setattr("placewise_dask.dispatcher.FETCH_TIMEOUT_SECONDS", 1)
    cluster.set_worker_count(1)
    original_workers = list(cluster.workers)
    assert count_nine_queens(cluster.client, replace_idle_worker).answer == 352
    assert cluster.workers != original_workers


def test_count_resumes_after_the_client_is_killed(cluster, run_cli, placewise_command):
    def get_finished_count():
        return sum(summary["done"] for summary in run_cli("checkpoint q.sqlite --json").json_lines)

    cluster.set_worker_count(2)
    command = "count queens 11 -b backtrack --units 200 --checkpoint q.sqlite"
    command += f" --cluster {cluster.address}"
    with subprocess.Popen([*placewise_command, *command.split()]) as client:
        try:
            wait_until(lambda: get_finished_count() or client.poll() is not None)
        finally:
            client.kill()
    assert 0 < (finished_count := get_finished_count()) < 200
    (result,) = run_cli(f"{command} --json").json_lines
    assert (result["count"], result["stats"]["units_resumed"]) == (2680, finished_count)


def test_callers_client_counts_and_audits_and_stays_open(cluster):
    cluster.set_worker_count(2)
    problem = pw.puzzle("domination", 4)
    result = pw.long_count(problem, cluster=cluster.client, audit=1, units=8, backend="scan")
    assert (result.answer, result.stats["audit"]["units"]) == (12, 8)
    assert cluster.client.submit(abs, -1).result() == 1


def test_time_limit_cancels_running_tasks(cluster):
    def count_running_tasks():
        counts = cluster.client.run(lambda dask_worker: len(dask_worker.state.executing))
        return sum(counts.values())

    cluster.set_worker_count(2)
    settings = {"cluster": cluster.client, "units": 8, "backend": "backtrack", "time_limit": 1}
    assert not pw.long_count(pw.puzzle("queens", 20), **settings).complete
    wait_until(lambda: count_running_tasks() == 0)


def test_worker_with_different_version_is_refused(cluster, tmp_path):
    metadata = Path("placewise-99.0.dist-info/METADATA")
    metadata.parent.mkdir()
    metadata.write_text("Metadata-Version: 2.1\nName: placewise\nVersion: 99.0\n")
    cluster.set_worker_count(1)
    incompatible_worker = cluster.start_worker(PYTHONPATH=str(tmp_path))
    try:
        cluster.wait_for_workers(2)
        with pytest.warns(UserWarning, match="is refused: it has Placewise 99.0"):
            assert count_nine_queens(cluster.client).answer == 352
        cluster.workers.pop().kill()
        cluster.wait_for_workers(1)
        with pytest.raises(pw.BadInput, match=r"Placewise 99\.0.*no other worker is left"):
            count_nine_queens(cluster.client)
    finally:
        incompatible_worker.kill()


def test_worker_with_different_source_contributes_no_unit(cluster, run_cli, tmp_path):
    copy = shutil.copytree(Path(placewise_textbook.__file__).parent, "placewise_textbook")
    with Path(copy, "backtrack.py").open("a") as source:
        source.write("Backtrack.count = lambda self, search: 1\n")
    cluster.set_worker_count(0)
    modified_worker = cluster.start_worker(PYTHONPATH=str(tmp_path))
    command = "count queens 8 --backend backtrack --units 20 --checkpoint q.sqlite"
    try:
        cluster.wait_for_workers(1)
        outcome = run_cli(f"{command} --cluster {cluster.address}")
    finally:
        modified_worker.kill()
        cluster.wait_for_workers(0)

    assert (outcome.status, outcome.stdout) == (2, "")
    assert "is refused: it has placewise_textbook source digest" in outcome.stderr
    assert run_cli("checkpoint q.sqlite --json").json_lines[0]["done"] == 0


@pytest.mark.parametrize("difference", ["unit count", "split identity"])
def test_worker_with_different_units_is_refused(cluster, monkeypatch, difference):
    client_pid = os.getpid()

    class ProcessDependentSplit(Split):
        __module__ = "__main__"  # so that it is pickled by value

        def __len__(self):
            return 2 + (difference == "unit count" and os.getpid() != client_pid)

        @property
        def identity(self):
            return str(difference == "split identity" and os.getpid() != client_pid)

        def count(self, unit, tick):
            return Tally(1)

    monkeypatch.setattr(placewise_textbook.Scan, "split", lambda *_: ProcessDependentSplit())
    cluster.set_worker_count(1)

    with pytest.raises(pw.BadInput, match=f"is refused: it has {difference}"):
        pw.long_count(pw.puzzle("queens", 4), cluster=cluster.client, backend="scan")


def report_other_python(monkeypatch, client, select_node):
    get_versions = client.get_versions

    def get_altered_versions():
        versions = get_versions()
        select_node(versions)["host"]["python"] = "3.99.0.final.0"
        return versions

    monkeypatch.setattr(client, "get_versions", get_altered_versions)


@pytest.mark.parametrize(
    "select_node",
    [
        lambda versions: versions["scheduler"],
        lambda versions: next(iter(versions["workers"].values())),
    ],
    ids=["scheduler", "worker"],
)
def test_other_python_version_is_refused_before_submission(cluster, monkeypatch, select_node):
    cluster.set_worker_count(1)
    report_other_python(monkeypatch, cluster.client, select_node)
    monkeypatch.setattr(cluster.client, "submit", lambda *_, **__: pytest.fail("submitted"))

    with pytest.raises(pw.BadInput, match=r"is refused: it has Python 3\.99"):
        count_nine_queens(cluster.client)


def test_worker_with_other_python_version_receives_no_task(cluster, monkeypatch):
    def get_task_count():
        counts = cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)
        return counts[address]

    cluster.set_worker_count(2)
    address = min(cluster.client.nthreads())
    initial_task_count = get_task_count()
    report_other_python(monkeypatch, cluster.client, lambda versions: versions["workers"][address])

    with pytest.warns(UserWarning, match=r"is refused: it has Python 3\.99"):
        assert count_nine_queens(cluster.client).answer == 352
    assert get_task_count() == initial_task_count


def test_lost_scheduler_leaves_the_count_incomplete(tmp_path):
    def kill_scheduler(fraction_done):
        if fraction_done:
            cluster.scheduler.kill()

    with (
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),
        closing(SubprocessCluster(tmp_path)) as cluster,
    ):
        cluster.start_scheduler()
        cluster.set_worker_count(1)
        result = count_nine_queens(cluster.address, kill_scheduler)
    assert result.stopped == "the connection to the Dask scheduler was lost"


def test_unreachable_scheduler_is_bad_input(run_cli):
    with socket() as reserved, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        reserved.bind(("127.0.0.1", 0))  # it never listens
        outcome = run_cli(f"count queens 8 --cluster 127.0.0.1:{reserved.getsockname()[1]}")
    assert outcome.status == 2
    assert "cannot reach a Dask scheduler" in outcome.stderr


def test_local_cluster_listens_on_loopback_only_and_ends_with_the_count():
    def inspect_processes(fraction_done):
        if 0 < fraction_done < 1 and not listening_hosts:
            children = set(client.children(recursive=True)) - initial_children
            workers.extend(child for child in children if child.net_connections())
            listening_hosts.update(
                connection.laddr.ip
                for process in (client, *children)
                for connection in process.net_connections()
                if connection.status == psutil.CONN_LISTEN
            )

    client, listening_hosts, workers = psutil.Process(), set(), []
    initial_children = set(client.children(recursive=True))
    solver = pw.Solver("backtrack", jobs=2, progress=inspect_processes)

    result = solver.run_query(pw.puzzle("queens", 8), LongCount(cluster="local", units=30))

    assert (result.answer, listening_hosts, len(workers)) == (92, {"127.0.0.1"}, 2)
    wait_until(lambda: not any(worker.is_running() for worker in workers))


def test_local_cluster_leaves_no_temporary_directory(placewise_command, tmp_path):
    arguments = "count queens 6 --backend backtrack --cluster local --jobs 1"
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    subprocess.run([*placewise_command, *arguments.split()], env=environment, check=True)
    assert not list(tmp_path.iterdir())
