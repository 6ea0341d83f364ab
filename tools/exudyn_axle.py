"""A whole axle in Exudyn, for files with the optional parts and load cases of docs/suspension.md.

A preload must be given as `preload_N`.

Usage: exudyn_axle.py SUSPENSION.toml OUT_DIR    one CSV per load case; and in left/, an unequal left wheel's
"""

import math
import sys
import tomllib
from pathlib import Path

import exudyn as exu
import numpy as np

from axle_system import AT_PATCH, COUPLE, PER_WHEEL, RISE, AxleSystem
from exudyn_reference import Array, Corner, Table, roll_center, rotation, unit

INPUTS = ["travel_mm", "longitudinal_force_N", "lateral_force_N", "rack_mm", "aligning_torque_Nm", "roll_deg"]
TRAVEL, FX, FY, RACK, TORQUE, ROLL = range(6)
# Each load case's input, and the key of its extent.
CASES = {
    "parallel_travel": (TRAVEL, "parallel_travel_mm"),
    "opposite_travel": (TRAVEL, "opposite_travel_mm"),
    "longitudinal_force": (FX, "longitudinal_force_N"),
    "lateral_force": (FY, "lateral_force_N"),
    "steering": (RACK, "steering_mm"),
    "aligning_torque": (TORQUE, "aligning_torque_Nm"),
    "body_roll": (ROLL, "body_roll_deg"),
    "travel_rack_right": (TRAVEL, "parallel_travel_mm"),
    "travel_rack_left": (TRAVEL, "parallel_travel_mm"),
}
# Central differences, short enough to stay between a table's rows.
STEP = {TRAVEL: 0.004, FX: 1.0, RACK: 0.004}
# One corner's coordinates, and what `Corner.measure` makes of them.
Measured = tuple[Array, Array]


