"""Runs the work units of a count on a Dask cluster."""

import placewise as pw


@pw.hookimpl
def placewise_executors() -> list[pw.Executor]:
    summary = "a Dask scheduler's workers, or local processes"
    return [pw.Executor("dask", summary, "placewise_dask.client:connect_cluster")]
