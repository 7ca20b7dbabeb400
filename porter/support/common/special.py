"""Special functions. Those that a target lacks, or cannot differentiate, are summed in float64."""

from __future__ import annotations

import math

from .creation import broadcast
from .elementwise import fill_where
from .kinds import TensorLike
from .native import TARGET, Tensor, convert, xp
from .tensors import tensor, tensors

_EPSILON = 1e-15
_MOST_TERMS = 2000
# B(2k) / (2k)!, for the Euler-Maclaurin tail of the zeta function.
_BERNOULLI = (1 / 12, -1 / 720, 1 / 30240, -1 / 1209600, 1 / 47900160, -691 / 1307674368000)


def _wide(*values: Tensor) -> list[Tensor]:
    return broadcast(*(convert(value, xp.float64) for value in values))


def _settled(change: Tensor, total: Tensor) -> bool:
    return not bool((xp.abs(change) > _EPSILON * xp.abs(total)).any())


def _lower_gamma_series(a: Tensor, x: Tensor) -> Tensor:
    term = total = 1 / a
    for n in range(1, _MOST_TERMS):
        term = term * x / (a + n)
        total = total + term
        if n % 8 == 0 and _settled(term, total):
            return total
    raise NotImplementedError("the incomplete gamma function is not ported for arguments this large")


def _upper_gamma_fraction(a: Tensor, x: Tensor) -> Tensor:
    """Legendre's continued fraction, by Lentz's method."""
    total = lower = 1 / (x + 1 - a)
    upper = xp.full_like(x, 1e30)
    for n in range(1, _MOST_TERMS):
        numerator, denominator = n * (a - n), x + (2 * n + 1) - a
        lower, upper = 1 / (denominator + numerator * lower), denominator + numerator / upper
        total = total * lower * upper
        if n % 32 == 0 and _settled((lower * upper - 1) * total, total):
            return total
    raise NotImplementedError("the incomplete gamma function is not ported for arguments this large")


def _incomplete_gamma(a: Tensor, x: Tensor, upper: bool) -> Tensor:
    dtype, (a, x) = x.dtype, _wide(a, x)
    zero, infinite = x == 0, x == math.inf
    x = fill_where(zero | infinite, 1, x)
    small = x < a + 1
    scale = xp.exp(a * xp.log(x) - x - xp.lgamma(a))
    below = scale * _lower_gamma_series(a, fill_where(~small, 0, x))
    above = scale * _upper_gamma_fraction(a, xp.where(small, 2 * a + 10, x))
    value = xp.where(small, 1 - below, above) if upper else xp.where(small, below, 1 - above)
    return convert(fill_where(zero, int(upper), fill_where(infinite, int(not upper), value)), dtype)


def igamma(a: TensorLike, x: TensorLike) -> Tensor:
    a, x = tensors(a, x)
    if TARGET == "torch" and not a.requires_grad:
        return xp.special.gammainc(a, x)
    return _incomplete_gamma(a, x, upper=False)


def igammac(a: TensorLike, x: TensorLike) -> Tensor:
    a, x = tensors(a, x)
    if TARGET == "torch" and not a.requires_grad:
        return xp.special.gammaincc(a, x)
    return _incomplete_gamma(a, x, upper=True)


def betainc(a: TensorLike, b: TensorLike, x: TensorLike) -> Tensor:
    """As in TensorFlow, only `x` has a gradient."""
    a, b, x = tensors(a, b, x)
    dtype, (a, b, x) = x.dtype, _wide(a.detach(), b.detach(), x)
    mirrored = x > (a + 1) / (a + b + 2)
    a, b, x = xp.where(mirrored, b, a), xp.where(mirrored, a, b), xp.where(mirrored, 1 - x, x)
    total = lower = 1 / (1 - (a + b) * x / (a + 1))
    upper = xp.ones_like(x)
    for n in range(1, _MOST_TERMS):
        even = n * (b - n) * x / ((a + 2 * n - 1) * (a + 2 * n))
        odd = -(a + n) * (a + b + n) * x / ((a + 2 * n) * (a + 2 * n + 1))
        for numerator in (even, odd):
            lower, upper = 1 / (1 + numerator * lower), 1 + numerator / upper
            total = total * lower * upper
        if n % 16 == 0 and _settled((lower * upper - 1) * total, total):
            break
    else:
        raise NotImplementedError("betainc is not ported for arguments this large")
    log_beta = xp.lgamma(a) + xp.lgamma(b) - xp.lgamma(a + b)
    value = xp.exp(a * xp.log(x) + b * xp.log1p(-x) - log_beta) * total / a
    return convert(xp.where(mirrored, 1 - value, value), dtype)


def _zeta(x: Tensor, q: Tensor) -> Tensor:
    far = q + 12
    total = sum((q + n) ** -x for n in range(12)) + far ** (1 - x) / (x - 1) + far**-x / 2
    term = x * far ** (-x - 1)
    for k, coefficient in enumerate(_BERNOULLI):
        total = total + coefficient * term
        term = term * (x + 2 * k + 1) * (x + 2 * k + 2) / (far * far)
    return fill_where(x < 1, math.nan, total)


def zeta(x: TensorLike, q: TensorLike) -> Tensor:
    x, q = tensors(x, q)
    return convert(_zeta(*_wide(x.detach(), q)), q.dtype)


def polygamma(a: TensorLike, x: TensorLike) -> Tensor:
    a, x = tensors(a, x)
    dtype, (a, x) = x.dtype, _wide(a.detach(), x)
    order = fill_where(a == 0, 1, a)
    higher = (2 * (order % 2) - 1) * xp.exp(xp.lgamma(order + 1)) * _zeta(order + 1, x)
    return convert(xp.where(a == 0, xp.digamma(x), higher), dtype)


def erfc(x: TensorLike) -> Tensor:
    x = tensor(x)
    if TARGET == "torch":
        return xp.erfc(x)
    (wide,) = _wide(x)
    far = wide > 2
    # Beyond 2, 1 - erf(x) loses its digits.
    squared = fill_where(~far, 2, wide) ** 2
    tail = _incomplete_gamma(xp.full([], 0.5, dtype=xp.float64), squared, upper=True)
    return convert(xp.where(far, tail, 1 - xp.erf(wide)), x.dtype)


def ndtri(x: TensorLike) -> Tensor:
    x = tensor(x)
    if TARGET == "torch":
        return xp.special.ndtri(x)
    return convert(xp.erfinv(2 * convert(x, xp.float64) - 1) * math.sqrt(2), x.dtype)


def erfcinv(x: TensorLike) -> Tensor:
    return -ndtri(tensor(x) / 2) * math.sqrt(0.5)


def lbeta(x: TensorLike) -> Tensor:
    x = tensor(x)
    return xp.lgamma(x).sum(-1) - xp.lgamma(x.sum(-1))
