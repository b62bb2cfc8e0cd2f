"""A SIMD vector of 32-bit lanes as a Numba type: 16 lanes on AVX-512, 8 on AVX2, 4 elsewhere.

Vectors support & | ^ + - << >> and ~. A lane mask is an integer with one bit per lane.
Only `compress_store` and `look_up_lanes` depend on the instruction set.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils, codegen
from numba.extending import models, overload, register_model

from placewise_native.intrinsics import define_intrinsic, emit_call

_FEATURES = codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
INSTRUCTION_SET = next(
    (name for name in ("avx512f", "avx2") if f"+{name}" in _FEATURES.split(",")), "portable"
)
LANE_COUNT = {"avx512f": 16, "avx2": 8, "portable": 4}[INSTRUCTION_SET]

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_IR_VECTOR, _IR_MASK = ir.VectorType(_I32, LANE_COUNT), ir.VectorType(ir.IntType(1), LANE_COUNT)
_ZERO = ir.Constant(_IR_VECTOR, None)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("UInt32Vector")


_VECTOR, _INT, _ARRAY = _VectorType(), types.int64, types.uint32[::1]
register_model(_VectorType)(
    lambda manager, numba_type: models.PrimitiveModel(manager, numba_type, _IR_VECTOR)
)


def _emit_address(builder: Any, array: Any, index: Any) -> Any:
    return builder.bitcast(builder.gep(array, [index]), _IR_VECTOR.as_pointer())


@define_intrinsic(_VECTOR(_ARRAY, _INT))
def load_vector(builder: Any, array: Any, index: Any) -> Any:
    """Return `array[index : index + LANE_COUNT]`."""
    return builder.load(_emit_address(builder, array, index), align=4)


@define_intrinsic(_VECTOR(types.uint32))
def broadcast(builder: Any, value: Any) -> Any:
    """Return a vector with `value` in every lane."""
    return builder.shuffle_vector(builder.insert_element(_ZERO, value, _I32(0)), _ZERO, _ZERO)


@define_intrinsic(_INT(_VECTOR))
def find_nonzero_lanes(builder: Any, vector: Any) -> Any:
    """Return the lane mask of the lanes that are not zero."""
    mask = builder.icmp_unsigned("!=", vector, _ZERO)
    return builder.zext(builder.bitcast(mask, ir.IntType(LANE_COUNT)), _I64)


@define_intrinsic(_VECTOR(_VECTOR))
def find_lowest_bits(builder: Any, vector: Any) -> Any:
    """Return the index of each lane's lowest set bit."""
    return emit_call(builder, f"llvm.cttz.v{LANE_COUNT}i32", _IR_VECTOR, vector, ir.IntType(1)(0))


@define_intrinsic(types.void(_ARRAY, _INT, _VECTOR, _INT))
def compress_store(builder: Any, array: Any, index: Any, vector: Any, lane_mask: Any) -> None:
    """Store the lanes in `lane_mask` contiguously at `index`. It may overwrite LANE_COUNT items."""
    if INSTRUCTION_SET == "portable":
        for lane in range(LANE_COUNT):
            builder.store(builder.extract_element(vector, _I32(lane)), builder.gep(array, [index]))
            index = builder.add(index, builder.and_(builder.lshr(lane_mask, _I64(lane)), _I64(1)))
        return
    if INSTRUCTION_SET == "avx2":  # LLVM's compress is nine times slower here than a table
        table = _get_permutation_table(builder.module)
        permutation = builder.load(builder.gep(table, [_I32(0), lane_mask]))
        compressed = emit_call(builder, "llvm.x86.avx2.permd", _IR_VECTOR, vector, permutation)
    else:
        mask = builder.bitcast(builder.trunc(lane_mask, ir.IntType(LANE_COUNT)), _IR_MASK)
        name, filler = "llvm.experimental.vector.compress.v16i32", _IR_VECTOR(ir.Undefined)
        compressed = emit_call(builder, name, _IR_VECTOR, vector, mask, filler)
    builder.store(compressed, _emit_address(builder, array, index), align=4)


def _get_permutation_table(module: Any) -> Any:
    """Return a table with, for each lane mask, the permutation that puts its lanes first."""
    if "compress_permutations" not in module.globals:
        permutations = [
            _IR_VECTOR(sorted(range(LANE_COUNT), key=lambda lane: ~mask >> lane & 1))
            for mask in range(1 << LANE_COUNT)
        ]
        table = ir.ArrayType(_IR_VECTOR, len(permutations))(permutations)
        cgutils.global_constant(module, "compress_permutations", table)
    return module.globals["compress_permutations"]


@define_intrinsic(_VECTOR(_ARRAY, _INT, _VECTOR))
def look_up_lanes(builder: Any, array: Any, index: Any, offsets: Any) -> Any:
    """Return `array[index + offsets[lane] % 16]` in each lane."""
    if INSTRUCTION_SET == "portable":
        result, offsets = _ZERO, builder.and_(offsets, _IR_VECTOR([15] * LANE_COUNT))
        for lane in map(_I32, range(LANE_COUNT)):
            offset = builder.zext(builder.extract_element(offsets, lane), _I64)
            word = builder.load(builder.gep(array, [builder.add(index, offset)]))
            result = builder.insert_element(result, word, lane)
        return result
    first = builder.load(_emit_address(builder, array, index), align=4)
    if INSTRUCTION_SET == "avx512f":
        return emit_call(builder, "llvm.x86.avx512.permvar.si.512", _IR_VECTOR, first, offsets)
    second_index = builder.add(index, _I64(LANE_COUNT))
    second = builder.load(_emit_address(builder, array, second_index), align=4)
    low = emit_call(builder, "llvm.x86.avx2.permd", _IR_VECTOR, first, offsets)
    high = emit_call(builder, "llvm.x86.avx2.permd", _IR_VECTOR, second, offsets)
    high_bits = builder.and_(offsets, _IR_VECTOR([LANE_COUNT] * LANE_COUNT))
    return builder.select(builder.icmp_unsigned("!=", high_bits, _ZERO), high, low)


def _overload_binary_operator(python_operator: Callable[..., Any], instruction: str) -> None:
    apply = define_intrinsic(_VECTOR(_VECTOR, _VECTOR))(
        lambda builder, x, y: getattr(builder, instruction)(x, y)
    )
    overload(python_operator, strict=False)(
        lambda x, y: (lambda x, y: apply(x, y)) if x == y == _VECTOR else None
    )


_overload_binary_operator(operator.and_, "and_")
_overload_binary_operator(operator.or_, "or_")
_overload_binary_operator(operator.xor, "xor")
_overload_binary_operator(operator.add, "add")
_overload_binary_operator(operator.sub, "sub")
_overload_binary_operator(operator.lshift, "shl")
_overload_binary_operator(operator.rshift, "lshr")
_invert = define_intrinsic(_VECTOR(_VECTOR))(
    lambda builder, x: builder.xor(x, _IR_VECTOR([-1] * LANE_COUNT))
)
overload(operator.invert)(lambda x: (lambda x: _invert(x)) if x == _VECTOR else None)
