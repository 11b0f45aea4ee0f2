"""Calls between the tests and a student's process. Only plain data crosses: no pickle, no code.

A function travels as a handle, which the other side calls back. Any other object arrives as `Opaque`.
"""

import base64
import json
import struct
from collections.abc import Callable
from types import SimpleNamespace
from typing import IO, Any

import numpy as np

LONGEST_MESSAGE = 20_000_000
HEADER = struct.Struct("<I")
NUMERIC = "biufc"
# Their size depends on the machine: in WebAssembly, NumPy's default integer has 32 bits.
PORTABLE = {np.int_: np.int64, np.intp: np.int64, np.longdouble: np.float64, np.clongdouble: np.complex128}
COLLECTIONS = {"tuple": tuple, "list": list, "set": set}


class Opaque:
    """Equal to nothing but itself, and no number."""

    def __repr__(self) -> str:
        return "<objet qui n'est ni un nombre, ni un texte, ni un tableau>"


class BrokenWire(Exception):
    """The other side has gone, or says things that make no sense."""


class Wire:
    def __init__(self, reader: IO[bytes], writer: IO[bytes], remote: Callable[[Any], Any]) -> None:
        """`remote` makes a callable of the other side's handle."""
        self.reader, self.writer, self.remote = reader, writer, remote
        self.handles: list[Callable[..., Any]] = []

    def send(self, *message: Any) -> None:
        data = json.dumps([self._encoded(part) for part in message]).encode()
        if len(data) > LONGEST_MESSAGE:
            raise OverflowError("Le résultat dépasse 20 Mo.")
        try:
            self.writer.write(HEADER.pack(len(data)) + data)
            self.writer.flush()
        except (OSError, ValueError) as error:  # closed, at either end
            raise BrokenWire from error

    def receive(self) -> list[Any]:
        try:
            (length,) = HEADER.unpack(self.reader.read(HEADER.size))
            if length > LONGEST_MESSAGE:
                raise ValueError(length)
            return [self._decoded(part) for part in json.loads(self.reader.read(length))]
        except Exception as error:  # whatever a student's process may have written
            raise BrokenWire from error

    def _encoded(self, value: Any) -> Any:
        if value is None or type(value) in (float, int, str, bool):
            return value
        if isinstance(value, np.ndarray | np.generic) and not isinstance(value, str):
            if value.dtype.kind in NUMERIC:
                kind = "array" if isinstance(value, np.ndarray) else "scalar"
                array = np.asarray(value, PORTABLE.get(value.dtype.type))
                return [kind, array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]
            return ["opaque"]
        if isinstance(value, float | int | str):
            return value
        if isinstance(value, complex):
            return ["complex", value.real, value.imag]
        for name, collection in COLLECTIONS.items():
            if isinstance(value, collection):
                return [name, *map(self._encoded, value)]
        if isinstance(value, dict | SimpleNamespace):
            kind, items = ("dict", value) if isinstance(value, dict) else ("namespace", vars(value))
            return [kind, *(self._encoded(item) for item in items.items())]
        if callable(value):
            self.handles.append(value)
            return ["handle", len(self.handles) - 1]
        return ["opaque"]

    def _decoded(self, data: Any) -> Any:
        match data:
            case None | float() | int() | str():
                return data
            case ["array" | "scalar" as kind, str(dtype), shape, content] if np.dtype(dtype).kind in NUMERIC:
                array = np.frombuffer(base64.b64decode(content), dtype).reshape(shape)
                return array.copy() if kind == "array" else array[()]
            case ["complex", real, imaginary]:
                return complex(real, imaginary)
            case [kind, *items] if kind in COLLECTIONS:
                return COLLECTIONS[kind](map(self._decoded, items))
            case ["dict" | "namespace" as kind, *items]:
                mapping = dict(map(self._decoded, items))
                return mapping if kind == "dict" else SimpleNamespace(**mapping)
            case ["handle", int(handle)]:
                return self.remote(handle)
        return Opaque()
