"""What all settings share: strict validation, angles written as `3pi/2`, and messages that name the cause."""

import difflib
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Annotated, Any, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from swarmcy.errors import UserError

_NUMBER = r"\d+\.?\d*|\.\d+"
_WITH_EXPONENT = re.compile(rf"({_NUMBER})[eE]\+?\d+")
_MULTIPLE_OF_PI = re.compile(rf"({_NUMBER})?\*?(?:pi|π)(?:[/_]({_NUMBER}))?")


def parse_angle(value: Any) -> Any:
    """Turn `3pi/2` (or `3pi_2`, as in file names) into radians; leave plain numbers to the field's own check."""
    if not isinstance(value, str) or not re.search("pi|π", value.lower()):
        return value
    match = _MULTIPLE_OF_PI.fullmatch(value.lower().replace(" ", ""))
    if not match or float(match[2] or 1) == 0:
        raise ValueError("write an angle in radians, as a number or like 3pi/2")
    return float(match[1] or 1) * math.pi / float(match[2] or 1)


def format_angle(radians: float, pi: str = "pi") -> str:
    """The inverse of `parse_angle`: a simple multiple of π where the angle is one."""
    ratio = Fraction(radians / math.pi).limit_denominator(36)
    if ratio == 0 or ratio.numerator * math.pi / ratio.denominator != radians:
        return format_number(radians)
    above = pi if ratio.numerator == 1 else f"{ratio.numerator}{pi}"
    return above if ratio.denominator == 1 else f"{above}/{ratio.denominator}"


def format_number(value: float) -> str:
    """The shortest text that reads back as `value`, with no trailing `.0`."""
    return repr(float(value)).removesuffix(".0")


def label(setting: str, value: Any, pi: str = "pi") -> str:
    """A setting's value as a user would write it."""
    if isinstance(value, str):
        return value
    if isinstance(value, tuple | list):
        return ("+" if value and isinstance(value[0], str) else "x").join(map(str, value)) or "none"
    if isinstance(value, Mapping):
        return json.dumps(dict(value), separators=(",", ":"), ensure_ascii=False)
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if setting in ("fov", "omega"):
        return format_angle(value, pi)
    return str(value) if isinstance(value, int) else format_number(value)


def option_name(setting: str) -> str:
    """On the command line, where `--output` is a file."""
    return "--network-output" if setting == "output" else f"--{setting.replace('_', '-')}"


Angle = Annotated[float, BeforeValidator(parse_angle)]


def refuse_unknown(names: Iterable[Any], known: Iterable[str], kind: str = "setting") -> None:
    """Raise for the first name that is not known, and offer the nearest that is."""
    known = dict.fromkeys(known)
    for name in names:
        if name not in known:
            longer = [each for each in known if each.startswith(f"{name}_")]
            nearest = longer or difflib.get_close_matches(str(name).lower(), known, n=1)
            hint = f"did you mean {' or '.join(map(repr, nearest))}?" if nearest else f"choose from {', '.join(known)}"
            raise UserError(f"unknown {kind} '{name}': {hint}")


class Settings(BaseModel):
    """A frozen group of settings. Build one from a user's values with `parse`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        fields = cls.model_fields
        refuse_unknown(values, fields)
        typed = (name for name, value in values.items() if isinstance(value, (str, bool)))
        return {**values, **{name: _as_meant(name, values[name], fields[name].annotation) for name in typed}}

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Validate `values`; a `UserError` names the setting, its value and what is allowed."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise UserError(_explain(error.errors()[0])) from None


class Section(Settings):
    """A part of config.yaml. The keys that it hands on to its runs land in `shared`."""

    shared: dict[str, Any] = {}

    @classmethod
    def split(cls, values: Mapping[str, Any], shared_keys: Sequence[str]) -> dict[str, Any]:
        """The values in the form that `parse` takes."""
        own_keys = [name for name in cls.model_fields if name != "shared"]
        refuse_unknown(values, [*own_keys, *shared_keys], "key")
        own, shared = ({key: values[key] for key in keys if key in values} for keys in (own_keys, shared_keys))
        return own | {"shared": shared}


def pairs_under(key: str, values: Mapping[str, Any]) -> dict[str, Any]:
    if str(section := values.get(key) or {}).lower() == "none":
        return {}
    if not isinstance(section, Mapping):
        raise UserError(f"{key} = {section!r} is not allowed: it must hold `name: value` pairs")
    return dict(section)


def _as_meant(name: str, value: Any, kind: Any) -> Any:
    """Accept `1.5e5` as a whole number and `none` as None, but not `true` as a number."""
    if isinstance(value, str):
        if _WITH_EXPONENT.fullmatch(value) and int in (kind, *get_args(kind)):
            return float(value)
        if value.lower() in ("none", "null") and type(None) in get_args(kind):
            return None
    elif isinstance(value, bool) and kind in (int, float):
        raise UserError(f"{name} = {value} is not allowed: it must be a number")
    return value


def _explain(problem: Mapping[str, Any]) -> str:
    name = ".".join(str(part) for part in problem["loc"] if isinstance(part, str))
    reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it must")
    if problem["type"] == "missing":
        return f"{name} must be given"
    if isinstance(problem["input"], Mapping) or not name:
        return f"{name}: {reason}" if name else reason
    return f"{name} = {problem['input']!r} is not allowed: {reason[0].lower()}{reason[1:]}"
