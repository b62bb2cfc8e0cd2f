"""The backends and the resources that a query may use."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from math import inf
from typing import Any

from placewise.backend import Backend
from placewise.errors import BadInput
from placewise.problem.problem import Problem
from placewise.registry.config import AUTO, Config
from placewise.registry.registry import Registry, get_default_registry
from placewise.util import size_limits
from placewise.util.validation import parse_int


class SolverSettings:
    """The validated arguments of a `Solver`.

    Args:
        backend: A `name:option=value` string, a backend, or candidates for `auto` to choose among.
            The default comes from the configuration.
        jobs: The number of threads. The default is the number of available cores.
        time_limit: The timeout of each query in seconds. The default is none.
        registry: The plugins to use. The default has the installed ones.
        progress: Receives the fraction of a query's work that is done.
        listener: Receives each `Event` of a traceable backend.

    Raises:
        BadInput: `jobs` or `time_limit` is out of range.
    """

    def __init__(
        self,
        backend: str | Backend | Sequence[Backend] | None = None,
        jobs: int | None = None,
        time_limit: float | None = None,
        registry: Registry | None = None,
        progress: Callable[[float], None] = lambda fraction_done: None,
        listener: Callable[[Any], None] | None = None,
    ) -> None:
        self.backend, self.progress, self.listener = backend, progress, listener
        self.registry = registry or get_default_registry()
        self.jobs = (os.process_cpu_count() or 1) if jobs is None else parse_int("jobs", jobs, 1)
        size_limits.MAX_JOBS.check(self.jobs)
        self.time_limit = inf if time_limit is None else time_limit
        if not self.time_limit > 0:
            raise BadInput(f"time_limit must be more than 0 seconds, got {time_limit}")

    @cached_property
    def config(self) -> Config:
        """The nearest configuration file's settings."""
        return Config.find(self.registry)

    @cached_property
    def all_backends(self) -> list[Backend]:
        """An instance of each registered backend, with its configured options."""
        return [self.config.create_backend(name, self.registry) for name in self.registry.backends]

    def select_backends(self, problem: Problem) -> list[Backend]:
        """Return the candidates for `problem`. Raise BadInput for an unknown name or option."""
        spec = self.config.get_backend_spec(problem.name) if self.backend is None else self.backend
        if spec == AUTO:
            return self.all_backends
        if isinstance(spec, str):
            return [self.config.create_backend(spec, self.registry)]
        backends: list[Any] = list(spec) if isinstance(spec, Sequence) else [spec]
        if not backends or not all(isinstance(backend, Backend) for backend in backends):
            raise BadInput(f"backend must be a name or Backend instances, got {spec!r}")
        return backends
