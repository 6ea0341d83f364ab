"""A whole axle as an Exudyn system. `exudyn_axle.py` measures it.

Both corners are built where they are on the car, and a body that spans the car is one body. So this
also checks Jounce's mirrored left corner, and its welded halves.
"""

import copy
import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import exudyn as exu
import numpy as np
from exudyn import itemInterface as item

import layouts
from exudyn_reference import Array, Corner, System, Table, frame, rotation

MIRROR = np.array([1, -1, 1])
# Each wheel has these inputs, in chassis axes. The rack's shift follows those of both.
RISE, AT_PATCH, AT_CENTER, COUPLE, PER_WHEEL = 0, slice(1, 3), slice(3, 6), slice(6, 9), 9
BEAM_ELEMENTS = 12
# The length of the link that pushes the rack.
RACK_DRIVE_MM = 200


def look_up(table: list[list[float]], at: float) -> float:
    """Linear between a table's rows, and beyond its ends."""
    x, y = np.array(table, float).T
    row = min(max(int(np.searchsorted(x, at)) - 1, 0), len(x) - 2)
    return y[row] + (at - x[row]) * (y[row + 1] - y[row]) / (x[row + 1] - x[row])


def law(part: Table) -> Callable[[float], float]:
    if "table_mm_N" in part:
        return lambda deflection: look_up(part["table_mm_N"], deflection)
    return lambda deflection: part["rate_N_per_mm"] * deflection


def left_file(file: Table) -> Table:
    """The file with the values under [left] in the place of the right corner's."""

    def merge(into: Table, values: Table) -> None:
        for key, value in values.items():
            if isinstance(value, dict):
                merge(into.setdefault(key, {}), value)
            else:
                into[key] = value

    merged = copy.deepcopy(file)
    merge(merged, file.get("left", {}))
    return merged


def without_single_parts(model: Table) -> Table:
    single = set(model["single"])
    mirrored = {
        kind: [joint for joint in model[kind] if not single & {joint["name"], *joint["bodies"]}]
        for kind in layouts.JOINTS
    }
    return model | mirrored | {"bodies": [body for body in model["bodies"] if body not in single]}


