"""Builds a model's string from keywords. The command judges the names and the values."""

import re
from collections.abc import Iterable, Mapping
from itertools import accumulate
from numbers import Integral, Real
from typing import TypeAlias

import numpy as np

Setting: TypeAlias = float | str | Iterable[float | str] | None


class Model:
    """A model built from keywords. It prints as its string, and is accepted wherever that is.

    A value is a number, a name, a formula, a list (for ``on``, ``scale`` and ``sizes``), or a
    law such as ``"~gamma(2,1)"``. None leaves a key out. ``+`` adds independent terms.

    >>> Model("hierarchical", alpha=2, mass="~gamma(3,1)")
    hierarchical:alpha=2,mass~gamma(3,1)
    >>> Model("gamma", on=[1, 2]) + Model("beta", c="1+x", on=[2, 3])
    gamma:on=1+2;beta:c=1+x,on=2+3
    """

    def __init__(self, name: str, /, **settings: Setting) -> None:
        if not isinstance(name, str) or not re.fullmatch(r"\w[\w-]*", name):
            raise ValueError(f"{name!r:.60} is not a family's name, such as 'gamma': give its settings as keywords")
        written = ",".join(setting(key, value) for key, value in settings.items() if value is not None)
        self._text = f"{name}:{written}" if written else name

    def __repr__(self) -> str:
        return self._text

    def __eq__(self, other: object) -> bool:
        return self._text == str(other) if isinstance(other, Model | str) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)

    def __add__(self, other: "Model | str") -> "Model":
        return joined(self, other) if isinstance(other, Model | str) else NotImplemented

    def __radd__(self, other: str) -> "Model":
        return joined(other, self) if isinstance(other, str) else NotImplemented


ModelLike: TypeAlias = Model | str


def joined(first: ModelLike, second: ModelLike) -> Model:
    total = Model.__new__(Model)
    total._text = f"{first};{second}"
    return total


def setting(key: str, value: object) -> str:
    """Write key=value, or key~law."""
    if not key.isidentifier():
        raise ValueError(f"{key!r} is not the name of a key")
    if isinstance(value, np.ndarray):
        value = value.tolist()
    is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
    text = "+".join(one_value(key, item) for item in (value if is_list else [value]))  # type: ignore[attr-defined]
    if not text:
        raise ValueError(f"{key}= is empty")
    return key + text if text.startswith("~") else f"{key}={text}"


def one_value(key: str, value: object) -> str:
    """Write a value, unless it would end its setting early or run into the next."""
    if isinstance(value, Real) and not isinstance(value, bool):
        return number(value)
    if not isinstance(value, str):
        raise TypeError(f"{key}= takes a number, text or a list of them, not {type(value).__name__}")
    depths = [0, *accumulate((c == "(") - (c == ")") for c in value)]
    if min(depths) < 0 or depths[-1] > 0:
        raise ValueError(f"{key}={value!r} has an unmatched parenthesis")
    if any(c in ",;" and depth == 0 for c, depth in zip(value, depths, strict=False)):
        raise ValueError(f"{key}={value!r} is not one value: give each key its own keyword, and add terms with +")
    return value.strip()


def number(value: Real) -> str:
    """Write every digit, and no plus sign, which would part the items of a list."""
    if isinstance(value, Integral):
        return str(int(value))
    return repr(float(value)).removesuffix(".0").replace("e+", "e")
