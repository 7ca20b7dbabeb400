"""tf.contrib.training.HParams."""

from __future__ import annotations

import json
import re
from typing import Any

_ASSIGNMENT = re.compile(
    r"(?P<name>[a-zA-Z][\w.]*)\s*=\s*(?:\[(?P<list>[^\]]*)\]|(?P<one>[^,\[]*))(?:$|,\s*)"
)


def _parsed(text: str, kind: type) -> Any:
    if kind is not bool:
        return kind(text)
    return text.lower() == "true" if text.lower() in ("true", "false") else bool(int(text))


def _fitted(name: str, value: Any, kind: type) -> Any:
    if kind is type(None) or isinstance(value, kind) and isinstance(value, bool) == (kind is bool):
        return value
    if kind is float and type(value) is int:
        return float(value)
    raise ValueError(f"the hyperparameter {name} takes a {kind.__name__}, not {value!r}")


class HParams:
    def __init__(self, **kwargs: Any) -> None:
        self._kinds: dict[str, tuple[type, bool]] = {}
        for name, value in kwargs.items():
            self.add_hparam(name, value)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"there is no hyperparameter {name!r}")

    def add_hparam(self, name: str, value: Any) -> None:
        if getattr(self, name, None) is not None:
            raise ValueError(f"Hyperparameter name is reserved: {name}")
        is_list = isinstance(value, (list, tuple))
        if is_list and not value:
            raise ValueError(f"Multi-valued hyperparameters cannot be empty: {name}")
        self._kinds[name] = (type(value[0] if is_list else value), is_list)
        setattr(self, name, value)

    def set_hparam(self, name: str, value: Any) -> None:
        kind, is_list = self._kinds[name]
        if isinstance(value, list) != is_list:
            raise ValueError(f"the hyperparameter {name} takes {'a list' if is_list else 'one value'}")
        setattr(
            self,
            name,
            [_fitted(name, item, kind) for item in value] if is_list else _fitted(name, value, kind),
        )

    def del_hparam(self, name: str) -> None:
        if self._kinds.pop(name, None):
            delattr(self, name)

    def override_from_dict(self, values_dict: dict[str, Any]) -> HParams:
        for name, value in values_dict.items():
            self.set_hparam(name, value)
        return self

    def parse(self, values: str) -> HParams:
        place = 0
        while place < len(values):
            if not (found := _ASSIGNMENT.match(values, place)) or found["name"] not in self._kinds:
                raise ValueError(f"expected name=value with a known name, not {values[place:]!r}")
            name, place = found["name"], found.end()
            items = [found["one"]] if found["list"] is None else filter(None, re.split("[ ,]", found["list"]))
            parsed = [_parsed(item, self._kinds[name][0]) for item in items]
            self.set_hparam(name, parsed[0] if found["list"] is None else parsed)
        return self

    def parse_json(self, values_json: str) -> HParams:
        return self.override_from_dict(json.loads(values_json))

    def to_json(self, indent: int | None = None, separators: Any = None, sort_keys: bool = False) -> str:
        values = {name: value for name, value in self.values().items() if not callable(value)}
        return json.dumps(values, indent=indent, separators=separators, sort_keys=sort_keys)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._kinds}

    def get(self, key: str, default: Any = None) -> Any:
        return getattr(self, key) if key in self._kinds else default

    def __contains__(self, key: str) -> bool:
        return key in self._kinds

    def __str__(self) -> str:
        return ",".join(f"{name}={value}" for name, value in self.values().items())