class AxleSystem(System):
    """With `quick`, a bushing's force has no moment about its deflection, and a beam has fewer elements.
    That is less exact, and spares Exudyn the calls of Python."""

    def __init__(self, file: Table, quick: bool = False, within: Any = None) -> None:
        super().__init__(within)
        self.file, self.quick = file, quick
        left = without_single_parts(layouts.expand(left_file(file)))
        self.corners = [Corner(layouts.expand(file)), Corner(left)]
        self.input = [0.0] * (2 * PER_WHEEL + 1)
        self.add_bodies()
        self.add_rig()
        self.add_rack()
        for side, corner in enumerate(self.corners):
            self.add_joints(corner.model, partial(self.marker, side), partial(self.span, side))
            self.add_links_and_springs(side)
            for bushing in corner.model["bushings"]:
                self.add_bushing(side, bushing)
        self.add_bars()
        if "heave_spring" in file:
            self.add_heave_spring()
        if "beam" in file:
            self.add_beam(file["beam"])
        if within is None:
            self.mbs.Assemble()

    def add_chassis(self) -> tuple[Any, Array]:
        """The chassis, and its origin."""
        return self.mbs.AddObject(item.ObjectGround()), np.zeros(3)

    def add_bodies(self) -> None:
        """Each side's `body`, `node`, `origin` and `first` coordinate, by the body's name."""
        self.body: list[Table] = [{}, {}]
        self.node: list[Table] = [{}, {}]
        self.origin: list[Table] = [{}, {}]
        self.first: list[Table] = [{}, {}]
        self.count = 0
        self.body[0]["chassis"], self.origin[0]["chassis"] = self.add_chassis()
        self.share("chassis")
        for side, corner in enumerate(self.corners):
            for name in corner.model["bodies"]:
                if side and name in corner.model["spanning"]:
                    self.share(name)
                else:
                    self.add_named_body(side, name, self.placed(side, corner.origin[name]))

    def add_named_body(self, side: int, name: str, origin: Array) -> None:
        self.node[side][name], self.body[side][name] = self.add_body(origin)
        self.origin[side][name], self.first[side][name] = origin, 6 * self.count
        self.count += 1

    def share(self, name: str) -> None:
        for right, left in (self.body, self.node, self.origin, self.first):
            left[name] = right.get(name)

    def placed(self, side: int, vector: Array) -> Array:
        """A corner's vector in chassis axes, or the other way round."""
        return MIRROR * vector if side else np.asarray(vector)

    def span(self, side: int, start: str, end: str) -> Array:
        return self.placed(side, self.corners[side].span(start, end))

    def point(self, side: int, body: str, point: str) -> Array:
        return self.placed(side, self.corners[side].on_body(body, point))

    def marker(self, side: int, body: str, point: str, axes: Array | None = None) -> Any:
        return self.marker_at(side, body, self.point(side, body, point), axes)

    def marker_at(self, side: int, body: str, at: Array, axes: Array | None = None) -> Any:
        return self.marker_on(self.body[side][body], at - self.origin[side][body], axes)

    def pose(self, q: Array, side: int, body: str, at: Array) -> tuple[Array, Array]:
        """Where a body's point that is drawn `at` is now, and the body's rotation."""
        if body == "chassis":
            return at, np.eye(3)
        first, origin = self.first[side][body], self.origin[side][body]
        turn = rotation(*q[first + 3 : first + 6])
        return origin + q[first : first + 3] + turn @ (at - origin), turn

    def as_corner(self, q: Array, side: int) -> Array:
        """The coordinates of one side's bodies, as its `Corner` takes them."""
        corner, coordinates = self.corners[side], []
        for body in corner.model["bodies"]:
            origin, first = corner.origin[body], self.first[side][body]
            position, _ = self.pose(q, side, body, self.placed(side, origin))
            angles = q[first + 3 : first + 6] * (-MIRROR if side else 1)
            coordinates += [self.placed(side, position) - origin, angles]
        return np.concatenate(coordinates)

    def vertical_force(self, multipliers: Array, side: int) -> float:
        return multipliers[6 * side + 2]

    def add_rig(self) -> None:
        """A jack holds each wheel center's height, and a torque moves the loads to the patch. The jacks
        come before any joint, so that their multipliers are the first."""
        mbs = self.mbs
        self.jacks, self.forces = [], []
        for side in (0, 1):
            self.jacks.append(mbs.AddObject(item.ObjectGround()))
            table = self.marker_on(self.jacks[side], self.point(side, "upright", "wheel_center"))
            hub = self.marker(side, "upright", "wheel_center")
            mbs.AddObject(
                item.ObjectJointGeneric(markerNumbers=[table, hub], constrainedAxes=[0, 0, 1, 0, 0, 0])
            )
            self.forces.append(mbs.AddLoad(item.LoadForceVector(markerNumber=hub)))
            mbs.AddLoad(item.LoadTorqueVector(markerNumber=hub, loadVectorUserFunction=self.torque_on(side)))

    def torque_on(self, side: int) -> Callable[..., list[float]]:
        corner, first, sign = self.corners[side], self.first[side]["upright"], -1 if side else 1

        def torque(mbs: Any, _t: float, _load: Any) -> list[float]:
            a, b, c = mbs.systemData.GetODE2Coordinates()[first + 3 : first + 6].tolist()
            x, y, z = corner.patch_arm(rotation(sign * a, b, sign * c))
            inputs, y = self.input[PER_WHEEL * side :], sign * y
            (fx, fy), (mx, my, mz) = inputs[AT_PATCH], inputs[COUPLE]
            fz = float(self.vertical_force(mbs.systemData.GetAECoordinates(), side))
            return [mx + y * fz - z * fy, my + z * fx - x * fz, mz + x * fy - y * fx]

        return torque

    def add_rack(self) -> None:
        """The rack slides across the chassis or the subframe, against a spring whose other end the rig
        moves. A rigid rack's is a link."""
        self.rack_drive = None
        if all("rack" not in link["bodies"] for link in self.corners[0].model["links"]):
            return
        base, middle = "subframe" if "subframe" in self.file else "chassis", np.zeros(3)
        self.add_named_body(0, "rack", middle)
        self.share("rack")
        axes = frame(np.array([0, 1, 0]))[:, [2, 0, 1]]
        markers = [self.marker_at(0, body, middle, axes) for body in (base, "rack")]
        self.mbs.AddObject(item.ObjectJointPrismaticX(markerNumbers=markers))
        ends = [self.marker_at(0, base, np.array([0, -RACK_DRIVE_MM, 0])), markers[1]]
        self.rack_drive = self.add_link(ends, RACK_DRIVE_MM, self.file.get("rack", {}))

    def add_spring(self, markers: list[Any], length: float, push: Callable[[float], float]) -> None:
        """`push` is the force that parts the ends, given how much closer they are than `length`."""
        self.mbs.AddObject(
            item.ObjectConnectorSpringDamper(
                markerNumbers=markers,
                referenceLength=length,
                springForceUserFunction=lambda _mbs, _t, _item, stretch, *_: -push(-stretch),
            )
        )

    def add_preloaded_spring(self, markers: list[Any], length: float, spring: Table) -> None:
        preload = spring.get("preload_N", 0)
        if "table_mm_N" in spring:
            installed = look_up([row[::-1] for row in spring["table_mm_N"]], preload)
            self.add_spring(markers, length, lambda closer: law(spring)(installed + closer))
        else:
            self.add_linear_spring(markers, length, spring["rate_N_per_mm"], preload)

    def add_stop(self, markers: list[Any], length: float, stop: Table, sense: int) -> None:
        self.add_spring(
            markers, length, lambda closer: sense * law(stop)(max(sense * closer - stop["gap_mm"], 0))
        )

    def rod(self, side: int, ends: list[Any]) -> tuple[list[Any], float]:
        """The markers of two ends, and their distance as drawn."""
        return [self.marker(side, *end) for end in ends], math.hypot(*self.span(side, ends[0][1], ends[1][1]))

    def add_links_and_springs(self, side: int) -> None:
        model = self.corners[side].model
        for link in model["links"]:
            ends = list(zip(link["bodies"], link["points"], strict=True))
            self.add_link(*self.rod(side, ends), link["settings"])
        self.add_preloaded_spring(*self.rod(side, model["spring"]["ends"]), model["file"]["spring"])
        for name, sense in (("bump_stop", 1), ("rebound_stop", -1)):
            if name in model["file"]:
                self.add_stop(*self.rod(side, model["damper"]), model["file"][name], sense)

    def add_heave_spring(self) -> None:
        spring, end = self.file["heave_spring"], self.corners[0].model["heave_spring_end"]
        ends = [(0, *end), (0, "chassis", "heave_spring_top") if end[0] == "t_bar" else (1, *end)]
        markers, length = [self.marker(*end) for end in ends], math.dist(*(self.point(*end) for end in ends))
        if "gap_mm" in spring:
            self.add_stop(markers, length, spring, 1)
        else:
            self.add_preloaded_spring(markers, length, spring)

    def add_bars(self) -> None:
        mbs = self.mbs
        if "anti_roll_bar" in self.file:
            arms = [
                item.MarkerNodeCoordinate(nodeNumber=it["anti_roll_bar"], coordinate=4) for it in self.node
            ]
            rate = math.degrees(1000 * self.file["anti_roll_bar"]["rate_Nm_per_deg"])
            markers = [mbs.AddMarker(arm) for arm in arms]
            mbs.AddObject(item.ObjectConnectorCoordinateSpringDamper(markerNumbers=markers, stiffness=rate))
        if "t_bar" in self.file:
            axes = frame(self.span(0, "t_bar_pivot", "t_bar_top"))
            markers = [self.marker(0, body, "t_bar_pivot", axes) for body in ("t_bar_stem", "t_bar")]
            rate = math.degrees(1000 * self.file["t_bar"]["rate_Nm_per_deg"])
            mbs.AddObject(item.ObjectConnectorTorsionalSpringDamper(markerNumbers=markers, stiffness=rate))

    def add_bushing(self, side: int, bushing: Table) -> None:
        rubber, (holder, other) = bushing["rubber"], bushing["bodies"]
        axes = frame(self.placed(side, bushing["z"]), self.placed(side, bushing["x"]))
        markers = [self.marker(side, body, bushing["point"], axes) for body in (holder, other)]

        def force(axis: int, d: float) -> float:
            table = rubber.get(f"table_{'xyz'[axis]}_mm_N")
            if table is None:
                unscaled = rubber["stiffness_N_per_mm"][axis] * d + rubber["cubic_N_per_mm3"][axis] * d**3
            else:
                # The left frame is right-handed too, so its y runs against the mirror's.
                sign = np.sign(d) if table[0] == [0, 0] else -1 if side and axis == 1 else 1
                unscaled = sign * look_up(table, sign * d)
            return rubber["scale"][axis] * unscaled

        def loads(_mbs: Any, _t: float, _item: int, d: Any, angles: Any, *_: Any) -> list[float]:
            return [*map(force, range(3), d), *(np.degrees(angles) * rubber["rotational_Nmm_per_deg"])]

        def moment(mbs: Any, _t: float, _load: Any) -> list[float]:
            """Exudyn loads each body at its own marker, which leaves this moment unbalanced."""
            q, point = mbs.systemData.GetODE2Coordinates(), bushing["point"]
            (start, turn), (end, _) = (
                self.pose(q, side, it, self.point(side, it, point)) for it in (holder, other)
            )
            deflection = (turn @ axes).T @ (end - start)
            return (turn @ axes @ np.cross(deflection, list(map(force, range(3), deflection)))).tolist()

        if any(key.startswith("table") for key in rubber):
            connector = item.ObjectConnectorRigidBodySpringDamper
            self.mbs.AddObject(connector(markerNumbers=markers, springForceTorqueUserFunction=loads))
        else:
            self.add_cubic_bushing(markers, rubber)
        if holder != "chassis" and not self.quick:
            self.mbs.AddLoad(item.LoadTorqueVector(markerNumber=markers[0], loadVectorUserFunction=moment))

    def add_beam(self, beam: Table) -> None:
        """Geometrically exact elements, which are stiff in shear, welded to both trailing arms."""
        young, shear = 1000 * beam.get("modulus_GPa", 205), 1000 * beam.get("shear_modulus_GPa", 80)
        count = 4 if self.quick else BEAM_ELEMENTS
        right, left = (self.point(side, "upright", "beam_end") for side in (0, 1))
        length = math.dist(right, left) / count
        # An element's x runs along the beam, and its y is the section's fore-and-aft principal axis.
        vertical, horizontal = (young * beam[f"{name}_bending_mm4"] for name in ("vertical", "horizontal"))
        # With this shear stiffness, a linear element bends exactly as an Euler-Bernoulli beam does.
        shears = [12 * bending / length**2 for bending in (horizontal, vertical)]
        section = exu.BeamSection()
        section.stiffnessMatrix = np.diag(
            [young * beam["area_mm2"], *shears, shear * beam["torsion_mm4"], vertical, horizontal]
        )
        section.massPerLength, section.inertia = 1, np.eye(3)
        angles = [0, -math.radians(beam.get("tilt_deg", 0)), math.pi / 2]
        nodes = [
            self.mbs.AddNode(item.NodeRigidBodyRxyz(referenceCoordinates=[*at, *angles]))
            for at in np.linspace(left, right, count + 1)
        ]
        for pair in pairwise(nodes):
            element = item.ObjectBeamGeometricallyExact(
                nodeNumbers=list(pair), length=length, sectionData=section
            )
            self.mbs.AddObject(element)
        for side, node in ((0, nodes[-1]), (1, nodes[0])):
            on_arm = self.marker(side, "upright", "beam_end", rotation(*angles))
            markers = [on_arm, self.mbs.AddMarker(item.MarkerNodeRigid(nodeNumber=node))]
            self.mbs.AddObject(item.ObjectJointGeneric(markerNumbers=markers))

    def apply(self, values: list[float]) -> None:
        self.input = values
        for side in (0, 1):
            inputs = values[PER_WHEEL * side :]
            self.mbs.SetObjectParameter(self.jacks[side], "referencePosition", [0, 0, inputs[RISE]])
            force = np.add([*inputs[AT_PATCH], 0], inputs[AT_CENTER])
            self.mbs.SetLoadParameter(self.forces[side], "loadVector", force.tolist())
        if self.rack_drive is not None:
            name = "referenceLength" if "rack" in self.file else "distance"
            self.mbs.SetObjectParameter(self.rack_drive, name, RACK_DRIVE_MM + values[-1])
