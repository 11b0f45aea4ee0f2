"""Teach numba to hold a small array in vector registers, and to compute on it as NumPy would.

Left to itself, numba vectorises neither across the stages of a step nor through a sine.
"""

import math
import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.polynomial import Chebyshev, Polynomial

from . import kernels

Value = Any  # of LLVM
FUSED = ("contract",)  # a product and a sum may merge; nothing may be reordered
ROUNDER = 1.5 * 2**52  # added to a float, it leaves the nearest integer in the last bits
PI_REMAINDER = math.sin(math.pi)
TERMS = 8  # of the series for a sine or a cosine


def _economised(first_power: int) -> list[float]:
    """A polynomial in r² for Σ (−1)ⁿ⁺¹ r²ⁿ/(2n + first_power)!, good to round-off while |r| ≤ π/2."""
    taylor = Polynomial([(-1) ** (n + 1) / math.factorial(2 * n + first_power) for n in range(12)])
    tail = (taylor - taylor.truncate(TERMS)).convert(domain=[0, math.pi**2 / 4], kind=Chebyshev)
    series = taylor.truncate(TERMS) + tail.truncate(TERMS).convert(kind=Polynomial)
    return series.coef.astype(float).tolist()


SERIES = _economised(3), _economised(2)  # sin r = r + r³ (…), cos r = 1 + r² (…)


