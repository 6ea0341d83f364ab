"""Files that other programs write are read exactly, and those programs open what Jounce writes."""

import asammdf
import ezdxf
import fmpy
import numpy as np
import pandas as pd
import pytest
import scipy.io
from fmpy.build import build_platform_binary
from fmpy.validation import validate_fmu
from OCP.BRep import BRep_Tool
from OCP.STEPControl import STEPControl_Reader
from OCP.TopAbs import TopAbs_EDGE, TopAbs_VERTEX
from OCP.TopExp import TopExp_Explorer
from OCP.TopoDS import TopoDS

import jounce as library
from conftest import ROOT

EXAMPLES = ROOT / "examples"
RANDOM = np.random.default_rng(4)
TIME = np.arange(300) / 100
pytestmark = pytest.mark.filterwarnings("ignore::jounce.JounceWarning")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_back(jounce, file, column):
    """`rank` copies every column of its table."""
    out = jounce("rank", file, "--columns", column)["out"]
    return pd.read_csv(out, float_precision="round_trip").drop(columns="k")


@pytest.mark.parametrize("is_compressed", [False, True])
@pytest.mark.parametrize("oned_as", ["row", "column"])
def test_what_scipy_saves_reads_back_exactly(jounce, is_compressed, oned_as):
    kinds = ("f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8")
    signals = {f"as_{kind}": (100 * RANDOM.random(300)).astype(kind) for kind in kinds}
    signals["as_f8"] *= 10.0 ** RANDOM.integers(-20, 20, 300)
    matrix, force = RANDOM.normal(size=(300, 2)), RANDOM.normal(size=300)
    others = {"gain": 2.5, "note": "dyno", "settings": [1, 2, 3], "cells": np.array([1, "a"], object)}
    nested = {"Force": {"Time": TIME, "Value": force, "Units": "N"}, "Time": TIME, "pair": matrix}
    scipy.io.savemat(
        "log.mat", signals | others | {"rig": nested}, do_compression=is_compressed, oned_as=oned_as
    )
    expected = signals | {"Time": TIME, "Force": force, "pair_1": matrix[:, 0], "pair_2": matrix[:, 1]}
    found = read_back(jounce, "log.mat", "Time")
    assert list(found) == list(expected)
    assert all((found[name] == values).all() for name, values in expected.items())
    assert read_back(jounce, "log.mat#3 rows", "settings").settings.tolist() == [1, 2, 3]


@pytest.mark.parametrize("compression", [0, 1, 2])
def test_what_asammdf_saves_reads_back_exactly(jounce, compression):
    force, counts = RANDOM.normal(size=300), RANDOM.integers(-999, 999, 300).astype("i2")
    is_invalid = np.arange(300) == 7
    file = asammdf.MDF(version="4.10")
    file.append([asammdf.Signal(np.array([20.0, 23.0, 21.0]), np.array([0.0, 1.0, 2.0]), "C", "oil")])
    file.append(
        [
            asammdf.Signal(force, TIME, "N", "force"),
            asammdf.Signal(counts, TIME, "mm", "travel", conversion={"a": 0.25, "b": -3}),
            asammdf.Signal(force.astype("f4"), TIME, "A", "current", invalidation_bits=is_invalid),
        ]
    )
    file.save("log.mf4", compression=compression)
    found = read_back(jounce, "log.mf4", "force")
    assert (found.time == TIME).all() and (found.force == force).all()
    assert (found.travel == 0.25 * counts - 3).all()
    np.testing.assert_array_equal(found.current, np.where(is_invalid, np.nan, force.astype("f4")))
    np.testing.assert_allclose(found.oil, np.interp(TIME, [0, 1, 2], [20, 23, 21], right=np.nan))


def corners_of(source, **options):
    return library.export(source, format="corners", **options).table().set_index("point")


def assert_same_points(found, expected):
    distances = np.linalg.norm(np.array(found)[:, None] - np.array(expected), axis=2)
    assert distances.min(axis=0).max() < 1e-6


def test_a_cars_corners_stand_a_wheelbase_apart_on_one_road():
    points = corners_of(EXAMPLES / "road-car/vehicle.toml", axes="iso")
    patches = points.filter(like="contact_patch", axis=0)
    assert len(patches) == 4 and np.ptp(patches.z_mm) < 0.2
    front, rear = (points.loc[f"{axle}_left_wheel_center"] for axle in ("front", "rear"))
    assert front.x_mm - rear.x_mm == pytest.approx(2700) and front.y_mm > 0
    assert points.loc["front_right_wheel_center"].y_mm == -front.y_mm

    corner = library.Suspension(EXAMPLES / "push-rod/suspension.toml")
    corner.update({"wheel.camber_deg": -3, "wheel.toe_deg": 1, "left.wheel.camber_deg": 2})
    points, at_rest = corners_of(corner), corner.analyze().table("parallel_travel").query("travel_mm == 0")
    # The export has the design position, and at rest the rods have stretched under the car's weight.
    patch = at_rest.filter(regex="patch_._mm")
    np.testing.assert_allclose(points.loc[["front_right_contact_patch"]], patch, rtol=0, atol=0.02)
    lean = points.loc["front_left_wheel_center"] - points.loc["front_left_contact_patch"]
    assert np.degrees(np.arcsin(-lean.y_mm / np.linalg.norm(lean))) == pytest.approx(2, abs=1e-3)


