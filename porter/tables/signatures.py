"""Signatures, and the binding of a call's arguments to them."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field, replace


class BindingError(Exception):
    """The call does not fit the signature."""


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: ast.expr | None = None
    default: ast.expr | None = None
    keyword_only: bool = False

    @property
    def role(self) -> str:
        """How a native form receives the argument."""
        if self.name == "name":
            return "ignored"
        return self.annotation.id if isinstance(self.annotation, ast.Name) else ""


@dataclass
class Binding:
    """A call's arguments by parameter name, in the order they are evaluated."""

    named: dict[str, ast.expr] = field(default_factory=dict)
    rest: list[ast.expr] = field(default_factory=list)
    extra: dict[str, ast.expr] = field(default_factory=dict)
    unpacks: bool = False  # the call has *args or **kwargs, so `named` may be incomplete


@dataclass
class Signature:
    parameters: dict[str, Parameter]
    rest: Parameter | None = None
    extra: Parameter | None = None

    @classmethod
    def parse(cls, text: str) -> Signature:
        function = ast.parse(f"def f({text}): pass").body[0]
        assert isinstance(function, ast.FunctionDef)
        return cls.of(function.args)

    @classmethod
    def of(cls, arguments: ast.arguments, skip: int = 0) -> Signature:
        """Read a definition's parameters, less the first `skip`."""
        positional = arguments.posonlyargs + arguments.args
        defaults = [None] * (len(positional) - len(arguments.defaults)) + [*arguments.defaults]
        found = [Parameter(a.arg, a.annotation, d) for a, d in zip(positional, defaults)][skip:]
        keywords = zip(arguments.kwonlyargs, arguments.kw_defaults)
        found += [Parameter(a.arg, a.annotation, d, keyword_only=True) for a, d in keywords]
        rest, extra = (
            Parameter(a.arg, a.annotation) if a else None for a in (arguments.vararg, arguments.kwarg)
        )
        return cls({p.name: p for p in found}, rest, extra)

    @property
    def positional(self) -> list[str]:
        return [p.name for p in self.parameters.values() if not p.keyword_only]

    def forwarding_to(self, base: Signature) -> Signature:
        """The parameters that a caller may use, when this one passes its **kwargs on to `base`."""
        optional = ast.Constant(None)
        inherited = {
            name: replace(p, keyword_only=p.keyword_only or not self.rest, default=p.default or optional)
            for name, p in base.parameters.items()
            if name not in self.parameters
        }
        return Signature(self.parameters | inherited, self.rest, base.extra)

    def bind(self, call: ast.Call, renamed: Mapping[str, str] | None = None) -> Binding:
        binding, positional = Binding(), self.positional
        for place, argument in enumerate(call.args):
            binding.unpacks |= isinstance(argument, ast.Starred)
            if place < len(positional) and not binding.unpacks:
                binding.named[positional[place]] = argument
            elif self.rest or binding.unpacks:
                binding.rest.append(argument)
            else:
                raise BindingError(f"takes at most {len(positional)} positional arguments")
        for keyword in call.keywords:
            if keyword.arg is None:
                binding.unpacks = True
                continue
            name = (renamed or {}).get(keyword.arg, keyword.arg)
            if name in binding.named:
                raise BindingError(f"gets `{name}` twice")
            if name in self.parameters:
                binding.named[name] = keyword.value
            elif self.extra:
                binding.extra[name] = keyword.value
            elif name == "name":
                binding.named[name] = keyword.value
            else:
                raise BindingError(f"has no argument `{name}` that porter knows")
        if not binding.unpacks:
            for parameter in self.parameters.values():
                if parameter.default is None and parameter.name not in binding.named:
                    raise BindingError(f"needs the argument `{parameter.name}`")
        return binding
