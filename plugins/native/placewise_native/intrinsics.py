"""Helpers to define Numba intrinsics in LLVM IR, and the scalar bit operations."""

import inspect
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def define_intrinsic(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Return a decorator that makes `emit(builder, *values)` an intrinsic of this `signature`.

    Kernels call the intrinsic without `builder`. `emit` receives each array as a data pointer.
    """

    def decorate(emit: Callable[..., Any]) -> Any:
        def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            return emit(builder, *unwrap_arrays(context, builder, signature.args, arguments))

        def typer(*_: Any) -> Any:
            return signature, lower

        names = ["context", *(f"argument{index}" for index in range(len(signature.args)))]
        typer.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in names]
        )
        typer.__name__, typer.__doc__ = emit.__name__, emit.__doc__
        typer.__module__ = emit.__module__  # for the cache key
        return intrinsic(typer)

    return decorate


def unwrap_arrays(context: Any, builder: Any, numba_types: Any, values: Any) -> list[Any]:
    """Return the LLVM `values`, with each array replaced by its data pointer."""
    return [
        context.make_array(numba_type)(context, builder, value).data
        if isinstance(numba_type, types.Array)
        else value
        for numba_type, value in zip(numba_types, values, strict=True)
    ]


def emit_call(builder: Any, name: str, return_type: Any, *arguments: Any) -> Any:
    """Emit a call to the LLVM function `name`."""
    signature = ir.FunctionType(return_type, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


@define_intrinsic(types.int64(types.int64))
def find_lowest_bit(builder: Any, bits: Any) -> Any:
    """Return the index of the lowest set bit, or 64 if there is none."""
    return builder.cttz(bits, ir.IntType(1)(0))


@define_intrinsic(types.int64(types.int64))
def popcount(builder: Any, bits: Any) -> Any:
    """Return the number of set bits."""
    return builder.ctpop(bits)