class Axle(AxleSystem):
    def follow(self, inputs: Array, **options: float) -> list[list[Measured]]:
        """Both corners at each row of the system's inputs."""
        # A beam's elements are so stiff that the rounding of their forces is larger.
        tolerance = 1e-3 if "beam" in self.file else 2e-5
        states = self.solve(list(inputs), **({"tolerance": tolerance} | options))  # type: ignore[arg-type]
        return [[self.measure(side, *state) for side in (0, 1)] for state in states]

    def measure(self, side: int, q: Array, multipliers: Array) -> Measured:
        own = self.as_corner(q, side)
        return own, self.corners[side].measure((own, np.array([self.vertical_force(multipliers, side)])))

    def on_rig(self, path: Array, signs: list[int], at_patch: bool, **options: float) -> list[list[Measured]]:
        """Both corners along a path of the rig's inputs. Each wheel has the travel times its sign. The
        jacks hold the wheel centers, so for travel at the patch they are corrected until the patches
        are where they should be."""
        inputs = np.zeros((len(path), 2 * PER_WHEEL + 1))
        inputs[:, -1] = path[:, RACK]
        for wheel in (inputs, inputs[:, PER_WHEEL:]):
            wheel[:, AT_PATCH] = path[:, [FX, FY]]
            wheel[:, COUPLE.start + 2] = 1000 * path[:, TORQUE]
        design_y, design_z = np.array([corner.design_patch[1:] for corner in self.corners]).T
        travel, slope = np.outer(path[:, TRAVEL], signs), np.outer(np.tan(np.radians(path[:, ROLL])), [1, -1])
        rises = [RISE, PER_WHEEL + RISE]
        inputs[:, rises] = travel + slope * design_y
        for _ in range(30):
            rows = self.follow(inputs, **options)
            if not at_patch:
                return rows
            patches = np.array([list(map(patch_of, self.corners, row)) for row in rows])
            miss = design_z + travel + slope * patches[..., 1] - patches[..., 2]
            if np.abs(miss).max() < 1e-9:
                return rows
            inputs[:, rises] += miss
        raise exu.SolverError("the patches did not reach their heights")

    def rows(self, case: str, side: int = 0) -> list[Table]:
        """One wheel's table. The left wheel gets the mirror image of the load case."""
        (swept, key), limits, axes = CASES[case], self.file["load_cases"], np.eye(len(INPUTS))
        ends = limits[key] if isinstance(limits[key], list) else [-limits[key], limits[key]]
        rack = {"travel_rack_right": 1, "travel_rack_left": -1}.get(case, 0) * limits.get("travel_rack_mm", 0)
        inputs = np.outer(np.linspace(ends[0], ends[1], limits["samples"]), axes[swept]) + rack * axes[RACK]
        probes = [np.zeros(len(INPUTS))] + [
            sign * step * axes[i] for i, step in STEP.items() for sign in (1, -1)
        ]
        lead_in = [inputs[0] * share for share in np.linspace(0, 1, 8)]
        path = np.array(lead_in + [u + probe for u in inputs for probe in probes])
        if side:
            path[:, [FY, RACK, TORQUE, ROLL]] *= -1
        rolls = case in ("opposite_travel", "body_roll")
        signs = [1 if wheel == side or not rolls else -1 for wheel in (0, 1)]
        solved = self.on_rig(path, signs, limits.get("travel_at") == "patch" or swept == ROLL)

        axles, sides = [], (side, 1 - side)
        rest_toes = [self.corners[it].wheel_outputs(solved[0][it][1])["toe_deg"] for it in sides]
        for first in range(len(lead_in), len(path), len(probes)):
            wheels = []
            for wheel in sides:
                states = [both[wheel] for both in solved[first : first + len(probes)]]
                own = {TRAVEL: signs[wheel], FX: 1, RACK: 1 if wheel == side else -1}
                wheels.append(self.outputs(self.corners[wheel], states, own))
            for outputs, rest_toe in zip(wheels, rest_toes, strict=True):
                outputs["_steer"] = outputs["toe_deg"] - rest_toe
            axles.append(wheels)

        rows = []
        for u, wheels, opposite in zip(inputs, axles, axles[::-1], strict=True):
            row = dict(zip(INPUTS, u, strict=True)) | wheels[0]
            if rolls:
                row |= roll_outputs(*wheels)
            elif swept == RACK:
                row |= self.steer_outputs(wheels, opposite, u[RACK])
            elif case == "parallel_travel":
                row |= cross_outputs(*wheels)
            rows.append({name: value for name, value in row.items() if not name.startswith("_")})
        return rows

    def outputs(self, corner: Corner, states: list[Measured], own: dict[int, int]) -> Table:
        """One wheel's columns, from its state and the probes around it."""
        (q, values), model = states[0], corner.model
        slope = {
            i: own[i] * (states[2 * n + 1][1] - states[2 * n + 2][1]) / (2 * step)
            for n, (i, step) in enumerate(STEP.items())
        }
        row = corner.wheel_outputs(values) | corner.rate_outputs(q, values, slope)
        car, turn = self.file["vehicle"], values[3:12].reshape(3, 3)
        patch_path = slope[TRAVEL][:3] + slope[TRAVEL][3:12].reshape(3, 3) @ turn.T @ corner.patch_arm(turn)
        is_live_axle = "upright" in model["spanning"] and not model["drive_shaft"]
        drive_path = patch_path if is_live_axle else slope[TRAVEL]
        lever = 100 * car["wheelbase_mm"] / car["cg_height_mm"]
        drive = lever * car.get("drive_share", 1) * drive_path[0] / drive_path[2]
        if self.file.get("axle") == "rear":
            del row["anti_dive_pct"]
            row |= {
                "anti_lift_pct": -lever * (1 - car["front_brake_share"]) * slope[FX][13],
                "anti_squat_pct": drive,
            }
        else:
            row["anti_lift_pct"] = -drive
        if "damper_top" in corner.points:
            lengths = [
                math.dist(*(corner.position(q, *end) for end in model["damper"])) for q, _ in states[:3]
            ]
            row |= {
                "damper_length_mm": lengths[0],
                "damper_motion_ratio": own[TRAVEL] * (lengths[2] - lengths[1]) / (2 * STEP[TRAVEL]),
            }
        if model["drive_shaft"]:
            row |= shaft_outputs(corner, q, turn @ corner.spin)
        toes = [corner.wheel_outputs(values)["toe_deg"] for _, values in states[-2:]]
        return row | {
            "_lift": row["patch_z_mm"] - corner.design_patch[2],
            "_spin": turn @ corner.spin,
            "_patch_rate": slope[TRAVEL][13] / patch_path[2],
            "_steer_gain": own[RACK] * (toes[0] - toes[1]) / (2 * STEP[RACK]),
        }

    def steer_outputs(self, wheels: list[Table], opposite: list[Table], rack: float) -> Table:
        """Ackermann is of the mean of this turn and the opposite one."""
        angles = [
            (own["_steer"] + other["_steer"]) / 2 for own, other in zip(wheels, opposite[::-1], strict=True)
        ]
        outer, inner = math.radians(max(angles)), -math.radians(min(angles))
        track = sum(wheel["patch_y_mm"] - wheel["scrub_radius_mm"] for wheel in wheels + opposite) / 2
        share = math.nan
        if inner > 1e-6:
            ideal = math.atan(1 / (1 / math.tan(inner) + track / self.file["vehicle"]["wheelbase_mm"]))
            share = (inner - outer) / (inner - ideal)
        row = {"steer_angle_deg": wheels[0]["_steer"], "ackermann_pct": 100 * share}
        if "steering" in self.file:
            per_mm = 360 / self.file["steering"]["rack_mm_per_turn"]
            gain = np.mean([wheel["_steer_gain"] for wheel in wheels])
            row |= {"steering_wheel_deg": per_mm * rack, "steering_ratio": per_mm / abs(gain)}
        return row

    def quick_curves(self) -> None:
        """What a study's 14 curves need, as fast as Exudyn gives it. Roll and both rates are by
        forward differences."""
        limits, axes = self.file["load_cases"], np.eye(len(INPUTS))
        needs_rack = self.corners[0].model["steer_axis"] == "instant"
        steps = {
            "parallel_travel": [0.01 * axes[TRAVEL], axes[FX], *[0.01 * axes[RACK]] * needs_rack],
            "opposite_travel": [0.01 * axes[TRAVEL]],
            "longitudinal_force": [],
            "lateral_force": [],
        }
        for case, probes in steps.items():
            swept, key = CASES[case]
            inputs = np.outer(np.linspace(-limits[key], limits[key], limits["samples"]), axes[swept])
            path = [inputs[0] * share for share in (0.25, 0.5, 0.75)]
            path += [u + probe for u in inputs for probe in [0, *probes]]
            signs = [1, -1 if case == "opposite_travel" else 1]
            self.on_rig(np.array(path), signs, False, tolerance=1e-3, modified_newton=True)


