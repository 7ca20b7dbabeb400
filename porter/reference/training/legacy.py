"""keras.optimizers.legacy: the rules from before Keras 2.11, whatever the version."""

from __future__ import annotations

from ..registry import api
from .optimizers import SGD, Adadelta, Adagrad, Adam, Adamax, Ftrl, Nadam, RMSprop


@api("tf.keras.optimizers.legacy.SGD")
class LegacySGD(SGD):
    generation = "legacy"
    saved_as = "SGD"


@api("tf.keras.optimizers.legacy.Adam")
class LegacyAdam(Adam):
    generation = "legacy"
    saved_as = "Adam"


@api("tf.keras.optimizers.legacy.RMSprop")
class LegacyRMSprop(RMSprop):
    generation = "legacy"
    saved_as = "RMSprop"


@api("tf.keras.optimizers.legacy.Adagrad")
class LegacyAdagrad(Adagrad):
    generation = "legacy"
    saved_as = "Adagrad"


@api("tf.keras.optimizers.legacy.Adadelta")
class LegacyAdadelta(Adadelta):
    generation = "legacy"
    saved_as = "Adadelta"


@api("tf.keras.optimizers.legacy.Adamax")
class LegacyAdamax(Adamax):
    generation = "legacy"
    saved_as = "Adamax"


@api("tf.keras.optimizers.legacy.Nadam")
class LegacyNadam(Nadam):
    generation = "legacy"
    saved_as = "Nadam"


@api("tf.keras.optimizers.legacy.Ftrl")
class LegacyFtrl(Ftrl):
    generation = "legacy"
    saved_as = "Ftrl"
