"""Keywords: from Python's values to the text that the library's options take."""

from __future__ import annotations

import difflib
import inspect
import itertools
import math
import numbers
import re
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, TypedDict

import numpy as np

from . import _library as lib

Texts = tuple[tuple[bytes, bytes], ...]  # names and values, as bmatch_set_option takes them


# These are for type checkers alone. At run time, the library's table decides.
class _CommonOptions(TypedDict, total=False):
    detail: Literal["fine", "coarse"] | None
    cost: Literal["sad", "ssd"] | None
    prefilter: Literal["texture", "sobel", "none"] | None
    raw: bool | None
    backend: Literal["auto", "cpu", "cuda"] | None
    device: int | None
    isa: Literal["auto", "c", "sse2", "avx2", "avx512", "neon"] | None
    threads: int | None


class StereoOptions(_CommonOptions, total=False):
    method: Literal["sgm", "block"] | None
    window: int | None
    smoothness: float | None
    range: tuple[int, int] | Literal["auto"] | None
    align: Literal["auto", "off"] | None
    no_fill: bool | None
    view: Literal["left", "right"] | None
    min_confidence: int | None
    depth_range: tuple[float | None, float | None] | None


class MotionOptions(_CommonOptions, total=False):
    search: Literal["fast", "full"] | None
    block: int | None
    radius: int | None
    subpixel: Literal[1, 2, 4, 8] | None


# ---- A writer for each kind of value. It raises TypeError for a value of another kind. ----


def _switch(value: object) -> str:
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError
    return "on" if value else "off"


def _integer(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, (int, np.integer)):
        raise TypeError
    return str(int(value))


def _decimal(value: object) -> str:
    """The library reads neither an exponent nor the sign of -0.0."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError
    if isinstance(value, numbers.Integral):
        return str(value)
    return np.format_float_positional(float(value) + 0.0, trim="-")


def _word(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _ends(value: Any) -> tuple[Any, Any]:
    if not isinstance(value, (tuple, list, np.ndarray)) or len(value) != 2:
        raise TypeError
    return value[0], value[1]


def _disparities(value: object) -> str:
    if isinstance(value, str) and value == "auto":
        return value
    return ":".join(map(_integer, _ends(value)))


def _depths(value: object) -> str:
    ends = zip(_ends(value), (-math.inf, math.inf))
    return ":".join("" if end in (None, open_end) else _decimal(end) for end, open_end in ends)


# By an option's values in the library's table. Any others are choices, such as "sad|ssd".
_KINDS = {
    "": (_switch, "True or False"),
    "N": (_integer, "an int"),
    "R": (_integer, "an int"),
    "X": (_decimal, "a float"),
    "auto|MIN:MAX": (_disparities, '(MIN, MAX) as ints, or "auto"'),
    "MIN:MAX": (_depths, "(MIN, MAX) as floats, with None for an open end"),
}


class Option(NamedTuple):
    name: bytes  # the library's
    write: Callable[[object], str]
    takes: str
    help: str


def _read_table(job: int) -> dict[str, Option]:
    table = {}
    for index in itertools.count():
        name = lib.describe_option(job, index, lib.OPTION_NAME)
        if name is None:
            break
        values = lib.describe_option(job, index, lib.OPTION_VALUES).decode()
        if values in _KINDS:
            write, takes = _KINDS[values]
        else:
            *others, last = (word if word.isdigit() else f'"{word}"' for word in values.split("|"))
            write, takes = _integer if last.isdigit() else _word, f"{', '.join(others)} or {last}"
        text = lib.describe_option(job, index, lib.OPTION_HELP).decode()
        table[name.decode().replace("-", "_")] = Option(name, write, takes, text)
    return table


TABLES = {job: _read_table(job) for job in (lib.STEREO, lib.MOTION)}
_KEYWORDS_OF_MATCH = {
    lib.STEREO: "depth points confidence status rectified left_mask right_mask",
    lib.MOTION: "flow costs status backward predicted",
}


def _refuse_keyword(job: int, keyword: str) -> TypeError:
    own, other = ("stereo", "motion") if job == lib.STEREO else ("motion", "stereo")
    if any(keyword in table for table in TABLES.values()):
        return TypeError(f"{keyword} is an option of {other}, not of {own}")
    if keyword in _KEYWORDS_OF_MATCH[job].split():
        return TypeError(f"{keyword} is no option, but a keyword of {own.title()}.match")
    close = difflib.get_close_matches(keyword, [*TABLES[job], "channels"], 1)
    advice = f"did you mean {close[0]}?" if close else f"help(bmatch.{own.title()}) lists them"
    return TypeError(f"{own} has no option {keyword!r}; {advice}")


def write_options(job: int, options: Mapping[str, object]) -> Texts:
    """Checks names and types. None stands for the default."""
    texts = []
    for keyword, value in options.items():
        option = TABLES[job].get(keyword)
        if option is None:
            raise _refuse_keyword(job, keyword)
        if value is None:
            continue
        try:
            text = option.write(value)
        except TypeError:
            raise TypeError(f"{keyword} takes {option.takes}, not {value!r}") from None
        texts.append((option.name, text.encode("unicode_escape")))  # a NUL would end it
    return tuple(texts)


def set_options(context: lib.Context, job: int, texts: Texts) -> None:
    """The library checks the values; its refusal tells the limits."""
    for name, text in texts:
        if lib.set_option(context.handle, name, text) == lib.OK:
            continue
        keyword, value = name.decode().replace("-", "_"), text.decode()
        option = TABLES[job][keyword]
        takes = option.takes
        refusal = lib.message(context.handle).decode()
        if option.write in (_disparities, _depths):
            takes += "; " + refusal.partition(", with ")[2].rpartition(", not ")[0]
            value = "({}, {})".format(*(end or None for end in value.split(":")))
        elif limits := re.search(r"takes (an? .*), not ", refusal):
            takes = limits[1]
        elif option.write is _word:
            value = f'"{value}"'
        raise ValueError(f"{keyword} takes {takes}, not {value}")


def with_options(docstring: str | None, job: int) -> str:
    lines = [inspect.cleandoc(docstring or ""), "", "Options, for which None is the default:", ""]
    for keyword, option in TABLES[job].items():
        lines += [f"{keyword}: {option.takes}", f"    {option.help}"]
    return "\n".join(lines)
