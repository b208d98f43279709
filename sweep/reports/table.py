"""A table that is built once and shown as text, Markdown, LaTeX or HTML."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype
from tabulate import tabulate

_TERMINAL_WIDTH = 120
_MARKDOWN_SYNTAX = re.compile(r"[\\`*|<>\[\]&~$]|(?<![^\W_])_|_(?![^\W_])")


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """`frame` holds scores as fractions; people are shown percentages. Missing values are left blank."""

    frame: pd.DataFrame
    percent: Collection[str] = ()
    formats: Mapping[str, str] = field(default_factory=dict)
    """Format specifications by column, such as `.1f`. Other floats keep four significant digits."""
    sideways: bool = False
    """Show each column as a row, under the first column's values."""

    def text(self) -> str:
        text = self._render("simple")
        if max(map(len, text.splitlines()), default=0) <= _TERMINAL_WIDTH:
            return text
        return self._render("simple", in_headings="\n")

    def markdown(self) -> str:
        return self._render("pipe", lambda text: _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text))

    def latex(self) -> str:
        """A `tabular`, for the booktabs package."""
        return self._render("latex_booktabs")

    def html(self) -> str:
        return self._render("html")

    __repr__ = text
    _repr_html_ = html

    def _render(self, style: str, escape: Callable[[str], str] = str, in_headings: str = " ") -> str:
        names = list(self.frame.columns)
        columns = [[escape(self._cell(name, value)) for value in self.frame[name].tolist()] for name in names]
        sides = [
            "right" if is_numeric_dtype(kind) and not is_bool_dtype(kind) else "left" for kind in self.frame.dtypes
        ]
        lines = [[escape(str(name)), *cells] for name, cells in zip(names, columns, strict=True)]
        if self.sideways:
            sides = ["left", *["right"] * len(self.frame)]
        headers, *rows = lines if self.sideways else zip(*lines, strict=True)
        headers = [heading.replace(" ", in_headings) for heading in headers]
        return str(tabulate(rows, headers, style, colalign=sides if rows else None, disable_numparse=True))

    def _cell(self, name: str, value: Any) -> str:
        if pd.isna(value) is True:
            return ""
        if name in self.percent:
            return format(100 * value, self.formats.get(name, "z.1f"))
        if name in self.formats:
            return format(value, self.formats[name])
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, float):
            return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
        return " ".join(str(value).split())
