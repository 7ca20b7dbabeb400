"""tf.logging, on Python's logging."""

from __future__ import annotations

import logging
import sys
from collections import Counter
from typing import Any

DEBUG, INFO, WARN, ERROR, FATAL = logging.DEBUG, logging.INFO, logging.WARN, logging.ERROR, logging.FATAL
_CALLS: Counter[tuple[str, int]] = Counter()


def get_logger() -> logging.Logger:
    logger = logging.getLogger("tensorflow")
    if not logger.hasHandlers():
        logger.addHandler(handler := logging.StreamHandler())
        handler.setFormatter(logging.Formatter(logging.BASIC_FORMAT))
    return logger


def set_verbosity(v: int | str) -> None:
    get_logger().setLevel(v)


def get_verbosity() -> int:
    return get_logger().getEffectiveLevel()


def log_at(level: int, msg: Any, *args: Any) -> None:
    get_logger().log(level, msg, *args)


def log_debug(msg: Any, *args: Any) -> None:
    log_at(DEBUG, msg, *args)


def log_info(msg: Any, *args: Any) -> None:
    log_at(INFO, msg, *args)


def log_warning(msg: Any, *args: Any) -> None:
    log_at(WARN, msg, *args)


def log_error(msg: Any, *args: Any) -> None:
    log_at(ERROR, msg, *args)


def log_fatal(msg: Any, *args: Any) -> None:
    log_at(FATAL, msg, *args)


def log_if(level: int, msg: Any, condition: Any, *args: Any) -> None:
    if condition:
        log_at(level, msg, *args)


def _earlier_calls() -> int:
    """How often the line that called the caller has been here."""
    frame = sys._getframe(2)
    _CALLS[line := (frame.f_code.co_filename, frame.f_lineno)] += 1
    return _CALLS[line] - 1


def log_every_n(level: int, msg: Any, n: int, *args: Any) -> None:
    log_if(level, msg, _earlier_calls() % n == 0, *args)


def log_first_n(level: int, msg: Any, n: int, *args: Any) -> None:
    log_if(level, msg, _earlier_calls() < n, *args)
