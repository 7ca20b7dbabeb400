"""FarmHash's Fingerprint64, which decides TensorFlow's hash buckets."""

from __future__ import annotations

_K0, _K1, _K2 = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0x9AE16A3B2F90404F
_MASK = 2**64 - 1


def _word(data: bytes, start: int, size: int = 8) -> int:
    return int.from_bytes(data[start:][:size], "little")


def _rotate(value: int, bits: int) -> int:
    value &= _MASK
    return (value >> bits | value << 64 - bits) & _MASK


def _mix(value: int) -> int:
    value &= _MASK
    return value ^ value >> 47


def _pair(u: int, v: int, factor: int) -> int:
    return _mix((v ^ _mix((u ^ v) * factor)) * factor) * factor & _MASK


def _block(data: bytes, start: int, a: int, b: int) -> tuple[int, int]:
    w, x, y, z = (_word(data, start + place) for place in range(0, 32, 8))
    return (a + w + x + y + z) & _MASK, (
        _rotate(b + a + w + z, 21) + _rotate(a + w + x + y, 44) + a + w
    ) & _MASK


def _short(data: bytes) -> int:
    size, factor = len(data), _K2 + 2 * len(data)
    if size >= 8:
        a, b = _word(data, 0) + _K2, _word(data, -8)
        return _pair(_rotate(b, 37) * factor + a, (_rotate(a, 25) + b) * factor, factor)
    if size >= 4:
        return _pair(size + (_word(data, 0, 4) << 3), _word(data, -4, 4), factor)
    if not size:
        return _K2
    return _mix((data[0] + (data[size // 2] << 8)) * _K2 ^ (size + (data[-1] << 2)) * _K0) * _K2 & _MASK


def _medium(data: bytes) -> int:
    factor = _K2 + 2 * len(data)
    a, b, c = _word(data, 0) * (_K1 if len(data) <= 32 else _K2), _word(data, 8), _word(data, -8) * factor
    y = _rotate(a + b, 43) + _rotate(c, 30) + _word(data, -16) * _K2
    z = _pair(y, a + _rotate(b + _K2, 18) + c, factor)
    if len(data) <= 32:
        return z
    e, f = _word(data, 16) * factor, _word(data, 24)
    g, h = (y + _word(data, -32)) * factor, (z + _word(data, -24)) * factor
    return _pair(_rotate(e + f, 43) + _rotate(g, 30) + h, e + _rotate(f + a, 18) + g, factor)


def _long(data: bytes) -> int:
    y = 81 * _K1 + 113
    x, z, v, w = 81 * _K2 + _word(data, 0), _mix(y * _K2 + 113) * _K2, (0, 0), (0, 0)
    factor, weight = _K1, 1
    blocks = [data[start : start + 64] for start in range(0, len(data) - 64, 64)]
    for place, block in enumerate([*blocks, data[-64:]]):
        if place == len(blocks):
            factor, weight, extra = _K1 + ((z & 0xFF) << 1), 9, (len(data) - 1) & 63
            v = v[0] + w[0] + extra, v[1]
            w = w[0] + extra + v[0], w[1]
        x = _rotate(x + y + v[0] + _word(block, 8), 37) * factor ^ w[1] * weight
        y = _rotate(y + v[1] + _word(block, 48), 42) * factor + v[0] * weight + _word(block, 40)
        z = _rotate(z + w[0], 33) * factor
        v, w = _block(block, 0, v[1] * factor, x + w[0]), _block(block, 32, z + w[1], y + _word(block, 16))
        x, z = z, x
    return _pair(_pair(v[0], w[0], factor) + _mix(y) * _K0 + z, _pair(v[1], w[1], factor) + x, factor)


def fingerprint64(data: bytes) -> int:
    return _short(data) if len(data) <= 16 else _medium(data) if len(data) <= 64 else _long(data)