@pytest.mark.parametrize("file", ["road-car/vehicle.toml", "solid-axle/suspension.toml"])
def test_ezdxf_and_open_cascade_find_the_points(file):
    points = corners_of(EXAMPLES / file, axes="iso").to_numpy()
    drawing = ezdxf.readfile(library.export(EXAMPLES / file, format="dxf", axes="iso", units="in").file)
    space = drawing.modelspace()
    assert not drawing.audit().has_errors and drawing.units == ezdxf.units.IN
    assert_same_points([point.dxf.location.xyz for point in space.query("POINT")], points / 25.4)
    assert "contact_patch" in {text.dxf.text for text in space.query("TEXT")}

    reader = STEPControl_Reader()
    reader.ReadFile(str(library.export(EXAMPLES / file, format="step", axes="iso").file))
    assert reader.TransferRoots() == 1

    def shapes(kind):
        explorer = TopExp_Explorer(reader.OneShape(), kind)
        while explorer.More():
            yield explorer.Current()
            explorer.Next()

    assert_same_points([BRep_Tool.Pnt_s(TopoDS.Vertex(it)).Coord() for it in shapes(TopAbs_VERTEX)], points)
    assert len(list(shapes(TopAbs_EDGE))) == len(space.query("LINE")) > 20


@pytest.mark.parametrize("name", ["double-wishbone", "twist-beam"])
def test_the_kc_table_has_the_analysis_in_it(name):
    suspension = library.Suspension(EXAMPLES / name / "suspension.toml")
    table, analysis = library.export(suspension, format="kc").table(), suspension.analyze()
    assert not table.isna().any().any()
    straight = table.query("side == 'right' and rack_mm == 0")
    for case, sign in [("parallel_travel", 1), ("opposite_travel", -1)][: 1 + (name == "twist-beam")]:
        curve = analysis.table(case)
        rows = straight[straight.other_travel_mm == sign * straight.travel_mm]
        both = rows.merge(curve, on="travel_mm")
        assert len(both) >= 3
        for output in ("toe_deg", "camber_deg", "wheel_center_y_mm", "vertical_force_N"):
            np.testing.assert_allclose(both[f"{output}_x"], both[f"{output}_y"], rtol=1e-4, atol=1e-4)
    right, left = (table[table.side == side] for side in ("right", "left"))
    mirrored = right.merge(
        left.assign(rack_mm=0 - left.rack_mm), on=["travel_mm", "other_travel_mm", "rack_mm"]
    )
    np.testing.assert_allclose(mirrored.toe_deg_x, mirrored.toe_deg_y, atol=1e-4)
    if name == "double-wishbone":
        at_rest = straight.query("travel_mm == 0").iloc[0]
        for case, load in [("lateral_force", "lateral"), ("longitudinal_force", "braking")]:
            suspension[f"load_cases.{case}_N"] = 100
            curve = suspension.analyze().table(case)
            slope = 1000 * np.polyfit(curve[f"{case}_N"], curve.toe_deg, 1)[0]
            assert at_rest[f"toe_deg_per_kN_{load}"] == pytest.approx(slope, rel=5e-3)


def assert_fmpy_reproduces(source, folder, period):
    exported = library.export(source, format="fmu")
    assert validate_fmu(str(exported.file)) == []
    unpacked = fmpy.extract(exported.file, folder / "unit")
    build_platform_binary(unpacked)
    names = [variable.name for variable in fmpy.read_model_description(unpacked).modelVariables]
    check, count = exported.table("check").to_numpy(), len(exported.inputs)
    times = period * np.arange(len(check))
    inputs = np.rec.fromarrays([times, *check.T[:count]], names=["time", *names[:count]])
    run = fmpy.simulate_fmu(unpacked, stop_time=period * len(check), output_interval=period, input=inputs)
    # An output is read at the end of its step.
    found = np.array([run[name][1 : len(check) + 1] for name in names[count:]]).T
    assert (np.abs(found - check[:, count:]) <= 1e-5 * np.abs(check[:, count:]).max(axis=0)).all()


def test_fmpy_validates_a_twin_and_reproduces_its_run(tmp_path):
    log = library.twin.simulate("road", duration=6).table().rename(columns={"current_A": '<"A" & ü>'})
    inputs = ["displacement_mm", "velocity_m_per_s", '<"A" & ü>']
    twin = library.twin.fit(log, inputs=inputs, output="force_N", kind=["long-memory"])
    assert_fmpy_reproduces(twin, tmp_path, 1e-3)


def test_fmpy_validates_a_regulator_and_reproduces_its_run(tmp_path):
    assert_fmpy_reproduces(EXAMPLES / "quarter-car/ride.toml", tmp_path, 1e-3)
