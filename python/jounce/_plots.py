"""Tables as matplotlib figures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from . import _native
from .errors import InputError

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# How many panels a figure has in a row, and in all unless its columns are named.
ACROSS = 3
MOST_PANELS = 15


def panels(count: int) -> tuple[Figure, list[Axes]]:
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError('plotting needs matplotlib; install it, or "jounce[plot]"') from error
    if count == 0:
        raise InputError("there is no curve to draw")
    across, down = min(count, ACROSS), -(-count // ACROSS)
    figure = pyplot.figure(figsize=(4 * across, 2.8 * down), layout="constrained")
    axes = [figure.add_subplot(down, across, place + 1) for place in range(count)]
    for own in axes:
        own.grid(alpha=0.3)
    return figure, axes


def chosen(asked: str | Sequence[str], known: Sequence[str], argument: str) -> list[str]:
    names = [asked] if isinstance(asked, str) else list(asked)
    for name in names:
        if name not in known:
            advice = _native.did_you_mean(name, list(known))
            raise InputError(f"`{argument}`: there is no `{name}`; {advice}", argument)
    return names


def columns(table: pd.DataFrame, along: str | None, asked: str | Sequence[str] | None) -> Figure:
    """A panel for each column, against the column `along`. By default that is the first that varies."""
    numbers = table.select_dtypes("number")
    varying = [name for name in numbers if numbers[name].nunique() > 1]
    if along is None and not varying:
        raise InputError("there is no curve to draw")
    [along] = chosen(along or varying[0], list(numbers), "along")
    others = [name for name in varying if name != along][:MOST_PANELS]
    names = others if asked is None else chosen(asked, list(numbers), "columns")
    style = "-" if numbers[along].is_monotonic_increasing else "."
    figure, axes = panels(len(names))
    for own, name in zip(axes, names, strict=True):
        own.plot(numbers[along], numbers[name], style)
        own.set(xlabel=along, ylabel=name)
    return figure


def in_bands(curves: pd.DataFrame, styles: Mapping[str, str], asked: str | Sequence[str] | None) -> Figure:
    """A panel for each target, with its band and a line for each column in `styles`."""
    curves = curves[curves["at"].notna()]
    known = list(curves.target.unique())
    names = known if asked is None else chosen(asked, known, "targets")
    figure, axes = panels(len(names))
    for own, name in zip(axes, names, strict=True):
        rows = curves[curves.target == name]
        own.fill_between(rows["at"], rows.lower, rows.upper, color="tab:green", alpha=0.15, label="band")
        for column, style in styles.items():
            own.plot(rows["at"], rows[column], style, label=column)
        own.set_title(name, fontsize="medium")
    axes[0].legend()
    return figure


def largest_effects(effects: pd.DataFrame, count: int) -> Figure:
    """A bar for each of the first rows of a sensitivity's table, over the range or else the tolerance."""
    size = "over_range" if effects.over_range.notna().any() else "over_tolerance"
    rows = effects[effects[size].notna()].head(count)[::-1]
    figure, [axes] = panels(1)
    figure.set_size_inches(9, 1 + 0.3 * len(rows))
    axes.barh(rows.value + " on " + rows.target, rows[size])
    axes.set_xlabel(f"{size}, in half-widths of the band")
    return figure
