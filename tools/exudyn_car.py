"""A vehicle file's car in Exudyn, with every link, bushing and wheel as a body of its own.

It works in mm, N, tonnes and seconds, in the suspension files' axes, so the car runs toward -x. Its
tires must be Magic Formula 6.1 files, and it has no twist beam, T-bar or skyhook.

Usage: exudyn_car.py VEHICLE.toml INPUTS.csv KM_PER_H OUT.csv    the inputs are time_s and rack_mm
"""

import copy
import math
import sys
import time
import tomllib
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import exudyn as exu
import numpy as np
from exudyn import itemInterface as item

from axle_system import PER_WHEEL, RACK_DRIVE_MM, AxleSystem, look_up
from exudyn_reference import Array, Table, frame
from magic_formula import Tire

GRAVITY, STEP_S, SETTLING_S, AIR_DENSITY = 9810, 1e-3, 4, 1.204e-12
# A link weighs next to nothing, since the unsprung mass is at the wheel center.
LINK_TONNES, LINK_INERTIA = 2e-5, 0.2
# A bushing's damping over its stiffness: a loss angle of 10 degrees at 28 Hz. With none, the wheels
# would ring on their bushings at about that frequency for seconds, as no rubber lets them.
RUBBER_LAG_S = 1e-3
UP = np.array([0.0, 0.0, 1.0])
OUTPUT = exu.OutputVariableType
COLUMNS = ["time_s", "yaw_rate_deg_per_s", "lateral_acceleration_g", "roll_deg", "pitch_deg"]
COLUMNS += [f"{wheel}_fz_N" for wheel in ("fl", "fr", "rl", "rr")]


def cross(a: Array, b: Array) -> Array:
    """NumPy's own is many times slower on one pair."""
    (ax, ay, az), (bx, by, bz) = a.tolist(), b.tolist()
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def with_preload(file: Table, weight: float) -> Table:
    """The file, with a spring that is given by its corner weight set to carry `weight`."""
    spring = file["spring"]
    if spring.pop("corner_weight_N", None) is not None:
        spring["preload_N"] = weight
        for _ in range(4):
            rig = AxleSystem(copy.deepcopy(file), quick=True)
            ((_, multipliers),) = rig.solve([np.zeros(2 * PER_WHEEL + 1)])
            spring["preload_N"] *= weight / rig.vertical_force(multipliers, 0)
    return file


def damper_rows(table: Table) -> list[list[float]]:
    """The damper's tension in N against its rate of extension in m/s."""
    if "damper" not in table:
        return table.get("damper_table") or [[0, 0], [1, table["damping_Ns_per_m"]]]
    rates, knee, rows = table["damper"], table["damper"]["knee_m_per_s"], [[0.0, 0.0]]
    for sign, way in ((-1, "bump"), (1, "rebound")):
        slow, fast = knee * rates[f"low_speed_{way}_Ns_per_m"], rates[f"high_speed_{way}_Ns_per_m"]
        rows += [[sign * knee, sign * slow], [sign * (knee + 1), sign * (slow + fast)]]
    return sorted(rows)


@dataclass
class Wheel:
    node: Any
    drawn_axis: Array
    """The spin axis, pointing left."""
    tire: Tire
    mirror: int
    table: Table
    drive_share: float
    load: float = 0
    slip_angle: float = 0
    """As the tread feels it."""
    lag: tuple[float, float] = (0, 0)
    """The wheel's own slip angle, and the rate at which the tread's follows it."""
    moment: Array = field(default_factory=lambda: np.zeros(3))
    drive: Array = field(default_factory=lambda: np.zeros(3))


