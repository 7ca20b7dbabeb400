"""Turns a bound call into one of its row's native forms, or into a call of its support function."""

from __future__ import annotations

import ast

from porter.analysis.kinds import NONE, Array, Tensor, has, is_all, is_number, is_scalar
from porter.rewrite import conversions
from porter.rewrite.code import NotLiteral, is_simple, is_source, literal
from porter.rewrite.context import Rewrite, SupportReference
from porter.rewrite.guards import Guard
from porter.tables import Form, Parameter, Row, Signature
from porter.tables.signatures import Binding, BindingError


class _Unfit(Exception):
    """The form does not apply to this call."""


def native_form(rewrite: Rewrite, row: Row, binding: Binding) -> ast.expr | None:
    if binding.unpacks or binding.extra or row.signature is None:
        return None
    if row.support and rewrite.facts.dialect.graph and _takes_layer_weight(rewrite, binding):
        return None
    for form in row.native:
        if rewrite.target in form.code:
            try:
                return _Filling(rewrite, row, row.signature, binding, form).fill()
            except _Unfit:
                continue
    return None


def _takes_layer_weight(rewrite: Rewrite, binding: Binding) -> bool:
    """A Keras layer's weight is no node, so an operator on it would run while the graph is built."""
    kinds = (kind for value in binding.named.values() if is_source(value) for kind in rewrite.value(value))
    return any(isinstance(kind, Tensor) and kind.variable and kind.frozen for kind in kinds)


def _is_default(argument: ast.expr, parameter: Parameter | None) -> bool:
    written = literal(argument)
    return parameter is not None and written is not NotLiteral and written == literal(parameter.default)


