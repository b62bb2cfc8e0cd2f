"""Creates a Dask client from the `cluster` argument of a long count."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import placewise as pw
from placewise.units import Workers

if TYPE_CHECKING:
    from distributed import Client, LocalCluster

LOOPBACK = "127.0.0.1"
MINIMAL_MONITORING = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "500ms",
    "distributed.admin.system-monitor.interval": "5s",
    "distributed.admin.system-monitor.gil.enabled": False,
}
"""Dask's self-monitoring only feeds its dashboard, and takes CPU time from the count."""


def connect_cluster(cluster: object, jobs: int) -> AbstractContextManager[Workers]:
    """Return the workers of `cluster`: a Dask client, a scheduler address, or "local".

    "local" starts `jobs` worker processes. Raise Declined for any other value, or without Dask.
    """
    if not find_spec("distributed"):
        raise pw.Declined("it is not installed: in a clone of Placewise, pip install '.[dask]'")
    from distributed import Client

    from placewise_dask.dispatcher import count_on_cluster

    if isinstance(cluster, Client):  # the caller owns it, so it stays open
        return nullcontext(partial(count_on_cluster, cluster))
    if not isinstance(cluster, str) or not (cluster == "local" or _is_address(cluster)):
        raise pw.Declined("it requires 'local', a Client, or an address such as tcp://host:8786")
    return _open_workers(cluster, jobs)


def _is_address(text: str) -> bool:
    scheme, _, location = text.rpartition("://")
    host, _, port = location.rpartition(":")
    is_port = port.isdecimal() and 0 < int(port) < 2**16
    return scheme in ("", "tcp", "tls", "ws", "wss") and bool(host) and is_port


@contextmanager
def _open_workers(address: str, jobs: int) -> Iterator[Workers]:
    from placewise_dask.dispatcher import count_on_cluster

    with ExitStack() as stack:
        is_local = address == "local"
        scheduler = stack.enter_context(_start_local_cluster(jobs)) if is_local else address
        yield partial(count_on_cluster, stack.enter_context(_create_client(scheduler)))


def _create_client(scheduler: LocalCluster | str) -> Client:
    from distributed import Client

    try:
        return Client(scheduler, set_as_default=False)
    except (OSError, RuntimeError, TypeError, ValueError) as error:  # the last three: TLS settings
        raise pw.BadInput(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None


@contextmanager
def _start_local_cluster(jobs: int) -> Iterator[LocalCluster]:
    """Start a scheduler and `jobs` worker processes, which listen on loopback only."""
    import dask
    from distributed import LocalCluster

    with (
        TemporaryDirectory(prefix="placewise-") as directory,
        dask.config.set(MINIMAL_MONITORING | {"temporary-directory": directory}),
        LocalCluster(
            n_workers=jobs,
            threads_per_worker=1,
            host=LOOPBACK,
            memory_limit=0,
            preload=["placewise_dask.worker"],
            silence_logs=logging.CRITICAL,
            dashboard_address=None,
            # Otherwise the scheduler opens port 8787 on all interfaces, even with no dashboard.
            scheduler_kwargs={"dashboard_address": f"{LOOPBACK}:0"},
        ) as cluster,
    ):
        yield cluster
