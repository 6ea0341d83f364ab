"""Magic Formula 6.1 for `exudyn_car.py`: at the nominal pressure, with unit scale factors.

It follows section 4.3.2 of Pacejka's Tire and Vehicle Dynamics, and shares no code with Jounce.
"""

import re
from collections import defaultdict
from math import atan, copysign, cos, exp, hypot, pi, sin, tan
from pathlib import Path
from typing import NamedTuple


class Forces(NamedTuple):
    """In N and N m, with the relaxation length in m."""

    fx: float
    fy: float
    mx: float
    my: float
    mz: float
    relaxation: float


def shape(b: float, c: float, e: float, slip: float) -> float:
    e = min(e, 1)
    return c * atan((1 - e) * b * slip + e * atan(b * slip))


class Tire:
    def __init__(self, path: Path) -> None:
        text = path.read_text()
        self.is_left = not re.search(r"(?i)TYRESIDE\s*=\s*'right'", text)
        self.c: dict[str, float] = defaultdict(float)
        for key, number in re.findall(r"(?m)^(\w+)\s*=\s*(-?[\d.][-+.\de]*)", text):
            self.c[key] = float(number)

    def by_load(self, name: str, first: int, count: int, load: float) -> float:
        """A polynomial in the load's change from the nominal one, such as PDY1 + PDY2 dfz."""
        change = load / self.c["FNOMIN"] - 1
        return sum(self.c[f"{name}{first + power}"] * change**power for power in range(count))

    def lateral(self, load: float, alpha: float, gamma: float) -> tuple[float, float, float, float]:
        """The pure force, its peak, its stiffness, and the slip angle at which it is zero."""
        c, of = self.c, self.by_load
        stiffest = c["FNOMIN"] * (c["PKY2"] + c["PKY5"] * gamma**2)
        stiffness = c["PKY1"] * c["FNOMIN"] * (1 - c["PKY3"] * abs(gamma))
        stiffness *= sin(c["PKY4"] * atan(load / stiffest))
        camber_lift = load * gamma * of("PVY", 3, 2, load)
        lift = load * of("PVY", 1, 2, load) + camber_lift
        shift = of("PHY", 1, 2, load) + (load * gamma * of("PKY", 6, 2, load) - camber_lift) / stiffness
        peak = load * of("PDY", 1, 2, load) * (1 - c["PDY3"] * gamma**2)
        asymmetry = copysign(1, alpha + shift) * (c["PEY3"] + c["PEY4"] * gamma)
        e = of("PEY", 1, 2, load) * (1 + c["PEY5"] * gamma**2 - asymmetry)
        force = lift + peak * sin(shape(stiffness / c["PCY1"] / peak, c["PCY1"], e, alpha + shift))
        return force, peak, stiffness, -shift - lift / stiffness

    def forces(self, load: float, kappa: float, alpha: float, gamma: float) -> Forces:
        c, of, radius = self.c, self.by_load, self.c["UNLOADED_RADIUS"]
        share = load / c["FNOMIN"]

        slip = kappa + of("PHX", 1, 2, load)
        peak = load * of("PDX", 1, 2, load) * (1 - c["PDX3"] * gamma**2)
        slip_stiffness = load * of("PKX", 1, 2, load) * exp(c["PKX3"] * (share - 1))
        e = of("PEX", 1, 3, load) * (1 - copysign(1, slip) * c["PEX4"])
        fx = peak * sin(shape(slip_stiffness / c["PCX1"] / peak, c["PCX1"], e, slip))
        weights = (
            (c["RBX1"] + c["RBX3"] * gamma**2) / hypot(1, c["RBX2"] * kappa),
            c["RCX1"],
            of("REX", 1, 2, load),
        )
        fx += load * of("PVX", 1, 2, load)
        fx *= cos(shape(*weights, alpha + c["RHX1"])) / cos(shape(*weights, c["RHX1"]))

        pure, peak, stiffness, neutral = self.lateral(load, alpha, gamma)
        b = (c["RBY1"] + c["RBY4"] * gamma**2) / hypot(1, c["RBY2"] * (alpha - c["RBY3"]))
        weights, shift = (b, c["RCY1"], of("REY", 1, 2, load)), of("RHY", 1, 2, load)
        weight = cos(shape(*weights, kappa + shift)) / cos(shape(*weights, shift))
        induced = peak * (of("RVY", 1, 2, load) + c["RVY3"] * gamma) / hypot(1, c["RVY4"] * alpha)
        fy = weight * pure + induced * sin(c["RVY5"] * atan(c["RVY6"] * kappa))

        def equivalent(angle: float) -> float:
            return copysign(atan(hypot(tan(angle), kappa * slip_stiffness / stiffness)), angle)

        slip = alpha + of("QHZ", 1, 2, load) + gamma * of("QHZ", 3, 2, load)
        b = of("QBZ", 1, 3, load) * (1 + c["QBZ4"] * gamma + c["QBZ5"] * abs(gamma))
        e = of("QEZ", 1, 3, load) * (
            1 + (c["QEZ4"] + c["QEZ5"] * gamma) * atan(b * c["QCZ1"] * slip) * 2 / pi
        )
        trail = radius * share * of("QDZ", 1, 2, load) * (1 + c["QDZ3"] * gamma + c["QDZ4"] * gamma**2)
        trail *= cos(shape(b, c["QCZ1"], e, equivalent(slip)))
        residual = of("QDZ", 6, 2, load) + gamma * (
            of("QDZ", 8, 2, load) + abs(gamma) * of("QDZ", 10, 2, load)
        )
        residual /= hypot(1, (c["QBZ9"] + c["QBZ10"] * stiffness / peak) * equivalent(alpha - neutral))
        mz = cos(alpha) * (load * radius * residual - trail * weight * self.lateral(load, alpha, 0)[0])

        side = fy / c["FNOMIN"]
        mixed = cos(c["QSX5"] * atan((c["QSX6"] * share) ** 2))
        mixed *= c["QSX4"] * sin(c["QSX7"] * gamma + c["QSX8"] * atan(c["QSX9"] * side))
        arm = (
            c["QSX1"] + c["QSX3"] * side + mixed + gamma * (c["QSX10"] * atan(c["QSX11"] * share) - c["QSX2"])
        )
        my = -radius * c["FNOMIN"] * c["QSY1"] * share ** c["QSY7"]
        carcass = c["LATERAL_STIFFNESS"] * (1 + (share - 1) * of("PCFY", 1, 2, load))
        return Forces(fx, fy, radius * load * arm, my, mz, abs(stiffness / carcass) if carcass else 0)