class Axle(AxleSystem):
    """An axle on a car's chassis, in place of a rig."""

    def __init__(self, car: "Car", file: Table) -> None:
        self.car = car
        super().__init__(file, quick=True, within=car.mbs)

    def add_body(self, origin: Array) -> tuple[Any, Any]:
        return self.car.add_body(origin, LINK_TONNES, np.eye(3) * LINK_INERTIA)

    def add_chassis(self) -> tuple[Any, Array]:
        return self.car.chassis, self.car.center

    def add_rig(self) -> None:
        pass

    def add_bushing(self, side: int, bushing: Table) -> None:
        super().add_bushing(side, bushing)
        rubber, axes = bushing["rubber"], frame(*(self.placed(side, bushing[axis]) for axis in "zx"))
        markers = [self.marker(side, body, bushing["point"], axes) for body in bushing["bodies"]]
        rates = RUBBER_LAG_S * np.multiply(rubber["scale"], rubber["stiffness_N_per_mm"])
        damping = np.diag([*rates, 0, 0, 0])
        self.mbs.AddObject(item.ObjectConnectorRigidBodySpringDamper(markerNumbers=markers, damping=damping))

    def add_bars(self) -> None:
        if "anti_roll_bar" in self.file:
            axes, at = frame(np.array([0, 1, 0])), self.point(0, "chassis", "arb_pivot")
            markers = [self.marker_at(side, "anti_roll_bar", at, axes) for side in (0, 1)]
            rate = math.degrees(1000 * self.file["anti_roll_bar"]["rate_Nm_per_deg"])
            self.mbs.AddObject(
                item.ObjectConnectorTorsionalSpringDamper(markerNumbers=markers, stiffness=rate)
            )

    def add_damper(self, side: int, rows: list[list[float]]) -> None:
        markers, length = self.rod(side, self.corners[side].model["damper"])
        damper = partial(item.ObjectConnectorSpringDamper, markerNumbers=markers, referenceLength=length)
        if len(rows) == 2:
            self.mbs.AddObject(damper(damping=rows[1][1] / rows[1][0] / 1000))
        else:
            self.mbs.AddObject(damper(springForceUserFunction=lambda *it: look_up(rows, it[4] / 1000)))