def patch_of(corner: Corner, measured: Measured) -> Array:
    values = measured[1]
    return values[:3] + corner.patch_arm(values[3:12].reshape(3, 3))


def shaft_outputs(corner: Corner, q: Array, spin: Array) -> Table:
    (base, inner), (_, outer) = ends = corner.model["drive_shaft"]
    start, end = (corner.position(q, *end) for end in ends)
    turn = rotation(*q[corner.first[base] + 3 :][:3]) if base != "chassis" else np.eye(3)
    return {
        "shaft_plunge_mm": math.hypot(*corner.span(inner, outer)) - math.dist(start, end),
        "shaft_inner_angle_deg": math.degrees(math.acos(unit(end - start) @ turn[:, 1])),
        "shaft_outer_angle_deg": math.degrees(math.acos(unit(end - start) @ spin)),
    }


def cross_outputs(right: Table, left: Table) -> Table:
    return {
        "cross_camber_deg": left["camber_deg"] - right["camber_deg"],
        "cross_caster_deg": left["caster_deg"] - right["caster_deg"],
        "total_toe_deg": left["toe_deg"] + right["toe_deg"],
    }


def roll_outputs(*wheels: Table) -> Table:
    """The road is level in the design position."""
    right, left = (wheel | {"patch_z_mm": wheel["_lift"]} for wheel in wheels)
    road = np.array([0, right["patch_y_mm"] + left["patch_y_mm"], right["patch_z_mm"] - left["patch_z_mm"]])
    return roll_center(right, left) | {
        "roll_angle_deg": math.degrees(math.atan2(road[2], road[1])),
        "camber_to_road_deg": -math.degrees(math.asin(right["_spin"] @ np.cross([1, 0, 0], unit(road)))),
        "roll_stiffness_Nm_per_deg": math.radians(
            (right["_patch_rate"] + left["_patch_rate"]) * (road @ road) / 4000
        ),
    }


def write_curves(suspension: Path, folder: Path) -> None:
    file = tomllib.loads(suspension.read_text())
    axle, limits = Axle(file), file["load_cases"]
    is_unequal = "left" in file or file.get("parts", {}).get("single")
    for side, into in enumerate([folder, folder / "left"] if is_unequal else [folder]):
        into.mkdir(parents=True, exist_ok=True)
        for case, (swept, key) in CASES.items():
            holds_rack = case.startswith("travel_rack")
            if (
                key in limits
                and ("travel_rack_mm" in limits or not holds_rack)
                and (axle.corners[0].model["steered"] or swept != RACK)
            ):
                rows = axle.rows(case, side)
                lines = [",".join(rows[0])] + [
                    ",".join(f"{round(value, 7) + 0.0:.7f}" for value in row.values()) for row in rows
                ]
                (into / f"{case}.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    write_curves(Path(sys.argv[1]), Path(sys.argv[2]))
