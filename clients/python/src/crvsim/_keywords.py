"""Turns keywords into flags, and the flags in the command's messages back into keywords."""

import difflib
import os
import re
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from ._model import Model, number

# The flags that the package sets itself, or that need --out.
RESERVED = ("out", "format", "help", "h", "names", "resume")
FILES = ("plot", "suite")
# Linux refuses an argument of 128 KiB.
LONGEST_WORD = 130_000
# Characters of a refused value that an error repeats.
EXCERPT = 40

# A flag with any value that it is advised to take. Text in quotes is the user's, and is matched only to be skipped.
FLAG = re.compile(
    r'"(?:[^"\\\n]|\\.)*"|(?<![^\s(])(?:-n\b|--(?P<name>[a-z]+(?:-[a-z]+)*))'
    r"(?:[= ](?P<value>true|false|yes|no|law|mean|drop|last|auto|none|FILE|\d(?:[\w.:]|,\d)*(?<![.:]))(?![\w-]))?"
)
INVALID = re.compile(r'invalid argument "(.*)" for "(?:-\w, )?(--[\w-]+)" flag')
UNKNOWN = re.compile(r"unknown (?:flag: --|shorthand flag: ')([\w-]+)")
HELP_ADVICE = re.compile(r"\nRun `validate [^`]*--help`.*")
ANSWERS = {"true": "True", "yes": "True", "false": "False", "no": "False", "FILE": ""}
RENAMED = {"from": "atoms"}


def spell(key: str, value: object, separator: str = ",") -> str:
    """Write a keyword's value, with every digit of a number."""
    if isinstance(value, np.ndarray) and value.ndim <= 1:
        value = value.tolist()
    if isinstance(value, Model):
        return str(value)
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, Real):
        return number(value)
    if getattr(value, "ndim", 1) > 1:
        raise TypeError(f"{key}= does not take a table, as this {type(value).__name__} is")
    if isinstance(value, Iterable) and not isinstance(value, bytes | Mapping):
        return separator.join(spell(key, item, ":") for item in value)
    raise TypeError(f"{key}= takes text, a number or a list of them, not {type(value).__name__}")


def word(key: str, value: object, separator: str = ",") -> str:
    """Spell a value that must fit on the command line."""
    too_long = f"{key}= is too long: it takes one value or a short list, not a sample"
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.size > LONGEST_WORD:
        raise ValueError(too_long)
    text = spell(key, value, separator)
    if len(os.fsencode(text)) > LONGEST_WORD:
        raise ValueError(too_long)
    return text


def model_word(model: object) -> str:
    if not isinstance(model, Model | str):
        raise TypeError(f"a model is a string or a Model, not {type(model).__name__}")
    return word("model", model)


def flags(options: Mapping[str, Any]) -> list[str]:
    """Return the flags for each keyword that is not None."""
    for key in options:
        if key in RESERVED:
            raise TypeError(f"{key}= does not apply: the result is returned")
        if not key.isidentifier():
            raise TypeError(f"{key!r} is not a keyword")
    return [flag for key, value in options.items() if value is not None for flag in flags_for(key, value)]


def flags_for(key: str, value: Any) -> list[str]:
    if key == "vary":
        return [f"--vary={name}={word(f'vary[{name!r}]', values)}" for name, values in varied(value).items()]
    if key == "seed" and isinstance(value, np.random.Generator):
        value = value.integers(2**64, dtype=np.uint64)
    if key in FILES and not isinstance(value, str | os.PathLike):
        raise TypeError(f"{key}= takes the name of a file, not {type(value).__name__}")
    text = word(key, value, ":" if key == "set" else ",")
    if key.endswith("header"):
        text = {"true": "yes", "false": "no"}.get(text, text)
    return [f"{'-' if len(key) == 1 else '--'}{key.replace('_', '-')}={text}"]


def varied(vary: object) -> Mapping[str, Any]:
    if not isinstance(vary, Mapping):
        raise TypeError(
            f"vary= maps each key to its values, as in {{'z': [0.2, 0.8]}}, and is no {type(vary).__name__}"
        )
    return vary


def keyword(flag: str) -> str:
    return RENAMED.get(flag, flag.replace("-", "_"))


def reworded(message: str) -> str:
    """Write the flags in a message of the command as keywords."""

    def invalid(found: re.Match[str]) -> str:
        value = found[1] if len(found[1]) <= EXCERPT else found[1][:EXCERPT] + "..."
        return f'{found[2]} cannot be "{value}"'

    def as_keyword(found: re.Match[str]) -> str:
        if found[0].startswith('"'):
            return found[0]
        value = found["value"] or ""
        if value in ANSWERS:
            value = ANSWERS[value]
        elif not re.fullmatch(r"[\d.e]*", value):
            value = f'"{value}"'
        return f"{keyword(found['name'] or 'draws')}={value}"

    return FLAG.sub(as_keyword, INVALID.sub(invalid, HELP_ADVICE.sub("", message)))


def unknown_keyword(function: str, flag: str, help_text: str) -> str:
    """Name a keyword that the command does not know, and the nearest of those in its help."""
    listed = re.findall(r"^ +(?:-\w, )?--([\w-]+)", help_text.partition("\nFlags:")[2], re.MULTILINE)
    known = [keyword(name) for name in listed if name not in RESERVED]
    nearest = difflib.get_close_matches(keyword(flag), known, n=1)
    advice = f"did you mean {nearest[0]}=?" if nearest else f"it takes {', '.join(known)}"
    return f"{function} has no keyword {keyword(flag)}=: {advice}"


def options_of(advice: str) -> dict[str, Any]:
    """Read flags that each have a value, such as "--jumps 7 --remainder drop", as keywords."""
    words = advice.split()
    return {keyword(flag.removeprefix("--")): read(text) for flag, text in zip(words[::2], words[1::2], strict=True)}


def read(text: str) -> int | float | str:
    if text.isdecimal():
        return int(text)
    return float(text) if is_number(text) else text


def is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
