"""A script that calls a submitted Python function and prints its return value for the parser.

Usage: function_runner.py FILE NAME ARGUMENTS_JSON REPEAT_SECONDS

If the first call returns within REPEAT_SECONDS, a second call exposes state kept between calls.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

CALL_MARKER = "\n\x1ecall\n"
"""Precedes the output of each call."""
RETURN_MARKER = "\n\x1ereturn\n"
"""Encloses each returned value, to separate it from what the function prints."""

LEETCODE_PRELUDE = """
import bisect, collections, copy, functools, heapq, itertools, math, operator, random, re, sys
from collections import Counter, OrderedDict, defaultdict, deque
from copy import deepcopy
from functools import *
from heapq import *
from itertools import *
from math import *
from typing import Any, Callable, Dict, Generator, Iterable, Iterator, List, Optional, Set, Tuple
from builtins import pow
"""
"""Code written for LeetCode uses these names without importing them."""


def load_function(path: str, name: str) -> Callable[..., object]:
    """Execute the file at `path` and return its `name`. A method gets a new instance per call."""
    module = sys.modules["submission"] = ModuleType("submission")
    module.__file__, sys.argv = path, [path]
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    if name.startswith("Solution."):
        exec(LEETCODE_PRELUDE, vars(module))
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), vars(module))
    function: Callable[..., object] = resolve_name(f"submission:{name}")
    owner_name, _, method_name = name.rpartition(".")
    if isinstance(owner := resolve_name(f"submission:{owner_name}"), type):
        return lambda *arguments: getattr(owner(), method_name)(*arguments)
    return function


def call_function(function: Callable[..., object], arguments: list[object]) -> None:
    """Call `function` and print its return value between markers."""
    print(CALL_MARKER, end="", flush=True)
    answer = function(*arguments)
    if answer is None or isinstance(answer, bool):  # It may have printed its solutions instead.
        return
    for line in _format_answer(answer):
        print(f"{RETURN_MARKER}{line}{RETURN_MARKER}", end="")
    print(RETURN_MARKER, RETURN_MARKER, end="")


def _format_answer(answer: Any) -> Iterator[str]:
    if isinstance(answer, Iterator):
        yield from map(_format_value, answer)  # Lazily: a generator may mutate what it yielded.
    elif isinstance(answer, tuple) and sorted(isinstance(item, int) for item in answer) == [0, 1]:
        for item in answer:  # Solutions with their total, or with a success flag.
            yield from () if isinstance(item, bool) else _format_answer(item)
    elif isinstance(answer, list) and answer and _is_placewise_solution(answer[0]):
        yield from map(_format_value, answer)
    else:
        yield _format_value(answer)


def _format_value(value: object) -> str:
    if isinstance(value, str):
        return f"{value}\n"
    return json.dumps(_convert_to_json(value), ensure_ascii=False)


def _convert_to_json(value: Any) -> Any:
    if _is_placewise_solution(value):
        return value.to_json()
    if hasattr(value, "tolist"):
        return _convert_to_json(value.tolist())
    if isinstance(value, Mapping):
        return _convert_to_json(list(value.items()))
    if isinstance(value, Iterable) and not isinstance(value, str):
        items = [_convert_to_json(item) for item in value]
        return sorted(items) if isinstance(value, Set) else items
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    return value if isinstance(value, int | None) else str(value)


def _is_placewise_solution(value: object) -> bool:
    """Importing placewise here would slow every execution."""
    return hasattr(value, "placements") and hasattr(value, "to_json")


if __name__ == "__main__":
    path, name, arguments_json, repeat_seconds = sys.argv[1:]
    start_time = time.monotonic()
    function = load_function(path, name)
    call_function(function, json.loads(arguments_json))
    if time.monotonic() - start_time < float(repeat_seconds):
        call_function(function, json.loads(arguments_json))