class Lanes(types.Type):
    """`height` vectors of `width` floats. A condition is a block of zeros and ones."""

    def __init__(self, height: int, width: int) -> None:
        self.height, self.width, self.vector = height, width, ir.VectorType(ir.DoubleType(), width)
        super().__init__(f"Lanes({height}, {width})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.ArrayType(lanes.vector, lanes.height))


class _Code:
    """Writes instructions on vectors of one width."""

    def __init__(self, context: Any, builder: Any, width: int) -> None:
        self.context, self.builder, self.width = context, builder, width
        self.vector = ir.VectorType(ir.DoubleType(), width)
        self.add, self.sub, self.mul, self.div = (
            partial(getattr(builder, name), flags=FUSED) for name in ("fadd", "fsub", "fmul", "fdiv")
        )

    def constant(self, number: float) -> Value:
        return self.vector([number] * self.width)

    def spread(self, vector: Value, lane: int) -> Value:
        lanes = ir.VectorType(ir.IntType(32), self.width)([lane] * self.width)
        return self.builder.shuffle_vector(vector, vector, lanes)

    def rows(self, value: Value, kind: Any) -> list[Value]:
        if isinstance(kind, Lanes):
            return cgutils.unpack_tuple(self.builder, value, kind.height)
        number = self.context.cast(self.builder, value, kind, types.float64)
        return [self.spread(self.builder.insert_element(self.constant(0), number, cgutils.int32_t(0)), 0)]

    def block(self, rows: list[Value]) -> Value:
        return cgutils.pack_array(self.builder, rows)

    def call(self, name: str, *vectors: Value) -> Value:
        kind = ir.FunctionType(self.vector, [self.vector] * len(vectors))
        function = cgutils.get_or_insert_function(self.builder.module, kind, f"llvm.{name}.v{self.width}f64")
        return self.builder.call(function, vectors)

    def lane_by_lane(self, *vectors: Value, function: Callable[..., float]) -> Value:
        scalar = self.context.get_function(function, types.float64(*[types.float64] * len(vectors)))
        result = self.constant(0)
        for lane in map(cgutils.int32_t, range(self.width)):
            numbers = [self.builder.extract_element(vector, lane) for vector in vectors]
            result = self.builder.insert_element(result, scalar(self.builder, numbers), lane)
        return result

    def holds(self, condition: Value) -> Value:
        return self.builder.fcmp_ordered("!=", condition, self.constant(0))

    def condition(self, bits: Value) -> Value:
        return self.builder.select(bits, self.constant(1), self.constant(0))

    def compare(self, a: Value, b: Value, sign: str) -> Value:
        return self.condition(self.builder.fcmp_ordered(sign, a, b))

    def extreme(self, a: Value, b: Value, sign: str = "<") -> Value:
        """As in NumPy, NaN wins."""
        takes_a = self.builder.or_(
            self.builder.fcmp_ordered(sign, a, b), self.builder.fcmp_unordered("!=", a, a)
        )
        return self.builder.select(takes_a, a, b)

    def sign(self, x: Value) -> Value:
        return self.builder.select(self.holds(x), self.call("copysign", self.constant(1), x), x)

    def sine(self, x: Value, cosine: bool = False) -> Value:
        """sin(r + nπ) = ± sin r, and so for the cosine, with r within a quarter of a turn."""
        integers = ir.VectorType(ir.IntType(64), self.width)
        shifted = self.add(self.mul(x, self.constant(1 / math.pi)), self.constant(ROUNDER))
        n, r = self.sub(shifted, self.constant(ROUNDER)), x
        for part in (math.pi, PI_REMAINDER):
            r = self.call("fma", n, self.constant(-part), r)
        square = self.mul(r, r)
        fourth = self.mul(square, square)
        # Even and odd terms apart, so that fewer operations wait for each other.
        even, odd = (
            reduce(lambda rest, term: self.add(self.mul(rest, fourth), term), map(self.constant, half[::-1]))
            for half in (SERIES[cosine][::2], SERIES[cosine][1::2])
        )
        first, factor = (self.constant(1), square) if cosine else (r, self.mul(r, square))
        value = self.add(first, self.mul(factor, self.add(even, self.mul(odd, square))))
        sign = self.builder.shl(self.builder.bitcast(shifted, integers), integers([63] * self.width))
        return self.builder.bitcast(
            self.builder.xor(self.builder.bitcast(value, integers), sign), self.vector
        )

    def addresses(self, kind: Any, array: Value, row: Value, column: Value, height: int) -> list[Value]:
        struct = self.context.make_array(kind)(self.context, self.builder, array)
        cells = [[self.builder.add(row, row.type(i)), column] for i in range(height)]
        firsts = [cgutils.get_item_pointer(self.context, self.builder, kind, struct, cell) for cell in cells]
        return [self.builder.bitcast(first, self.vector.as_pointer()) for first in firsts]


def _teach(function: Any, typer: Callable[..., Any], write: Callable[..., Value], *kinds: Any) -> None:
    """`typer` gives the type of a call or None, and `write(code, types, values)` its instructions."""
    type_callable(function)(lambda _: typer)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Value:
        width = next(k.width for k in (*signature.args, signature.return_type) if isinstance(k, Lanes))
        return write(_Code(context, builder, width), signature.args, values)

    for argument_kinds in kinds or [(Lanes,)]:
        lower_builtin(function, *argument_kinds)(lower)


def _broadcast(*kinds: Any) -> Lanes | None:
    blocks = [kind for kind in kinds if isinstance(kind, Lanes)]
    return max(blocks, key=lambda block: block.height, default=None)


def _teach_elementwise(function: Any, arity: int, operation: Callable[..., Value]) -> None:
    def write(code: _Code, kinds: Any, values: Any) -> Value:
        operands = list(map(code.rows, values, kinds))
        height = max(map(len, operands))
        return code.block(
            [operation(code, *(each[i % len(each)] for each in operands)) for i in range(height)]
        )

    typers: Any = [
        lambda a: _broadcast(a),
        lambda a, b: _broadcast(a, b),
        lambda a, b, c: _broadcast(a, b, c),
    ]
    kinds: list[Any] = [(Lanes, *[types.Any] * (arity - 1)), *[(types.Number, Lanes)] * (arity == 2)]
    _teach(function, typers[arity - 1], write, *kinds)


_ONE_BY_ONE = "tan asin acos atan sinh cosh tanh asinh acosh atanh exp log"
UNARY: dict[Any, Callable[..., Value]] = {
    operator.neg: lambda code, x: code.builder.fneg(x),
    operator.invert: lambda code, x: code.condition(code.builder.not_(code.holds(x))),
    np.abs: lambda code, x: code.call("fabs", x),
    np.sqrt: lambda code, x: code.call("sqrt", x),
    np.floor: lambda code, x: code.call("floor", x),
    np.ceil: lambda code, x: code.call("ceil", x),
    np.square: lambda code, x: code.mul(x, x),
    np.sign: _Code.sign,
    np.sin: _Code.sine,
    np.cos: partial(_Code.sine, cosine=True),
    **{
        getattr(np, "arc" + name[1:] if name[0] == "a" else name): partial(
            _Code.lane_by_lane, function=getattr(math, name)
        )
        for name in _ONE_BY_ONE.split()
    },
}
BINARY: dict[Any, Callable[..., Value]] = {
    operator.add: lambda code, a, b: code.add(a, b),
    operator.sub: lambda code, a, b: code.sub(a, b),
    operator.mul: lambda code, a, b: code.mul(a, b),
    operator.truediv: lambda code, a, b: code.div(a, b),
    operator.and_: lambda code, a, b: code.condition(code.builder.and_(code.holds(a), code.holds(b))),
    operator.or_: lambda code, a, b: code.condition(code.builder.or_(code.holds(a), code.holds(b))),
    operator.ne: lambda code, a, b: code.condition(code.builder.fcmp_unordered("!=", a, b)),
    **{
        getattr(operator, name): partial(_Code.compare, sign=sign)
        for name, sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}.items()
    },
    np.minimum: _Code.extreme,
    np.maximum: partial(_Code.extreme, sign=">"),
    np.power: partial(_Code.lane_by_lane, function=math.pow),
    np.arctan2: partial(_Code.lane_by_lane, function=math.atan2),
}
KNOWN = {*UNARY, *BINARY, np.where}

