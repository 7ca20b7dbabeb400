"""Follows calls into the user's functions and layers, and notes what each layer is given."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from porter.analysis import kinds
from porter.analysis.classes import declared_fields, forward_name, lineage, support_base
from porter.analysis.scopes import FUNCTIONS, Scope, parameters
from porter.rewrite.native_layers.arguments import is_pure, kind_of
from porter.rewrite.native_layers.running import layers, operations
from porter.rewrite.native_layers.running.builtins import ANYTHING, Builtins
from porter.rewrite.native_layers.running.expressions import KEEP_LOGITS
from porter.rewrite.native_layers.running.operations import ABSENT, Given
from porter.rewrite.native_layers.running.statements import Exits, TooLong, merged
from porter.rewrite.native_layers.running.values import (
    Constant,
    Data,
    Frame,
    Function,
    Instance,
    Items,
    Layer,
    Method,
    ShapeOf,
    Stream,
    Symbol,
    as_data,
    join_all,
    leaves,
    listed,
    number,
    plain,
)
from porter.rewrite.program import Program

_DEEPEST = 40
_STEPS_PER_CALL = 8  # one expression may call every layer of the program
_TRANSPARENT = {"function", "staticmethod", "classmethod", "property", "cached_property", "with_name_scope"}
_SAME_ELEMENTS = {"shuffle", "repeat", "prefetch", "cache", "take", "skip", "filter", "as_numpy_iterator"}
_RUN_THE_MODEL = {"fit", "predict", "evaluate", "predict_on_batch", "train_on_batch", "test_on_batch"}
_SIZED = {"Dense", "LayerNormalization", "Flatten"}


class Run(Builtins):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.instances, self.layers = [], []
        self.made: dict[Hashable, Any] = {}
        self.stack: tuple[Function, ...] = ()
        self.ran: set[Scope] = set()
        self.exposed: set[ast.Call | bool] = set()  # layers between a softmax and a model's result
        self.roots: set[Instance | Layer] = set()  # what is run from outside any layer
        self.reached: set[ast.Call] = set()  # make a layer that a script calls
        self.caller: Instance | Layer | None = None  # the innermost layer that is being called
        self.calls: dict[ast.Call, set[tuple[Any, Any]]] = {}  # the callers and layers of each call
        self.arguments: dict[ast.AST, list[Any]] = {}  # the values of each argument of such a call
        self._sizes: dict[Scope, list[ast.expr]] = {}

    def run_scripts(self) -> None:
        for path in sorted(self.facts.modules, key=lambda path: path in self.program.imported):
            self.run_module(path)
        self.reached = {layer.site for layer in self.layers if layer.inputs}

    def run_the_rest(self) -> None:
        """Run whatever the scripts did not call."""
        facts = self.facts
        self.frame = self.frames[next(iter(facts.modules.values()))]
        for scope in sorted(
            facts.scopes.values(), key=lambda scope: scope.parent is None or scope.parent.is_class
        ):
            if scope in self.closures and scope not in self.ran and scope.parent:
                owners: list[Any] = [i for i in self.instances if scope.parent in lineage(facts, i.scope)]
                function = Function(scope, self.closures[scope])
                if scope.name == "__init__" and not owners:
                    self.maybe_call(scope.node, kinds.Class(scope.parent))
                for owner in owners or [None]:
                    self.maybe_call(
                        scope.node, self.bound(scope.node, function, owner) if owner else function
                    )

    def call(self, node: ast.Call) -> Any:
        row = self.facts.row(node)
        callee = None if row else self.evaluate(node.func)
        given = self.spread(node.args)
        for keyword in node.keywords:
            value = self.evaluate(keyword.value)
            if keyword.arg:
                given.keywords[keyword.arg] = value
            elif isinstance(value, Items) and value.known is not None:
                given.keywords |= value.known
            else:
                given.unpacks = True
        if row:
            return self._tensorflow(node, row.name, given)
        callees = self.possible(node.func, callee)
        if objects := [each for each in callees if isinstance(each, (Instance, Layer))]:
            self.calls.setdefault(node, set()).update((self.caller, each) for each in objects)
            named = [(keyword.value, given.get(None, keyword.arg or "")) for keyword in node.keywords]
            for argument, value in [*zip(node.args, [*given.positional, *[None] * len(node.args)]), *named]:
                self.arguments.setdefault(argument, []).append(value)
        return self.either(partial(self.invoke, node, each, given) for each in callees if each != ABSENT)

    def invoke(self, site: ast.AST, callee: Any, given: Given) -> Any:
        self.steps += _STEPS_PER_CALL
        made = self._invoke(site, callee, given)
        if self.caller is None and isinstance(callee, (Instance, Layer)):
            self.roots.add(callee)
            self.exposed |= {getattr(leaf, "logits", False) for leaf in leaves(made)}
        return made

    def _invoke(self, site: ast.AST, callee: Any, given: Given) -> Any:
        match callee:
            case Function():
                return self._function(site, callee, given)
            case kinds.Class(scope):
                return self._instantiate(site, scope, given)
            case Instance():
                own = self.member(callee.scope, "__call__")
                with self.changed(caller=callee if callee.is_layer else self.caller):
                    if own:
                        return self.invoke(site, self.bound(site, own[0], callee), given)
                    return self._own_layer(site, callee, given)
            case Layer():
                with self.changed(caller=callee):
                    return self._keras_layer(site, callee, given)
            case Method(receiver, name):
                return self._method(site, receiver, name, given)
        return self._foreign(site, given) if isinstance(site, ast.Call) and given is not ANYTHING else None

    def _function(self, site: ast.AST, function: Function, given: Given) -> Any:
        scope = function.scope
        assert isinstance(scope.node, FUNCTIONS)
        self.ran.add(scope)
        if len(self.stack) > _DEEPEST:
            raise TooLong
        if self.stack.count(function) > 1:
            return None
        wrapped = bool(scope.decorators - _TRANSPARENT)
        given = ANYTHING if wrapped or function in self.stack else given
        frame = Frame(scope, function.closure, receiver=function.receiver)
        if function.receiver is None and function.closure:
            frame.receiver = function.closure.receiver
        exits, context, stack = Exits(), (*self.context, site), (*self.stack, function)
        with self.changed(frame=frame, exits=exits, context=context, stack=stack):
            self._bind_parameters(
                scope.node.args, given.after(function.receiver) if function.receiver else given
            )
            body = [ast.Return(scope.node.body)] if isinstance(scope.node, ast.Lambda) else scope.node.body
            self.block([*body, ast.Return(None)])
            self.resume(end := merged(exits.of(ast.Return) or [self.state()]))
        if scope.is_generator:
            return Stream(join_all(frame.yielded))
        return None if wrapped else end.result

    def _bind_parameters(self, signature: ast.arguments, given: Given) -> None:
        positional = signature.posonlyargs + signature.args
        defaults = dict(zip(positional[::-1], signature.defaults[::-1]))
        defaults |= {p: default for p, default in zip(signature.kwonlyargs, signature.kw_defaults) if default}
        missing, values = object(), {}
        for place, parameter in [*enumerate(positional), *((None, p) for p in signature.kwonlyargs)]:
            value = given.get(place, parameter.arg, default=missing)
            if value is missing:
                with self.changed(frame=self.frame.parent or self.frame):
                    value = self.evaluate(defaults[parameter]) if parameter in defaults else None
            values[parameter.arg] = self.fresh(parameter) if value is None else value
        if signature.vararg:
            values[signature.vararg.arg] = (
                None if given.unpacks else Items.of(given.positional[len(positional) :])
            )
        if signature.kwarg:
            rest = {name: value for name, value in given.keywords.items() if name not in values}
            values[signature.kwarg.arg] = None if given.unpacks else Items(rest, is_dict=True)
        self.frame.names |= values

    def _once(self, key: Hashable, make: Callable[[], Any], register: list[Any]) -> Any:
        """A loop's next pass gets the same object, which stands for all that the loop makes."""
        if (key := (self.context, key)) not in self.made:
            self.made[key] = make()
            register.append(self.made[key])
        return self.made[key]

    def _instantiate(self, site: ast.AST, scope: Scope, given: Given) -> Instance:
        is_layer = forward_name(self.facts, kinds.Instance(scope)) is not None
        made = self._once((site, scope), lambda: Instance(scope, is_layer, self.depth), self.instances)
        if init := self.member(scope, "__init__"):
            self.invoke(site, self.bound(site, init[0], made), given)
        else:
            fields = [name for entry in lineage(self.facts, scope)[::-1] for name in declared_fields(entry)]
            for place, name in enumerate(fields):
                if (value := given.get(place, name, default=made)) is not made:
                    made.attributes[name] = value
            for post in self.member(scope, "__post_init__"):
                self.invoke(site, self.bound(site, post, made), Given())
        return made

    def _own_layer(self, site: ast.AST, layer: Instance, given: Given) -> Any:
        inputs = layers.mapped(layers.as_input, given.get(0, "inputs", "x"))
        if not layer.has_built:
            layer.has_built = True
            for build in self.member(layer.scope, "build"):
                self.invoke(site, self.bound(site, build, layer), Given([_shapes(inputs)]))
        # Keras fills in `training` and `mask`, and version 3 converts the other tensors.
        others = partial(layers.mapped, layers.as_input)
        convert = (
            (lambda x: others(x) if isinstance(x, Data) else x)
            if self.facts.dialect.keras3
            else (lambda x: x)
        )
        keywords = {"training": None, "mask": None} | {k: convert(x) for k, x in given.keywords.items()}
        if given.positional:
            given = Given([inputs, *map(convert, given.positional[1:])], keywords, given.unpacks)
        else:
            given = ANYTHING
        found = self.member(layer.scope, "call")
        return self.invoke(site, self.bound(site, found[0], layer), given) if found else None

    def _keras_layer(self, site: ast.AST, layer: Layer, given: Given) -> Any:
        inputs, arguments = given.get(0, "inputs", "query"), layer.arguments
        data = inputs if isinstance(inputs, Data) else Data()
        layer.inputs.append(data)
        self.unbuilt -= {layer}
        self.unsized -= {layer} if data.last else set()
        if layer.kind == "Sequential":
            if declared := arguments.get("declared"):
                inputs = declared
            return self._in_turn(site, arguments["layers"], inputs)
        if layer.kind == "Model":
            return layers.mapped(lambda output: output, arguments.get("outputs"))
        if layer.kind == "Lambda" and isinstance(arguments.get("function"), Function) and len(arguments) == 1:
            return self.invoke(site, arguments["function"], Given([layers.mapped(layers.as_input, inputs)]))
        self.escape(site, Given(list(arguments.values())))
        if layer.kind == "MultiHeadAttention" and given.get(4, "return_attention_scores") != ABSENT:
            return None
        output = layers.output_of(layer, inputs)
        activation = arguments.get("activation")
        if isinstance(output, Data):
            passes = layer.kind in ("Flatten", "Dropout") and data.logits
            keeps = layer.kind == "Softmax" or plain(activation) in KEEP_LOGITS
            output = replace(output, logits=layer.site if passes else keeps)
        if isinstance(activation, (Function, Instance)):
            return self.invoke(site, activation, Given([output]))
        return output

    def _in_turn(self, site: ast.AST, chain: Any, value: Any) -> Any:
        name = ast.Name("layer")

        def step() -> bool:
            given, callees = (
                Given([self.frame.names["value"]]),
                self.possible(name, self.frame.names["layer"]),
            )
            made = self.either(partial(self.invoke, site, callee, given) for callee in callees)
            self.frame.names["value"] = made
            return True

        with self.changed(frame=Frame(self.frame.scope, None, {"value": value}), exits=Exits()):
            items = listed(chain)
            for place, item in enumerate(items or ()):
                with self.changed(context=(*self.context, place)):
                    self.frame.names["layer"] = item
                    step()
            if items is None:
                self.iterate(name, chain, step)
            return self.frame.names["value"]

    def _make_layer(self, node: ast.Call, kind: str, given: Given) -> Layer:
        row = self.facts.row(node)
        signature = self.facts.signature(row) if row else None
        layer = self._once(node, lambda: Layer(kind, node, self.loops > 0, self.context), self.layers)
        layer.arguments = (
            dict(zip(signature.positional if signature else (), given.positional)) | given.keywords
        )
        layer.arguments.pop("name", None)
        if given.unpacks:
            layer.kind = ""
        self.unbuilt |= {layer}
        self.unsized |= {layer}
        if kind in _SIZED:
            with self.changed(peeking=True):
                values = [(size, self.evaluate(size)) for size in self._sizes_in(self.frame.scope)]
            layer.spellings = [(size, value) for size, value in values if isinstance(value, Symbol)]
        if layer.kind == "Sequential":
            chain = layer.arguments.get("layers", ABSENT)
            items = [] if chain == ABSENT else listed(chain)
            layer.arguments["layers"] = chain if items is None else Items({}, depth=self.depth)
            for item in items or ():
                self._add(node, layer, item)
        return layer

    def _add(self, site: ast.AST, model: Layer, item: Any) -> None:
        """A Sequential that knows its input builds each layer as it is added."""
        arguments, chain = model.arguments, model.arguments["layers"]
        if not isinstance(chain, Items):
            return
        if chain.known == {} and "declared" not in arguments:
            declares = layers.declared_input(item.arguments) if isinstance(item, Layer) else None
            if declared := item if isinstance(item, Data) else declares:
                arguments["declared"] = arguments["end"] = declared
        if isinstance(item, Data) or (isinstance(item, Layer) and item.kind == "InputLayer"):
            return
        self.add_item(chain, item)
        if "declared" in arguments:
            with self.changed(caller=model):
                end = self._in_turn(site, Items.of([item]), arguments["end"])
            if chain.depth == self.depth:
                arguments["end"] = end
            else:
                self.widen(arguments, "end", end)

    def _sizes_in(self, scope: Scope) -> list[ast.expr]:
        """The expressions in which a size may be written in a function, best first."""
        if scope not in self._sizes:
            found: list[ast.expr] = []
            if isinstance(scope.node, FUNCTIONS):
                found += [ast.Name(parameter.arg) for parameter in parameters(scope.node.args)]
            calls = [node for node in scope.nodes if isinstance(node, ast.Call) and self._makes_layer(node)]
            written = [
                node
                for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset))
                for argument in (*call.args, *(keyword.value for keyword in call.keywords))
                for node in (argument.elts if isinstance(argument, (ast.Tuple, ast.List)) else [argument])
                if is_pure(node) and not isinstance(node, ast.Constant)
            ]
            names = [ast.Name(name) for name in (*sorted(scope.bound), *sorted(scope.module.bound))]
            self._sizes[scope] = list(
                {ast.unparse(node): node for node in (*written, *found, *names)}.values()
            )
        return self._sizes[scope]

    def _makes_layer(self, call: ast.Call) -> bool:
        return bool(kind_of(self.program, call) or kinds.has(self.facts.value(call.func), kinds.Class))

    def _tensorflow(self, node: ast.Call, name: str, given: Given) -> Any:
        stem, _, last = name.rpartition(".")
        kind = kind_of(self.program, node)
        if kind == "Input":
            return layers.declared_input(
                {"shape": given.get(0, "shape"), "dtype": given.get(3, "dtype")}, True
            )
        if kind[:1].isupper():
            return self._make_layer(node, kind, given)
        if kind and kind != "dot":  # add(), concatenate() and the like
            settings = {"axis": given.get(1, "axis", default=number(-1))}
            return layers.output_of(
                Layer(kind.capitalize(), node, False, arguments=settings), given.get(0, "inputs")
            )
        if name == "tf.function" and given.positional:
            return given.get(0)
        if last == "load_data":
            return layers.loaded_dataset(stem.rpartition(".")[2])
        if last == "concatenate":
            return operations.concatenated(given.get(0), given.get(1, "axis", default=None))
        self.escape(node, given)
        ordinary = not any(
            word in stem for word in ("image", "sparse", "ragged", "strings", "keras.random", "v1")
        )
        made = operations.TENSORFLOW[last](given) if ordinary and last in operations.TENSORFLOW else None
        return replace(made, is_array=False, logits=last in KEEP_LOGITS) if isinstance(made, Data) else made

    def _foreign(self, node: ast.Call, given: Given) -> Any:
        found = self.facts.value(node.func)
        names = {kind.name for kind in kinds.only(found, kinds.Foreign)}
        name = min(names) if len(names) == len(found) == 1 else ""
        method = getattr(node.func, "attr", "")
        if name.startswith("builtins."):
            return self.builtin(node, name.removeprefix("builtins."), given)
        if name.startswith("numpy.") and method in operations.NUMPY:
            made = operations.NUMPY[method](given)
            return replace(made, is_array=True) if isinstance(made, Data) else made
        if method == "from_tensor_slices" and kinds.is_all(found, kinds.SupportMethod):
            return Stream(layers.mapped(layers.sliced, given.get(0, "tensors")))
        if method == "astype" and isinstance(dtype := plain(given.get(0, "dtype")), str):
            return Data(dtype, is_array=True)
        if method == "reshape" and kinds.is_all(self.facts.value(node), kinds.Array):
            return self._method(node, Data(is_array=True), method, given)
        self.escape(node, given)
        return None

    def _method(self, site: ast.AST, receiver: Any, name: str, given: Given) -> Any:
        first = given.get(0, "x", "input_shape")
        match receiver, name:
            case Data(), "numpy":
                return replace(receiver, is_array=True)
            case Data(), "get_shape":
                return ShapeOf(receiver)
            case Data(), "reshape" | "transpose" if len(given.positional) > 1:
                return self._method(site, receiver, name, Given([Items.of(given.positional)]))
            case Data(), _ if name in operations.NUMPY and not given.unpacks:
                return operations.NUMPY[name](given.after(receiver))
            case ShapeOf(), "as_list":
                return receiver if listed(receiver) is None else Items.of(receiver.data.shape)
            case Items(), "append":
                self.add_item(receiver, first)
            case Items(), "values":
                return Items(None, [join_all(receiver.values())])
            case Items(), "items":
                return Stream(Items.of([None, join_all(receiver.values())]))
            case Items(), _ if name not in ("get", "keys", "index", "count", "copy"):
                self.disturb(receiver)
            case Stream(), _ if name in _SAME_ELEMENTS:
                return receiver
            case Stream(element), "batch":
                return Stream(layers.mapped(layers.batched, element))
            case Stream(element), "map":
                made = self.invoke(site, first, Given(listed(element) or [element], unpacks=element is None))
                return Stream(layers.mapped(lambda data: data, made)) if isinstance(first, Function) else None
            case Layer(kind="Sequential"), "add":
                self._add(site, receiver, first)
            case Instance(), "add_weight":
                dtype = "" if given.get(2, "dtype") != ABSENT else "float32"
                return operations.filled(dtype, given.get(1, "shape", default=None))
            case Instance(), "super __call__":
                return self._own_layer(site, receiver, given)
            case ((Instance() | Layer()), "build") if _is_model(self.program, receiver):
                self.invoke(site, receiver, Given([_zeros(first)]))
            case ((Instance() | Layer()), _) if name in _RUN_THE_MODEL:
                return self._loop_of_keras(site, receiver, name, given)
            case _:
                self.escape(site, given)
        return None

    def _loop_of_keras(self, site: ast.AST, model: Instance | Layer, name: str, given: Given) -> Any:
        """`fit` and its like. They give a vector a second axis in some versions, so one is not followed."""

        def batch(data: Data) -> Data:
            data = layers.as_input(data)
            return (
                data.shaped((None, *data.shape[1:]), data.open) if data.shape[1:] else data.shaped((), True)
            )

        x, y = given.get(0, "x"), given.get(1, "y")
        whole = x.element if isinstance(x, Stream) else x if y == ABSENT else Items.of([x, y])
        whole = layers.mapped(batch, whole)
        pairs = isinstance(x, Stream) or y != ABSENT
        inputs = (listed(whole) or [whole if isinstance(whole, Data) else None])[0] if pairs else whole
        step = {"fit": "train_step", "train_on_batch": "train_step", "evaluate": "test_step"}.get(name, "")
        if own := self.member(model.scope, step) if isinstance(model, Instance) else []:
            self.invoke(site, self.bound(site, own[0], model), Given([whole]))
            result = None
        else:
            result = self.invoke(site, model, Given([inputs]))
        if "validation_data" in given.keywords or "validation_split" in given.keywords:
            held = given.keywords.get("validation_data", Items.of([x, y]))
            self._loop_of_keras(site, model, "evaluate", Given(listed(held) or [held]))
        return layers.mapped(lambda data: replace(data, is_array=True), result) if "predict" in name else None


def _is_model(program: Program, value: Instance | Layer) -> bool:
    base = support_base(program.facts, value.scope) if isinstance(value, Instance) else None
    return bool(base and base.inherits("ModelLogic")) or getattr(value, "kind", "") == "Sequential"


def _shapes(inputs: Any) -> Any:
    items = listed(inputs)
    return ShapeOf(as_data(inputs)) if isinstance(inputs, Data) else items and Items.of(map(_shapes, items))


def _zeros(shape: Any) -> Any:
    """What `build` calls a model on."""
    items = listed(shape) or []
    if any(isinstance(item, Items) for item in items):
        return Items.of(map(_zeros, items))
    return Data("float32").shaped([None if item == Constant(None) else item for item in items], not items)
