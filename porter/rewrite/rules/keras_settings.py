"""Keras's settings are constants in a program that never sets them."""

from __future__ import annotations

import ast

from porter.rewrite.context import Rewrite
from porter.rewrite.conversions import fixed_setting
from porter.rewrite.rules import rule


@rule(ast.Call)
def setting_as_constant(rewrite: Rewrite, node: ast.Call) -> ast.expr | None:
    if (value := fixed_setting(rewrite, node)) is None:
        return None
    rewrite.converted += 1
    return ast.Constant(value)
