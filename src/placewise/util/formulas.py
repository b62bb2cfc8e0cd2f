"""Evaluates integer formulas such as 2n or row <= n//2 by walking their AST, without `eval`."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import pairwise

from placewise.errors import BadInput
from placewise.util.size_limits import SizeLimit
from placewise.util.validation import make_unknown_name_error

MAX_FORMULA_LENGTH = SizeLimit(100, "formula length {}")
MAX_FORMULA_VALUE = SizeLimit(10**18, "formula value {}")
MAX_EXPONENT = SizeLimit(6, "formula exponent {}")

_IMPLICIT_PRODUCT = r"(?<=[\d)])\s*(?=[a-z(])(?!(?:and|or)\b)|(?<=(?<![a-z_])[a-z])\s*(?=\()"
_SINGLE_EQUALS = r"(?<![<>=!])=(?!=)"


def _divide_exactly(dividend: int, divisor: int) -> int:
    if dividend % divisor:
        raise BadInput(f"{dividend}/{divisor} is not an integer; write // to round down")
    return dividend // divisor


def _raise_to_power(base: int, exponent: int) -> int:
    MAX_EXPONENT.check(abs(exponent))
    return int(base**exponent) if exponent >= 0 else _divide_exactly(1, base**-exponent)


_OPERATIONS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _divide_exactly,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _raise_to_power,
}
_COMPARISONS: dict[type, Callable[[int, int], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def evaluate_formula(formula: object, variables: Mapping[str, int]) -> int:
    """Return the value of `formula`, an integer or a string over `variables`, or raise BadInput.

    A condition is 1 if it holds, and otherwise 0.
    """
    if type(formula) is int:
        return formula
    if not isinstance(formula, str):
        raise BadInput(f'expected an integer or a formula such as "2n", got {formula!r}')
    MAX_FORMULA_LENGTH.check(len(formula))
    try:
        return _evaluate_node(_parse_formula(formula), variables)
    except ZeroDivisionError:
        raise BadInput(f"{formula!r} divides by zero") from None
    except BadInput:
        raise
    except SyntaxError, ValueError:
        raise BadInput(f'{formula!r} is not a formula such as "2n" or "n*(n-1)//2"') from None


@lru_cache(maxsize=64)  # a condition is evaluated once for each cell
def _parse_formula(formula: str) -> ast.expr:
    expression = re.sub(_IMPLICIT_PRODUCT, "*", formula.strip()).replace("^", "**")
    return ast.parse(re.sub(_SINGLE_EQUALS, "==", expression), mode="eval").body


def _evaluate_node(node: ast.expr, variables: Mapping[str, int]) -> int:
    match node:
        case ast.Name(id=name):
            if name not in variables:
                raise make_unknown_name_error("name", name, variables)
            return variables[name]
        case ast.Constant(value=int(value)) if type(value) is int:
            return value
        case ast.BinOp(left=left, right=right) if operation := _OPERATIONS.get(type(node.op)):
            result = operation(_evaluate_node(left, variables), _evaluate_node(right, variables))
            MAX_FORMULA_VALUE.check(abs(result))
            return result
        case ast.Compare() if all(type(relation) in _COMPARISONS for relation in node.ops):
            values = [_evaluate_node(term, variables) for term in (node.left, *node.comparators)]
            pairs = zip(node.ops, pairwise(values), strict=True)
            return int(all(_COMPARISONS[type(relation)](*pair) for relation, pair in pairs))
        case ast.BoolOp(values=terms):
            combine = all if isinstance(node.op, ast.And) else any
            return int(combine(_evaluate_node(term, variables) for term in terms))
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_evaluate_node(operand, variables)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return int(not _evaluate_node(operand, variables))
        case ast.Call(func=ast.Name(id="abs"), args=[operand], keywords=[]):
            return abs(_evaluate_node(operand, variables))
        case ast.Call(func=ast.Name(id="min" | "max" as name), args=[_, _, *_], keywords=[]):
            values = [_evaluate_node(term, variables) for term in node.args]
            return min(values) if name == "min" else max(values)
    raise SyntaxError