class _Filling:
    def __init__(
        self, rewrite: Rewrite, row: Row, signature: Signature, binding: Binding, form: Form
    ) -> None:
        self.rewrite, self.row, self.signature, self.form = rewrite, row, signature, form
        self.code = form.code[rewrite.target]
        self.given = {name: node for name, node in binding.named.items() if name in signature.parameters}
        self.roles = {name: parameter.role for name, parameter in signature.parameters.items()}
        if signature.rest:
            self.given[signature.rest.name] = ast.List(binding.rest)
            self.roles[signature.rest.name] = signature.rest.role
        self.defaults = {
            n: p.default for n, p in signature.parameters.items() if n not in self.given and p.default
        }
        self.uses = [
            node.id for node in _in_order(self.code) if isinstance(node, ast.Name) and node.id in self.roles
        ]

    def fill(self) -> ast.expr:
        if self.form.when and not Guard(self.rewrite, self.given | self.defaults, self.roles).holds(
            self.form.when
        ):
            raise _Unfit
        self._check_arguments_survive()
        holes = {name: self._default(name) for name in self.defaults if name in self.uses}
        holes |= self._shared_tensors()
        holes |= {
            n: self._converted(n, node) for n, node in self.given.items() if n in self.uses and n not in holes
        }
        wrapped = sum(isinstance(getattr(hole, "func", None), SupportReference) for hole in holes.values())
        twice = any(
            self.uses.count(n) > 1 and hole is not self.given.get(n, hole) for n, hole in holes.items()
        )
        if self.row.support and (wrapped > 1 or twice):
            raise _Unfit  # one support call reads better than several conversions
        made = self.rewrite.code(self.code, **holes)
        omitted = [
            holes[n]
            for n, default in self.defaults.items()
            if n in holes and literal(default) in (None, False) and type(literal(default)) is not int
        ]
        for node in _new_nodes(made):
            if isinstance(node, ast.Call):
                node.keywords = [k for k in node.keywords if not any(k.value is hole for hole in omitted)]
                node.args = [e for a in node.args for e in (a.value.elts if _spreads_list(a) else [a])]  # type: ignore[attr-defined]
        return made

    def _check_arguments_survive(self) -> None:
        guarded = (
            {n.id for n in ast.walk(self.form.when) if isinstance(n, ast.Name)} if self.form.when else set()
        )
        for name, node in self.given.items():
            count = self.uses.count(name)
            needless = self.roles[name] == "ignored" or _is_default(node, self.signature.parameters.get(name))
            if count == 0 and not (
                needless or (name in guarded and not self._acts(node)) or literal(node) == []
            ):
                raise _Unfit
            if (
                count > 1
                and not (is_simple(node) or literal(node) is not NotLiteral)
                and (self.row.support or self._acts(node))
            ):
                raise _Unfit
        builtins = {n.id for n in ast.walk(self.code) if isinstance(n, ast.Name) and n.id not in self.roles}
        if (
            self.row.support
            and builtins & {"list", "tuple", "len", "int", "float", "range", "sum"} & self.rewrite.bound_names
        ):
            raise _Unfit  # the user's name hides the built-in
        if "sum" in builtins and any(conversions.is_node(self.rewrite, n) for n in self.given.values()):
            raise _Unfit  # it would make a node of each addition
        if self.row.support and self._is_several_symbolic_ops():
            raise _Unfit
        acting = [name for name, node in self.given.items() if name in self.uses and self._acts(node)]
        if acting != [name for name in self.uses if name in acting] and self.row.support:
            raise _Unfit
        for part in ast.walk(self.code):
            match part:  # a node's shape is the static one, with unknown sizes
                case ast.Attribute(ast.Name(name), "shape" | "ndim") if name in self.given:
                    if conversions.is_node(self.rewrite, self.given[name]):
                        raise _Unfit
        if (
            self.rewrite.facts.dialect.graph
            and any(_is_identity_test(node) for node in ast.walk(self.code))
            and self.row.support
        ):
            raise _Unfit

    def _is_several_symbolic_ops(self) -> bool:
        """Keras orders a model's layers by depth, counted in ops, so one op must stay one."""
        steps = sum(isinstance(n, (ast.Call, ast.BinOp, ast.Subscript)) for n in ast.walk(self.code))
        steps += sum(isinstance(n, ast.Attribute) and n.attr in ("T", "mT") for n in ast.walk(self.code))
        symbolic = any(conversions.is_node(self.rewrite, node) for node in self.given.values())
        return steps > 1 and symbolic and not self.rewrite.facts.dialect.graph

    def _acts(self, node: ast.expr) -> bool:
        """Whether evaluating an argument may draw random numbers or change something."""
        for inner in ast.walk(node):
            if isinstance(inner, ast.Call) and getattr(inner.func, "id", "") not in (
                "len",
                "int",
                "float",
                "range",
            ):
                row = self.rewrite.facts.row(inner)
                if row is None or row.stateful:
                    return True
        return False

    def _default(self, name: str) -> ast.expr:
        default = self.defaults[name]
        if self.roles[name] == "dtype" and literal(default) is not None:
            return conversions.dtype_code(self.rewrite, ast.unparse(default).strip("'").rpartition(".")[2])
        return self.rewrite.code(default)

    def _converted(self, name: str, node: ast.expr) -> ast.expr:
        role, rewrite = self.roles[name], self.rewrite
        if literal(node) is None:
            return node
        if role == "index" and is_number(rewrite.value(node), ("int",)):
            return node
        if role == "index" and is_all(rewrite.value(node), Array) and not rewrite.program.reverses_arrays:
            return node
        if role in ("free", "index"):
            self._refuse_maybe_none(name, node)
            return conversions.as_tensor(rewrite, node)
        if role in ("ints", "shape"):
            return conversions.as_ints(rewrite, node, sequence=role == "shape")
        if role == "dtype":
            return conversions.as_dtype(rewrite, node)
        if role == "number" and not is_number(rewrite.value(node)):
            raise _Unfit
        return node

    def _refuse_maybe_none(self, name: str, node: ast.expr) -> None:
        parameter, value = self.signature.parameters.get(name), self.rewrite.value(node)
        optional = (
            parameter is not None and parameter.default is not None and literal(parameter.default) is None
        )
        if optional and (
            value & NONE
            or (not has(value, Tensor) and Guard(self.rewrite, {name: node}, {})._is_none(node) is not False)
        ):
            raise _Unfit

    def _shared_tensors(self) -> dict[str, ast.expr]:
        """Convert the operands that share a dtype, which the first proved tensor among them decides."""
        rewrite = self.rewrite
        sharing = ("tensor", "operand", "tensors")
        group = {
            n: node
            for n, node in self.given.items()
            if self.roles[n] in sharing and literal(node) is not None
        }
        members: list[ast.expr] = []
        for name, node in group.items():
            self._refuse_maybe_none(name, node)
            if self.roles[name] != "tensors":
                members.append(node)
            elif isinstance(node, (ast.List, ast.Tuple)) and not any(
                isinstance(e, ast.Starred) for e in node.elts
            ):
                members += node.elts
            elif not conversions.is_tensor_list(rewrite, node):
                raise _Unfit
        numbers = [
            n
            for name, n in group.items()
            if self.roles[name] == "operand" and all(map(is_scalar, rewrite.value(n)))
        ]
        numbers = [n for n in numbers if rewrite.target == "torch" or is_number(rewrite.value(n))]
        numbers = numbers[1:] if len(numbers) == len(members) else numbers
        pending = [
            node for node in members if node not in numbers and not conversions.is_tensor(rewrite, node)
        ]
        dtype = self._shared_dtype(members, pending) if pending else None
        made = {node: conversions.as_tensor(rewrite, node, dtype) for node in pending}
        if (
            self.row.support
            and sum(isinstance(getattr(m, "func", None), SupportReference) for m in made.values()) > 1
        ):
            raise _Unfit
        holes = {}
        for name, node in group.items():
            listed = self.roles[name] == "tensors" and any(e in made for e in getattr(node, "elts", ()))
            holes[name] = ast.List([made.get(e, e) for e in node.elts]) if listed else made.get(node, node)  # type: ignore[attr-defined]
        return {name: hole for name, hole in holes.items() if name in self.uses}

    def _shared_dtype(self, members: list[ast.expr], pending: list[ast.expr]) -> str | ast.expr | None:
        rewrite = self.rewrite
        tensors = [node for node in members if conversions.is_tensor(rewrite, node)]
        found = [dtype for node in tensors if (dtype := conversions.dtype_beside(rewrite, node))]
        if found:
            return min(found, key=lambda dtype: not isinstance(dtype, str))
        if (
            not tensors
            and len(pending) == 1
            and (pending[0] is members[0] or not is_number(rewrite.value(members[0])))
        ):
            return None
        dtypes = {conversions.dtype_of(rewrite, node) for node in pending}
        if self.row.support and (tensors or len(dtypes) > 1 or None in dtypes):
            raise _Unfit
        return None