for _arity, _operations in ((1, UNARY), (2, BINARY)):
    for _function, _operation in _operations.items():
        _teach_elementwise(_function, _arity, _operation)
_teach_elementwise(np.where, 3, lambda code, test, a, b: code.builder.select(code.holds(test), a, b))


def _product(code: _Code, kinds: Any, values: Any) -> Value:
    left, right = map(code.rows, values, kinds)

    def combination(row: Value) -> Value:
        terms = [code.mul(code.spread(row, j), other) for j, other in enumerate(right)]
        return code.add(reduce(code.add, terms[::2]), reduce(code.add, terms[1::2]))

    return code.block([combination(row) for row in left])


def _load(code: _Code, kinds: Any, values: Any) -> Value:
    addresses = code.addresses(kinds[0], values[0], values[1], values[2], kinds[3].literal_value)
    return code.block([code.builder.load(address, align=8) for address in addresses])


def _loaded(array: Any, row: Any, column: Any, height: Any, width: Any) -> Lanes | None:
    constant = isinstance(height, types.IntegerLiteral) and isinstance(width, types.IntegerLiteral)
    return Lanes(height.literal_value, width.literal_value) if constant else None


def _store(code: _Code, kinds: Any, values: Any) -> Value:
    addresses = code.addresses(kinds[0], values[0], values[1], values[2], kinds[3].height)
    for row, address in zip(code.rows(values[3], kinds[3]), addresses, strict=True):
        code.builder.store(row, address, align=8)
    return code.context.get_dummy_value()


def _stack(code: _Code, kinds: Any, values: Any) -> Value:
    entries = cgutils.unpack_tuple(code.builder, values[1], len(kinds[1]))
    return code.block([rows[0] for rows in map(code.rows, entries, kinds[1])])


def _rows(code: _Code, kinds: Any, values: Any) -> Value:
    return code.block([code.block([row]) for row in code.rows(values[0], kinds[0])])


def _folded(code: _Code, kinds: Any, values: Any, operation: str) -> Value:
    return code.block([reduce(getattr(code, operation), code.rows(values[0], kinds[0]))])


def _anywhere(code: _Code, kinds: Any, values: Any) -> Value:
    bits = reduce(code.builder.or_, map(code.holds, code.rows(values[0], kinds[0])))
    return cgutils.is_not_null(code.builder, code.builder.bitcast(bits, ir.IntType(code.width)))


_ANYTHING = [types.Any] * 4
_teach(operator.matmul, lambda a, b: a if isinstance(a, Lanes) else None, _product, (Lanes, Lanes))
_teach(kernels.load, _loaded, _load, (types.Array, *_ANYTHING))
_teach(kernels.store, lambda array, row, column, block: types.none, _store, _ANYTHING)
_teach(kernels.stack, lambda like, entries: Lanes(len(entries), like.width), _stack, (Lanes, types.Any))
_teach(kernels.rows, lambda block: types.UniTuple(Lanes(1, block.width), block.height), _rows)
_teach(kernels.total, lambda block: Lanes(1, block.width), partial(_folded, operation="add"))
_teach(kernels.least, lambda block: Lanes(1, block.width), partial(_folded, operation="extreme"))
_teach(kernels.anywhere, lambda condition: types.boolean, _anywhere)
