"""Roads, and the quarter car on them."""

from __future__ import annotations

from typing import Literal, Unpack

from . import results
from ._files import Document, Files, Table
from ._jobs import Common, call


def pair(values: tuple[float, float] | None) -> str | None:
    return None if values is None else ",".join(map(str, values))


def road(
    profile: Table,
    *,
    column: str | None = None,
    distance_column: str | None = None,
    height_unit: str | None = None,
    distance_unit: str | None = None,
    sheet: str | None = None,
    track: float | None = None,
    segment: float | None = None,
    **common: Unpack[Common],
) -> results.Road:
    """Gives a measured road's spectrum, ISO 8608 class and IRI."""
    with Files() as files:
        return call(
            results.Road,
            "road",
            [files.table(profile)],
            {
                "column": column,
                "distance_column": distance_column,
                "height_unit": height_unit,
                "distance_unit": distance_unit,
                "sheet": sheet,
                "track": track,
                "segment": segment,
                **common,
            },
        )


def generate_road(
    *,
    class_: str | None = None,
    roughness: float | None = None,
    bump: tuple[float, float] | None = None,
    sine: tuple[float, float] | None = None,
    length: float | None = None,
    spacing: float | None = None,
    spectrum: Literal["first_order", "band_limited"] | None = None,
    **common: Unpack[Common],
) -> results.GeneratedRoad:
    """Writes a road of a class or a roughness in m³, or a bump or a sine, each in mm and m."""
    return call(
        results.GeneratedRoad,
        "road",
        [],
        {
            "class_": class_,
            "roughness": roughness,
            "bump": pair(bump),
            "sine": pair(sine),
            "length": length,
            "spacing": spacing,
            "spectrum": spectrum,
            **common,
        },
    )


def ride(ride: Document, **common: Unpack[Common]) -> results.Ride:
    """Drives a quarter car and its controller over a road."""
    with Files() as files:
        return call(results.Ride, "ride", [files.document(ride)], common)


def tune(
    ride: Document,
    *,
    method: Literal["direct", "dqn", "random"] | None = None,
    paper: bool = False,
    evaluations: int | None = None,
    **common: Unpack[Common],
) -> results.Tuning:
    """Finds LQR weights, or trains an agent for a damper's valve, from a goal and limits."""
    with Files() as files:
        return call(
            results.Tuning,
            "tune",
            [files.document(ride)],
            {"method": method, "paper": paper, "evaluations": evaluations, **common},
        )
