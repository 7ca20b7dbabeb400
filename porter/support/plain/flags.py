"""tf.flags and tf.app.run."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn


class FlagError(ValueError):
    pass


@dataclass
class Flag:
    name: str
    default: Any
    help: str
    parse: Callable[[Any], Any]
    multiple: bool = False
    value: Any = None
    present: int = 0
    required: bool = False

    def take(self, text: Any) -> None:
        try:
            value = self.parse(text)
        except ValueError as error:
            raise FlagError(f"flag --{self.name}={text}: {error}") from None
        self.value = [*(self.value if self.present else ()), value] if self.multiple else value
        self.present += 1


class FlagValues:
    """As in TensorFlow 1, the command line is parsed when a flag is first read."""

    _flags: dict[str, Flag]
    _parsed: bool

    def __init__(self) -> None:
        vars(self).update(_flags={}, _parsed=False)

    def __call__(self, argv: Sequence[str], known_only: bool = False) -> list[str]:
        vars(self)["_parsed"] = True
        for flag in self._flags.values():
            flag.present = 0
        rest, words = list(argv[:1]), iter(argv[1:])
        for word in words:
            if word == "--":
                rest += [word] * known_only + list(words)
            elif not word.startswith("-") or word == "-":
                rest.append(word)
            elif not self._take(word, words):
                if not known_only:
                    raise FlagError(f"Unknown command line flag {word!r}")
                rest.append(word)
        for flag in self._flags.values():
            if flag.required and flag.value is None:
                raise FlagError(f"Flag --{flag.name} must have a value other than None.")
        return rest

    def _take(self, word: str, words: Iterator[str]) -> bool:
        name, has_value, text = word.lstrip("-").partition("=")
        if (flag := self._flags.get(name)) is None:
            flag, text = self._flags.get(name.removeprefix("no")), "false"
            if flag is None or flag.parse is not _boolean or has_value:
                return False
        elif not has_value:
            text = "true" if flag.parse is _boolean else next(words, "\0")
            if text == "\0":
                raise FlagError(f"Missing value for flag {word}")
        flag.take(text)
        return True

    def __getattr__(self, name: str) -> Any:
        if name.endswith("__flags"):  # old programs list the flags through this private name
            return self._flags
        if name not in vars(self).get("_flags", ()):
            raise AttributeError(name)
        self._parse_flags()
        return self._flags[name].value

    def __setattr__(self, name: str, value: Any) -> None:
        self._flags.setdefault(name, Flag(name, value, "", str)).value = value

    def __delattr__(self, name: str) -> None:
        del self._flags[name]

    def __getitem__(self, name: str) -> Flag:
        return self._flags[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._flags)

    def _parse_flags(self) -> None:
        if not self._parsed:
            self(sys.argv, known_only=True)

    def is_parsed(self) -> bool:
        return self._parsed

    def mark_as_parsed(self) -> None:
        vars(self)["_parsed"] = True

    def flag_values_dict(self) -> dict[str, Any]:
        return {name: flag.value for name, flag in self._flags.items()}

    def set_default(self, name: str, value: Any) -> None:
        flag = self._flags[name]
        flag.default, flag.value = value, flag.value if flag.present else value

    def flags_into_string(self) -> str:
        return "".join(f"--{name}={value}\n" for name, value in sorted(self.flag_values_dict().items()))

    def get_help(self) -> str:
        return "\n".join(
            f"  --{f.name}: {f.help}\n    (default: {f.default!r})" for f in self._flags.values()
        )


FLAGS = FlagValues()


def _boolean(text: Any) -> bool:
    if str(text).lower() not in ("true", "t", "1", "false", "f", "0"):
        raise ValueError("it is neither true nor false")
    return str(text).lower() in ("true", "t", "1")


def _bounded(parse: Callable[[Any], Any], low: Any, high: Any) -> Callable[[Any], Any]:
    def check(text: Any) -> Any:
        value = parse(text)
        if (low is not None and value < low) or (high is not None and value > high):
            raise ValueError(f"it is outside [{low}, {high}]")
        return value

    return check


def _integer(text: Any) -> int:
    return int(text, 0) if str(text)[:2] in ("0x", "0o") else int(text)


def _define(name: str, default: Any, help: str, parse: Callable[[Any], Any], multiple: bool = False) -> Flag:
    if name in FLAGS._flags:
        raise FlagError(f"The flag {name!r} is defined twice.")
    if default is not None and multiple:
        default = [parse(item) for item in (default if isinstance(default, (list, tuple)) else [default])]
    elif default is not None:
        default = parse(default)
    flag = FLAGS._flags[name] = Flag(name, default, help, parse, multiple, default)
    return flag


def DEFINE_string(name: str, default: str | None, help: str = "") -> Flag:
    return _define(name, default, help, lambda text: text)


def DEFINE_integer(
    name: str, default: Any, help: str = "", lower_bound: Any = None, upper_bound: Any = None
) -> Flag:
    return _define(name, default, help, _bounded(_integer, lower_bound, upper_bound))


def DEFINE_float(
    name: str, default: Any, help: str = "", lower_bound: Any = None, upper_bound: Any = None
) -> Flag:
    return _define(name, default, help, _bounded(float, lower_bound, upper_bound))


def DEFINE_boolean(name: str, default: Any, help: str = "") -> Flag:
    return _define(name, default, help, _boolean)


def DEFINE_enum(name: str, default: str | None, enum_values: Iterable[str], help: str = "") -> Flag:
    choices = list(enum_values)

    def choose(text: str) -> str:
        if text not in choices:
            raise ValueError(f"it should be one of <{'|'.join(choices)}>")
        return text

    return _define(name, default, help, choose)


def DEFINE_list(name: str, default: Any, help: str = "") -> Flag:
    def split(text: Any) -> list[Any]:
        return [item.strip() for item in text.split(",") if text] if isinstance(text, str) else list(text)

    return _define(name, default, help, split)


def DEFINE_multi_string(name: str, default: Any, help: str = "") -> Flag:
    return _define(name, default, help, str, multiple=True)


def DEFINE_multi_integer(name: str, default: Any, help: str = "") -> Flag:
    return _define(name, default, help, _integer, multiple=True)


def DEFINE_multi_float(name: str, default: Any, help: str = "") -> Flag:
    return _define(name, default, help, float, multiple=True)


def mark_flag_as_required(flag_name: str) -> None:
    FLAGS[flag_name].required = True


def mark_flags_as_required(flag_names: Iterable[str]) -> None:
    for name in flag_names:
        mark_flag_as_required(name)


def run_app(main: Callable[[list[str]], Any] | None = None, argv: Sequence[str] | None = None) -> NoReturn:
    try:
        rest = FLAGS(sys.argv if argv is None else argv, known_only=True)
    except FlagError as error:
        sys.exit(f"FATAL Flags parsing error: {error}")
    if {"--help", "-h", "--helpshort", "--helpfull"}.intersection(rest):
        print(
            sys.modules["__main__"].__doc__ or f"USAGE: {rest[0]} [flags]",
            "flags:",
            FLAGS.get_help(),
            sep="\n",
        )
        sys.exit(1)
    sys.exit((main or sys.modules["__main__"].main)(rest))
