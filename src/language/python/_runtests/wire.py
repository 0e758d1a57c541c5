"""Values to and from the wire format."""

from __future__ import annotations

import sys
from _struct import pack, unpack

from _runtests import BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__builtins__ = BUILTINS

MAX_DEPTH = 400
LONG_LIST = 32
CONSTANTS = {ord("n"): None, ord("t"): True, ord("f"): False}


def without_digit_limit(convert: Any, value: Any) -> Any:
    """Python refuses to convert very long integers, which are ordinary results here."""
    try:
        return convert(value)
    except ValueError:
        limit = sys.get_int_max_str_digits()
        sys.set_int_max_str_digits(0)
        try:
            return convert(value)
        finally:
            sys.set_int_max_str_digits(limit)


def decode(data: bytes) -> list[Any]:
    values, at = [], 0
    while at < len(data):
        value, at = _read(data, at)
        values.append(value)
    return values


def _read(data: bytes, at: int) -> tuple[Any, int]:
    end = data.index(b";", at)
    tag, header, at = data[at], data[at + 1 : end], end + 1
    if tag == 115:  # s
        end = at + int(header)
        return data[at:end].decode(), end
    if tag == 105:  # i
        return without_digit_limit(int, header), at
    if tag == 100:  # d
        return unpack(">d", bytes.fromhex(header.decode()))[0], at
    if tag in CONSTANTS:
        return CONSTANTS[tag], at
    count = int(header) * (2 if tag == 109 else 1)
    items = []
    if count > LONG_LIST and data[at] == 105:
        tokens = data[at : at + 22 * count].split(b";", count)[:-1]
        if len(tokens) == count and all(token[:1] == b"i" and len(token) < 99 for token in tokens):
            items = [int(token[1:]) for token in tokens]
            at += sum(map(len, tokens)) + count
    for _ in range(count - len(items)):
        item, at = _read(data, at)
        items.append(item)
    if tag == 108:  # l
        return items, at
    if tag == 109:  # m
        return dict(zip(map(_hashable, items[::2]), items[1::2])), at
    return (tuple(items) if tag == 117 else set(map(_hashable, items))), at


def _hashable(value: Any) -> Any:
    return tuple(map(_hashable, value)) if isinstance(value, (list, tuple)) else value


def show(value: object) -> str:
    """A value's printed form, even if its own code for that is broken."""
    try:
        return str(without_digit_limit(repr, value))
    except Exception:
        return f"<{type(value).__name__} that cannot be printed>"


class Encoder:
    """Reads values through the built-in types' own methods, so that no subclass can lie."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []
        self.open: set[int] = set()
        self.all_plain = True

    def add(self, value: Any) -> Encoder:
        kind, put = type(value), self.parts.append
        if issubclass(kind, str):
            self._text(b"s", value)
        elif value is None or kind is bool:
            put(b"n;" if value is None else b"t;" if value else b"f;")
        elif issubclass(kind, int):
            put(b"i%s;" % without_digit_limit(int.__repr__, value).encode())
        elif issubclass(kind, float):
            put(b"d%s;" % pack(">d", value).hex().encode())
        elif not self._collection(value) and not self._number_or_array(value):
            self.all_plain = False
            self._text(b"o", show(value)[:100_000])
        return self

    def _text(self, tag: bytes, text: str) -> None:
        body = str.encode(text, "utf-8", "surrogatepass")
        self.parts.append(b"%s%d;%s" % (tag, len(body), body))

    def _collection(self, value: Any) -> bool:
        kind = type(value)
        base = next((base for base in TAGS if issubclass(kind, base)), None)
        if base is None or id(value) in self.open or len(self.open) >= MAX_DEPTH:
            return False
        self.parts.append(b"%s%d;" % (TAGS[base], base.__len__(value)))
        if base is dict:
            items = [part for entry in dict.items(value) for part in entry]
        else:
            items = list(base.__iter__(value))
        if len(items) > LONG_LIST and set(map(type, items)) == {int}:
            self.parts.append(without_digit_limit((b"i%d;" * len(items)).__mod__, tuple(items)))
            return True
        self.open.add(id(value))
        for item in items:
            self.add(item)
        self.open.remove(id(value))
        return True

    def _number_or_array(self, value: Any) -> bool:
        def is_a(module: str, name: str) -> bool:
            return issubclass(type(value), getattr(sys.modules.get(module), name, ()))

        if is_a("numpy", "ndarray") or is_a("numpy", "generic"):
            plain = value.tolist()
            if type(plain) is type(value):
                return False
            self.add(plain)
        elif is_a("fractions", "Fraction") or (is_a("decimal", "Decimal") and value.is_finite()):
            self.parts.append(without_digit_limit(b"q%d/%d;".__mod__, value.as_integer_ratio()))
        else:
            return False
        return True


TAGS: dict[Any, bytes] = {list: b"l", tuple: b"u", dict: b"m", set: b"e", frozenset: b"e"}


def encode(*values: object) -> bytes:
    encoder = Encoder()
    for value in values:
        encoder.add(value)
    return b"".join(encoder.parts)
