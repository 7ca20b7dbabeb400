"""keras.optimizers.legacy: the rules from before Keras 2.11, whatever the version."""

from __future__ import annotations

from .keras import SGD, Adadelta, Adagrad, Adam, Adamax, Ftrl, Nadam, RMSprop


class LegacySGD(SGD):
    generation = "legacy"
    saved_as = "SGD"


class LegacyAdam(Adam):
    generation = "legacy"
    saved_as = "Adam"


class LegacyRMSprop(RMSprop):
    generation = "legacy"
    saved_as = "RMSprop"


class LegacyAdagrad(Adagrad):
    generation = "legacy"
    saved_as = "Adagrad"


class LegacyAdadelta(Adadelta):
    generation = "legacy"
    saved_as = "Adadelta"


class LegacyAdamax(Adamax):
    generation = "legacy"
    saved_as = "Adamax"


class LegacyNadam(Nadam):
    generation = "legacy"
    saved_as = "Nadam"


class LegacyFtrl(Ftrl):
    generation = "legacy"
    saved_as = "Ftrl"