def _is_identity_test(node: ast.AST) -> bool:
    """TensorFlow 1 compares tensors by identity with ==, and so do the nodes of the deferred graph."""
    return isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Eq, ast.NotEq))


def _spreads_list(node: ast.expr) -> bool:
    return (
        isinstance(node, ast.Starred)
        and isinstance(node.value, (ast.List, ast.Tuple))
        and bool(node.value.elts)
    )


def _in_order(node: ast.AST) -> list[ast.Name]:
    return sorted(
        (n for n in ast.walk(node) if isinstance(n, ast.Name)), key=lambda n: (n.lineno, n.col_offset)
    )


def _new_nodes(node: ast.AST) -> list[ast.AST]:
    return (
        []
        if is_source(node)
        else [node, *(n for child in ast.iter_child_nodes(node) for n in _new_nodes(child))]
    )


def support_call(
    rewrite: Rewrite, row: Row, node: ast.Call, signature: Signature, binding: Binding
) -> ast.Call:
    """Pass the arguments on as they are written, by keyword where the support function's order differs."""
    assert row.support
    definition = rewrite.facts.support(row)
    own = (definition and definition.signature()) or signature
    names = {argument: name for name, argument in binding.named.items()}
    args: list[ast.expr] = []
    keywords: list[ast.keyword] = []
    written = [(None, argument) for argument in node.args] + [(k.arg or "**", k.value) for k in node.keywords]
    for place, (keyword, argument) in enumerate(written):
        name = names.get(argument)
        parameter = signature.parameters.get(name or "")
        if name is None:
            if keyword:
                keywords.append(ast.keyword(None if keyword == "**" else keyword, argument))
            else:
                args.append(argument)
        elif keyword is None and place == len(args) and _takes_at(own, signature, place, name):
            args.append(argument)
        elif name in own.parameters or (
            own.extra and (name != "name" or isinstance(definition and definition.node, ast.ClassDef))
        ):
            keywords.append(ast.keyword(name, argument))
        elif not (
            name == "name" or (parameter and parameter.role == "ignored") or _is_default(argument, parameter)
        ):
            raise BindingError(f"is not ported with the argument `{name}`")
    return ast.Call(SupportReference(row.support), args, keywords)


def _takes_at(own: Signature, theirs: Signature, place: int, name: str) -> bool:
    """Whether the support function takes parameter `name` at this position, under that name or its own."""
    if place >= len(own.positional):
        return own.rest is not None and name not in own.parameters and name != "name"
    there = own.positional[place]
    return there == name or (there not in theirs.parameters and name not in own.parameters and name != "name")
