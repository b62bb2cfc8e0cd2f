"""Keeps compiled kernels on disk. A cache that cannot be read or written costs only time."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32


def compile_with_cache(jit: Callable[..., Any], function: Callable[..., Any], target: str) -> Any:
    """Apply the decorator `jit` with a disk cache that belongs to the hardware `target`."""
    # Numba names its files after the function. Otherwise it would miss a change to a callee in
    # another file, and two processors that share a directory would race for one data file.
    checksum = crc32(target.encode(), _compute_source_checksum(function.__module__))
    function.__qualname__ += f"_{checksum:08x}"
    try:
        dispatcher = jit(cache=True)(function)
    except RuntimeError:  # there is no writable cache directory
        return jit()(function)
    if hasattr(dispatcher, "_cache"):  # not under NUMBA_DISABLE_JIT
        dispatcher._cache = _FaultTolerantCache(dispatcher._cache)
    return dispatcher


class _FaultTolerantCache:
    """Numba's cache, for which a damaged file is a miss and a failed write is ignored."""

    def __init__(self, delegate: Any) -> None:
        self._delegate = delegate

    def __getattr__(self, name: str) -> Any:
        return getattr(self._delegate, name)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return self._delegate.load_overload(signature, context)
        except Exception:  # unpickling damaged data can raise anything
            with suppress(OSError):
                self._delegate.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):  # saving also reads the index, which may still be damaged
            self._delegate.save_overload(signature, result)


@cache
def _compute_source_checksum(module_name: str) -> int:
    """Checksum a module's source and, recursively, each native module that it imports from."""
    source = Path(str(sys.modules[module_name].__file__)).read_bytes()
    dependencies = re.findall(rf"^from ({__package__}\.\S+) import ", source.decode(), re.MULTILINE)
    checksums = [*map(_compute_source_checksum, dependencies)]
    return crc32(source + repr(checksums).encode())
