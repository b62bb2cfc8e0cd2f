"""Bitsets of any width for kernels, processed in 512-bit blocks.

A bitset is a raw pointer to 64-bit words, because Numba updates an array's reference count at every
call. An operation on whole bitsets takes their `word_count`, a positive multiple of BLOCK_WORDS.
The updates are in place, on the first argument.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from placewise_native.intrinsics import define_intrinsic, emit_call, find_lowest_bit, unwrap_arrays
from placewise_native.jit import compile_inline

BLOCK_WORDS = 8
"""LLVM divides a block into whatever vectors the CPU has."""

Pointer = Any

_POINTER, _INT = types.CPointer(types.int64), types.int64
_I64 = ir.IntType(64)
_BLOCK = ir.VectorType(_I64, BLOCK_WORDS)
_EMPTY_BLOCK = _BLOCK(None)


def count_words(bit_count: int) -> int:
    """Return the `word_count` of a bitset of `bit_count` bits."""
    return max(-(-bit_count // (64 * BLOCK_WORDS)), 1) * BLOCK_WORDS


def _convert_to_pointers(context: Any, record: Any) -> Any:
    """Return the named tuple `record` with a pointer for each array, which must outlive it.

    A `record` of None is returned as it is.
    """
    if record is types.none:
        return record(record), lambda context, *_: context.get_dummy_value()
    field_types = [_POINTER if isinstance(field, types.Array) else field for field in record]
    result_type = types.BaseTuple.from_types(field_types, record.instance_class)

    def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        fields = unwrap_arrays(context, builder, record, cgutils.unpack_tuple(builder, *arguments))
        return context.make_tuple(builder, result_type, fields)

    return result_type(record), lower


convert_to_pointers = intrinsic(_convert_to_pointers)


def _emit_address(builder: Any, bits: Any, word: Any) -> Any:
    return builder.bitcast(builder.gep(bits, [word]), _BLOCK.as_pointer())


def _emit_load(builder: Any, bits: Any, word: Any) -> Any:
    return builder.load(_emit_address(builder, bits, word), align=8)


def _emit_store(builder: Any, block: Any, bits: Any, word: Any) -> None:
    builder.store(block, _emit_address(builder, bits, word), align=8)


def _emit_intersection(builder: Any, bits: Any, other: Any, word: Any) -> Any:
    return builder.and_(_emit_load(builder, bits, word), _emit_load(builder, other, word))


def _emit_and_not(builder: Any, block: Any, other: Any) -> Any:
    return builder.and_(block, builder.xor(other, _BLOCK([-1] * BLOCK_WORDS)))


@contextmanager
def _emit_tail_loop(builder: Any, word_count: Any) -> Iterator[Any]:
    """Emit a loop over the blocks after the first. Most models have none, and skip it."""
    step = _I64(BLOCK_WORDS)
    with cgutils.for_range_slice(builder, step, word_count, step) as (word, _):
        # An opaque instruction stops LLVM from unrolling a loop that has few iterations.
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
        yield word


def _define_set_update(combine: Callable[[Any, Any, Any], Any]) -> Any:
    def emit(builder: Any, bits: Any, other: Any, word_count: Any) -> None:
        def update_block(word: Any) -> None:
            blocks = _emit_load(builder, bits, word), _emit_load(builder, other, word)
            _emit_store(builder, combine(builder, *blocks), bits, word)

        update_block(_I64(0))
        with _emit_tail_loop(builder, word_count) as word:
            update_block(word)

    return define_intrinsic(types.void(_POINTER, _POINTER, _INT))(emit)


copy_set = _define_set_update(lambda builder, _, other: other)
unite_sets = _define_set_update(lambda builder, block, other: builder.or_(block, other))
intersect_sets = _define_set_update(lambda builder, block, other: builder.and_(block, other))
subtract_set = _define_set_update(_emit_and_not)


def _define_bit_update(combine: Callable[[Any, Any, Any], Any]) -> Any:
    """The update stores a whole block, since a block load right after a word store would stall."""

    def emit(builder: Any, bits: Any, index: Any) -> None:
        word = builder.lshr(index, _I64(6))
        start = builder.and_(word, _I64(-BLOCK_WORDS))
        lane = builder.and_(word, _I64(BLOCK_WORDS - 1))
        lane_mask = builder.trunc(builder.shl(_I64(1), lane), ir.IntType(BLOCK_WORDS))
        bit = builder.shl(_I64(1), builder.and_(index, _I64(63)))
        in_first_lane = builder.insert_element(_EMPTY_BLOCK, bit, _I64(0))
        zero_indices = ir.VectorType(ir.IntType(32), BLOCK_WORDS)(None)
        in_all_lanes = builder.shuffle_vector(in_first_lane, _EMPTY_BLOCK, zero_indices)
        selector = builder.bitcast(lane_mask, ir.VectorType(ir.IntType(1), BLOCK_WORDS))
        singleton = builder.select(selector, in_all_lanes, _EMPTY_BLOCK)
        block = combine(builder, _emit_load(builder, bits, start), singleton)
        _emit_store(builder, block, bits, start)

    return define_intrinsic(types.void(_POINTER, _INT))(emit)


set_bit = _define_bit_update(lambda builder, block, singleton: builder.or_(block, singleton))
clear_bit = _define_bit_update(_emit_and_not)


@define_intrinsic(_INT(_POINTER, _POINTER, _INT))
def count_common(builder: Any, bits: Any, other: Any, word_count: Any) -> Any:
    """Return the size of the intersection of two bitsets."""

    def emit_popcounts(word: Any) -> Any:
        block = _emit_intersection(builder, bits, other, word)
        return emit_call(builder, f"llvm.ctpop.v{BLOCK_WORDS}i64", _BLOCK, block)

    sums = cgutils.alloca_once_value(builder, emit_popcounts(_I64(0)))
    with _emit_tail_loop(builder, word_count) as word:
        builder.store(builder.add(builder.load(sums), emit_popcounts(word)), sums)
    return emit_call(builder, f"llvm.vector.reduce.add.v{BLOCK_WORDS}i64", _I64, builder.load(sums))


@define_intrinsic(_INT(_POINTER, _POINTER, _INT))
def _find_common_words(builder: Any, bits: Any, other: Any, word: Any) -> Any:
    """Return the mask of the words, in the block at `word`, in which the bitsets intersect."""
    block = _emit_intersection(builder, bits, other, word)
    is_nonzero = builder.icmp_unsigned("!=", block, _EMPTY_BLOCK)
    return builder.zext(builder.bitcast(is_nonzero, ir.IntType(BLOCK_WORDS)), _I64)


@define_intrinsic(_POINTER(_POINTER, _INT))
def add_offset(builder: Any, pointer: Any, word_offset: Any) -> Any:
    """Return `pointer` advanced by `word_offset` words."""
    return builder.gep(pointer, [word_offset])


@compile_inline
def get_bit(bits: Pointer, index: int) -> int:
    """Return 1 if `index` is in the bitset, and otherwise 0."""
    return int(bits[index >> 6] >> (index & 63) & 1)


@compile_inline
def find_first(bits: Pointer, other: Pointer, word_count: int) -> int:
    """Return the lowest index that is in both bitsets, or -1."""
    start = 0
    while start < word_count:
        word_mask = _find_common_words(bits, other, start)  # Numba cannot type := in a condition
        if word_mask:
            word = start + find_lowest_bit(word_mask)
            return int(64 * word + find_lowest_bit(bits[word] & other[word]))
        start += BLOCK_WORDS
    return -1


@compile_inline
def find_next(bits: Pointer, other: Pointer, word_count: int, index: int) -> int:
    """Return the lowest index above `index` in both bitsets, or -1. They may change meanwhile."""
    word = index >> 6
    remaining = bits[word] & other[word] & (-2 << (index & 63))
    while not remaining:
        word += 1
        if word == word_count:
            return -1
        remaining = bits[word] & other[word]
    return int(64 * word + find_lowest_bit(remaining))
