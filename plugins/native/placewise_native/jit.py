"""The decorators that compile kernels for the host CPU."""

import sys
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any, cast

from numba import njit
from numba.core import event
from numba.core.registry import cpu_target

from placewise_native.cache import compile_with_cache


class _CompilationNotice(event.Listener):  # type: ignore[misc]
    """Explains the delay on a terminal, the first time that a kernel is not in the cache."""

    is_printed = False

    def on_start(self, compile_event: Any) -> None:
        dispatcher = compile_event.data["dispatcher"]
        is_native_kernel = dispatcher.py_func.__module__.startswith(f"{__package__}.")
        if is_native_kernel and not self.is_printed and sys.stderr.isatty():
            self.is_printed = True
            is_cached = dispatcher.stats.cache_path
            hint = "later runs reuse it" if is_cached else "set NUMBA_CACHE_DIR to cache it"
            print(f"compiling a kernel for this CPU; {hint}", file=sys.stderr)

    def on_end(self, compile_event: Any) -> None:
        pass


event.register("numba:compile", _CompilationNotice())


def compile_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile and cache `function`. It cannot be interrupted, so each call must do bounded work."""
    jit = partial(njit, nogil=True, error_model="numpy")
    target = repr(cpu_target.target_context.codegen().magic_tuple())  # CPU model and features
    return cast(Function, compile_with_cache(jit, function, target))


def clone_kernel[Function: Callable[..., Any]](kernel: Function, suffix: str) -> Function:
    """Return a copy of `kernel` to call with other argument types, under a name with `suffix`.

    Two processes that cache different signatures of one kernel can race for one data file.
    """
    source = getattr(kernel, "py_func", kernel)
    function = FunctionType(source.__code__, source.__globals__)
    function.__qualname__ += f"_{suffix}"
    return cast(Function, compile_kernel(function))


def compile_inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` into each kernel that calls it, and cache it with that kernel.

    It does no reference counting, so it cannot allocate arrays. Python must not call it.
    """
    no_wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    jit = njit(forceinline=True, error_model="numpy", _nrt=False, **no_wrappers)
    return cast(Function, jit(function))
