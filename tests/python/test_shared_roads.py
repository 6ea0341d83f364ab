"""Other people's roads, which are not in the repository: ../shared/data, or JOUNCE_SHARED/data."""

import subprocess

import pytest

from conftest import JOUNCE, SHARED

ROADS = SHARED / "road"


def test_the_iri_is_that_of_the_profiles_authors(jounce, tmp_path):
    summary = jounce("road", ROADS / "sroubek_profile_1.txt", "--out", tmp_path)
    assert (summary["iso_class"], summary["iri_length_m"]) == ("B", 540)
    assert summary["iri_m_per_km"] == pytest.approx(3.30898, rel=1e-5)
    assert summary["segment_iri_m_per_km"][:3] == pytest.approx([3.67079, 3.94293, 4.37140], rel=1e-5)


def test_the_rms_course_is_judged_without_its_level_ends(jounce, tmp_path):
    summary = jounce("road", ROADS / "detrended_rms_course_1in.crg", "--out", tmp_path)
    assert summary["iso_class"] == "E"
    assert [summary["start_m"], summary["length_m"]] == pytest.approx([100, 304.8], abs=0.1)


def test_the_belgian_block_is_too_short_to_rate(tmp_path):
    command = [JOUNCE, "road", ROADS / "belgian_block.crg", "--out", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert "it has 10.0 m of uneven road, and needs 100 m" in done.stderr


@pytest.mark.parametrize(
    ("name", "has_class"),
    [("sroubek_profile_1.txt", True), ("detrended_rms_course_1in.crg", True), ("belgian_block.crg", False)],
)
def test_a_car_drives_over_each_and_feels_no_valley(name, has_class, jounce, tmp_path):
    jounce("new", "quarter-car", tmp_path)
    ride = tmp_path / "ride.toml"
    ride.write_text(ride.read_text().replace("roughness_m3 = 512e-6", f"profile = '{ROADS / name}'"))
    summary = jounce("ride", ride, "--out", tmp_path / "drive")
    assert (summary["stationary"] is not None) == has_class
    # The first road dips by over a meter.
    assert 0.001 < summary["passive"]["simulated"]["body_displacement_m"] < 0.05
