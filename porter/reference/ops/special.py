"""Special functions, one element at a time in double precision."""

# Gradient rules name functions that are defined further down.
# mypy: disable-error-code="has-type"
from __future__ import annotations

import math
import statistics
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core import (
    Tensor,
    primitive,
    tensor,
    tensors,
)
from ..core import primitives as P
from ..registry import api
from .elementwise import log1p

Array = np.ndarray
_ROOT_PI = math.sqrt(math.pi)


def _each(function: Callable[..., float], *arrays: Array) -> Array:
    """Apply a function of floats. It gives NaN outside its domain."""

    def guarded(*values: float) -> float:
        try:
            return function(*map(float, values))
        except (ValueError, ZeroDivisionError):
            return math.nan

    return np.vectorize(guarded, otypes=[float])(*arrays).astype(arrays[0].dtype)


@api("tf.math.erf")
@primitive(lambda g, r, x: g * (2 / _ROOT_PI) * P.exp(-x * x))
def erf(x: Array) -> Array:
    return _each(math.erf, x)


@api("tf.math.erfc")
@primitive(lambda g, r, x: g * (-2 / _ROOT_PI) * P.exp(-x * x))
def erfc(x: Array) -> Array:
    return _each(math.erfc, x)


def _quantile(p: float) -> float:
    return math.copysign(math.inf, p - 0.5) if p in (0, 1) else statistics.NormalDist().inv_cdf(p)


@api("tf.math.ndtri")
@primitive(lambda g, r, x: g * math.sqrt(2 * math.pi) * P.exp(r * r / 2))
def ndtri(x: Array) -> Array:
    return _each(_quantile, x)


@api("tf.math.erfinv")
@primitive(lambda g, r, x: g * (_ROOT_PI / 2) * P.exp(r * r))
def erfinv(x: Array) -> Array:
    return _each(lambda value: _quantile((value + 1) / 2) / math.sqrt(2), x)


@api("tf.math.erfcinv")
def erfcinv(x: Any) -> Tensor:
    return ndtri(tensor(x) * 0.5) / -math.sqrt(2)


@api("tf.math.lgamma")
@primitive(lambda g, r, x: g * digamma(x))
def lgamma(x: Array) -> Array:
    return _each(lambda value: math.inf if value <= 0 and value.is_integer() else math.lgamma(value), x)


def _digamma(x: float) -> float:
    if x <= 0:
        return math.nan if x.is_integer() else _digamma(1 - x) - math.pi / math.tan(math.pi * x)
    far = x + 60
    tail = math.log(far) - 1 / (2 * far) - 1 / (12 * far**2) + 1 / (120 * far**4) - 1 / (252 * far**6)
    return tail - math.fsum(1 / (x + step) for step in range(60))


@api("tf.math.digamma")
@primitive(lambda g, r, x: g * polygamma(1, x))
def digamma(x: Array) -> Array:
    return _each(_digamma, x)


def _zeta(s: float, q: float) -> float:
    if s <= 1:
        return math.inf if s == 1 else math.nan
    far = q + 300
    tail = far / (s - 1) + 0.5 + s / (12 * far) - s * (s + 1) * (s + 2) / (720 * far**3)
    return math.fsum(math.pow(q + step, -s) for step in range(300)) + tail * math.pow(far, -s)


@api("tf.math.zeta")
@primitive(None, lambda g, r, x, q: -g * x * zeta(x + 1, q))
def zeta(x: Array, q: Array) -> Array:
    return _each(_zeta, x, q)


@api("tf.math.polygamma")
@primitive(None, lambda g, r, a, x: g * polygamma(a + 1, x))
def polygamma(a: Array, x: Array) -> Array:
    return _each(
        lambda n, at: (-1) ** (n + 1) * math.gamma(n + 1) * _zeta(n + 1, at) if n else _digamma(at), a, x
    )


def _igamma_terms(a: float, x: float) -> Array:
    """The terms x^(a + n) e^-x / gamma(a + n + 1), whose sum is the function."""
    orders = a + np.arange(int(x + 12 * math.sqrt(x) + 40))
    return np.exp(orders * np.log(x) - x - _each(math.lgamma, orders + 1))


def _igamma_slope(a: float, x: float) -> float:
    terms = _igamma_terms(a, x)
    return float(terms @ (math.log(x) - _each(_digamma, a + 1 + np.arange(len(terms))))) if x else 0.0


@api("tf.math.igamma")
@primitive(
    lambda g, r, a, x: g * _each(_igamma_slope, a.array, x.array),
    lambda g, r, a, x: g * P.exp((a - 1) * P.log(x) - x - lgamma(a)),
)
def igamma(a: Array, x: Array) -> Array:
    return _each(lambda order, at: 1.0 if at == math.inf else math.fsum(_igamma_terms(order, at)), a, x)


@api("tf.math.igammac")
def igammac(a: Any, x: Any) -> Tensor:
    a, x = tensors(a, x)
    return P.cast(1 - igamma(P.cast(a, "float64"), P.cast(x, "float64")), x.dtype)


def _betainc(a: float, b: float, x: float) -> float:
    if x > (a + 1) / (a + b + 2):
        return 1 - _betainc(b, a, 1 - x)
    term, total, n = 1.0, 0.0, 0
    while term > 1e-17 * total:
        total, term, n = total + term, term * x * (a + b + n) / (a + 1 + n), n + 1
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return x and total * math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / a


def _beta_density(g: Tensor, r: Tensor, a: Tensor, b: Tensor, x: Tensor) -> Tensor:
    return g * P.exp((a - 1) * P.log(x) + (b - 1) * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b))


@api("tf.math.betainc")
@primitive(None, None, _beta_density)
def betainc(a: Array, b: Array, x: Array) -> Array:
    return _each(_betainc, a, b, x)


@api("tf.math.lbeta")
def lbeta(x: Any) -> Tensor:
    return P.reduce_sum(lgamma(x), -1) - lgamma(P.reduce_sum(x, -1))


def _scaled_bessel_rule(g: Tensor, r: Tensor, x: Tensor, order: int) -> Tensor:
    return g * ((_scaled_bessel(x, order - 1) + _scaled_bessel(x, order + 1)) / 2 - P.sign(x) * r)


@primitive(_scaled_bessel_rule)
def _scaled_bessel(x: Array, order: int) -> Array:
    """Bessel's integral over half a circle, for which the midpoint rule converges at once."""
    count = 64 + 8 * int(math.sqrt(np.abs(x).max(initial=0)))
    angles = (np.arange(count) + 0.5) * np.pi / count
    integrand = np.exp(np.multiply.outer(x, np.cos(angles)) - np.abs(x)[..., None]) * np.cos(order * angles)
    return integrand.mean(-1).astype(x.dtype)


@api("tf.math.bessel_i0e")
def bessel_i0e(x: Any) -> Tensor:
    return _scaled_bessel(x, 0)


@api("tf.math.bessel_i1e")
def bessel_i1e(x: Any) -> Tensor:
    return _scaled_bessel(x, 1)


@api("tf.math.bessel_i0")
def bessel_i0(x: Any) -> Tensor:
    return bessel_i0e(x) * P.exp(P.absolute(x))


@api("tf.math.bessel_i1")
def bessel_i1(x: Any) -> Tensor:
    return bessel_i1e(x) * P.exp(P.absolute(x))