class Car:
    def __init__(self, path: Path, speed_km_per_h: float) -> None:
        self.container = exu.SystemContainer()
        self.mbs = self.container.AddSystem()
        self.file, self.speed = tomllib.loads(path.read_text()), speed_km_per_h / 0.0036
        mass, tables = self.file["mass"], [self.file["front"], self.file["rear"]]
        shares, self.tonnes = [mass["front_share"], 1 - mass["front_share"]], mass["total_kg"] / 1000
        files = [tomllib.loads((path.parent / table["suspension"]).read_text()) for table in tables]
        unsprung = [2 * table["unsprung_mass_kg"] / 1000 for table in tables]
        moment = self.tonnes * np.array([shares[1] * self.file["wheelbase_mm"], 0, mass["cg_height_mm"]])
        for axle, file in enumerate(files):
            with_preload(file, GRAVITY * (shares[axle] * self.tonnes - unsprung[axle]) / 2)
            height = file["wheel"]["radius_mm"] * math.cos(math.radians(file["wheel"].get("camber_deg", 0)))
            center = np.array([axle * self.file["wheelbase_mm"], 0, height])
            shift = center - np.multiply(file["points"]["wheel_center"], [1, 0, 1])
            file["points"] = {name: (shift + point).tolist() for name, point in file["points"].items()}
            moment -= unsprung[axle] * center
        sprung = self.tonnes - sum(unsprung)
        self.center = moment / sprung
        self.node, self.chassis = self.add_body(
            self.center, sprung, 1000 * np.diag(mass["body_inertia_kg_m2"])
        )
        self.axles = [Axle(self, file) for file in files]
        front_drive = tables[0].get("drive_share", 1 - tables[1].get("drive_share", 1))
        self.wheels = [
            self.add_wheel(axle, side, table, Tire(path.parent / table["tire"]), share / 2)
            for axle, table, share in zip(self.axles, tables, [front_drive, 1 - front_drive], strict=True)
            for side in (1, 0)
        ]
        self.add_air()
        self.torque = self.integral = 0.0
        self.mbs.Assemble()

    def add_body(
        self, at: Array, tonnes: float, inertia: Array, spin: Array | None = None
    ) -> tuple[Any, Any]:
        velocities = [-self.speed, 0, 0, 0, *(np.zeros(3) if spin is None else spin / 2)]
        node = item.NodeRigidBodyEP(referenceCoordinates=[*at, 1, 0, 0, 0], initialVelocities=velocities)
        number, terms = (
            self.mbs.AddNode(node),
            [*np.diag(inertia), inertia[1, 2], inertia[0, 2], inertia[0, 1]],
        )
        body = self.mbs.AddObject(item.ObjectRigidBody(mass=tonnes, inertia=terms, nodeNumber=number))
        marker = self.mbs.AddMarker(item.MarkerBodyMass(bodyNumber=body))
        self.mbs.AddLoad(item.LoadMassProportional(markerNumber=marker, loadVector=[0, 0, -GRAVITY]))
        return number, body

    def add_wheel(self, axle: Axle, side: int, table: Table, tire: Tire, drive_share: float) -> Wheel:
        axle.add_damper(side, damper_rows(table))
        axis = axle.placed(side, axle.corners[side].spin) * (1 if side else -1)
        across, about = 1000 * np.array(table["wheel_inertia_kg_m2"])
        inertia = across * np.eye(3) + (about - across) * np.outer(axis, axis)
        spin = axis * self.speed / (985 * tire.c["UNLOADED_RADIUS"])
        center = axle.point(side, "upright", "wheel_center")
        node, body = self.add_body(center, table["unsprung_mass_kg"] / 1000, inertia, spin)
        hub = axle.marker_on(body, np.zeros(3), frame(axis))
        upright = axle.marker(side, "upright", "wheel_center", frame(axis))
        self.mbs.AddObject(item.ObjectJointRevoluteZ(markerNumbers=[upright, hub]))
        wheel = Wheel(node, axis, tire, 1 if tire.is_left == bool(side) else -1, table, drive_share)
        is_live = (
            "upright" in axle.corners[0].model["spanning"] and "drive_shaft_inner" not in axle.file["points"]
        )
        reaction = upright if is_live else axle.marker_at(0, "chassis", self.center)
        self.mbs.AddLoad(
            item.LoadForceVector(markerNumber=hub, loadVectorUserFunction=lambda *_: self.roll(wheel))
        )
        self.mbs.AddLoad(
            item.LoadTorqueVector(markerNumber=hub, loadVectorUserFunction=lambda *_: wheel.moment)
        )
        self.mbs.AddLoad(
            item.LoadTorqueVector(markerNumber=reaction, loadVectorUserFunction=lambda *_: -wheel.drive)
        )
        return wheel

    def add_air(self) -> None:
        """The speed is held, so the air's force is constant on the body."""
        aero, pressure = self.file.get("aero", {}), 0.5e6 * AIR_DENSITY * self.speed**2
        at = np.array([(1 - aero.get("front_share", 0.5)) * self.file["wheelbase_mm"], 0, 0])
        force = [pressure * aero.get("drag_area_m2", 0), 0, -pressure * aero.get("downforce_area_m2", 0)]
        marker = self.axles[0].marker_at(0, "chassis", at)
        self.mbs.AddLoad(item.LoadForceVector(markerNumber=marker, loadVector=force, bodyFixed=True))

    def roll(self, wheel: Wheel) -> Array:
        """The road's force on a wheel. Its moment is kept for the load that follows."""
        read, c = partial(self.mbs.GetNodeOutput, wheel.node), wheel.tire.c
        axis = read(OUTPUT.RotationMatrix).reshape(3, 3) @ wheel.drawn_axis
        velocity, turning, level = read(OUTPUT.Velocity), read(OUTPUT.AngularVelocity), math.hypot(*axis[:2])
        forward = cross(axis, UP) / level
        left, radius = cross(UP, forward), read(OUTPUT.Position)[2] / level
        arm, spin = radius * cross(axis, forward), float(turning @ axis)
        sliding = velocity + cross(turning - spin * axis, arm)
        squashed, speed = 1000 * c["UNLOADED_RADIUS"] - radius, float(sliding @ forward)
        wheel.load = max(
            (c["VERTICAL_STIFFNESS"] * squashed - c["VERTICAL_DAMPING"] * velocity[2]) / 1000, 1e-3
        )
        own_angle, length = math.atan(sliding @ left / speed), wheel.table.get("relaxation_length_mm")
        angle = own_angle if length == 0 else wheel.slip_angle
        ratio = spin * (radius + 2 * squashed / 3) / speed - 1
        tire = wheel.tire.forces(wheel.load, ratio, wheel.mirror * angle, wheel.mirror * math.asin(axis[2]))
        wheel.lag = own_angle, speed / max(1000 * tire.relaxation if length is None else length, 1)
        force = tire.fx * forward + wheel.mirror * tire.fy * left + wheel.load * UP
        wheel.drive = wheel.drive_share * self.torque * axis
        couple = wheel.mirror * (tire.mx * forward + tire.mz * UP) + tire.my * left
        wheel.moment = cross(arm, force) + 1000 * couple + wheel.drive
        return force

    def measure(self) -> list[float]:
        """The channels after the time. It also updates the driver, who holds the speed."""
        read = partial(self.mbs.GetNodeOutput, self.node)
        turn, local = read(OUTPUT.RotationMatrix).reshape(3, 3), read(OUTPUT.AngularVelocityLocal)
        forward = -np.array([turn[0, 0], turn[1, 0], 0]) / math.hypot(turn[0, 0], turn[1, 0])
        error = self.speed - read(OUTPUT.Velocity) @ forward
        self.integral += error * STEP_S
        self.torque = 4000 * self.tonnes * self.wheels[0].tire.c["UNLOADED_RADIUS"] * (error + self.integral)
        roll, pitch = math.atan2(-turn[2, 1], turn[2, 2]), math.asin(turn[2, 0])
        yaw_rate = (local[2] * math.cos(roll) - local[1] * math.sin(roll)) / math.cos(pitch)
        lateral = read(OUTPUT.Acceleration) @ cross(UP, forward) / GRAVITY
        angles = [math.degrees(angle) for angle in (yaw_rate, roll, pitch)]
        return [angles[0], lateral, *angles[1:], *(wheel.load for wheel in self.wheels)]

    def drive(self, times: Array, racks: Array) -> tuple[Array, float]:
        """A row of `COLUMNS` every 0.01 s after settling, and the CPU's seconds for a simulated one."""
        rows = []

        def before(mbs: Any, now: float) -> bool:
            front, rack = self.axles[0], float(np.interp(now - SETTLING_S, times, racks))
            name = "referenceLength" if "rack" in front.file else "distance"
            mbs.SetObjectParameter(front.rack_drive, name, RACK_DRIVE_MM + rack)
            return True

        def after(_mbs: Any, now: float) -> bool:
            for wheel in self.wheels:
                own, rate = wheel.lag
                wheel.slip_angle += (own - wheel.slip_angle) * -math.expm1(-rate * STEP_S)
            step, channels = round((now - SETTLING_S) / STEP_S), self.measure()
            if step >= 0 and step % 10 == 0:
                rows.append([step * STEP_S, *channels])
            return True

        self.mbs.SetPreStepUserFunction(before)
        self.mbs.SetPostStepUserFunction(after)
        settings, duration = exu.SimulationSettings(), SETTLING_S + times[-1]
        stepping = settings.timeIntegration
        stepping.endTime, stepping.numberOfSteps = duration, round(duration / STEP_S)
        stepping.generalizedAlpha.spectralRadius, stepping.newton.useModifiedNewton = 0.5, True
        stepping.newton.absoluteTolerance, stepping.newton.relativeTolerance = 1e-3, 1e-7
        stepping.adaptiveStep = settings.solution.file.write = False
        settings.linearSolver.solverType = exu.LinearSolverType.EigenSparse
        start = time.process_time()
        self.mbs.SolveDynamic(settings)
        return np.array(rows), (time.process_time() - start) / duration


if __name__ == "__main__":
    vehicle, inputs, speed, out = sys.argv[1:]
    table = np.genfromtxt(inputs, delimiter=",", names=True)
    history, cost = Car(Path(vehicle), float(speed)).drive(table["time_s"], table["rack_mm"])
    np.savetxt(out, history, fmt="%.8g", delimiter=",", header=",".join(COLUMNS), comments="")
    print(f"{cost:.2f} s for each simulated second")
