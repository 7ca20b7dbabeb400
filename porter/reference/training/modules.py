"""tf.Module."""

from __future__ import annotations

from typing import Any

from porter.support.plain.modules import ModuleLogic

from ..core import Variable
from ..registry import api


@api("tf.Module")
class Module(ModuleLogic):
    def _is_variable(self, value: Any) -> bool:
        return isinstance(value, Variable)

    def _is_trainable(self, variable: Any) -> bool:
        return variable.trainable
