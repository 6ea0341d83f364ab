"""Builds a study in memory, moves a point, optimizes, and reads the curves. It writes no file.

Run it with `python examples/in_memory.py`.
"""

import jounce

suspension = jounce.Suspension.example("double-wishbone")

# Raising the outer end of the tie rod gives the axle bump steer.
suspension.points["tierod_outer"] = (417, 750, 345)

# Let the rack's end move, and ask for toe within 0.1° over the whole travel.
band = {"at": [-60, 60], "lower": [-0.1, -0.1], "upper": [0.1, 0.1]}
study = jounce.Study(
    {
        "suspension": suspension,
        "variables": {"points.tierod_inner": {"within": 60}},
        "targets": {"parallel_travel": {"toe_deg": band}},
    }
)
study["tolerances.points"] = 0.2

found = study.optimize()
best = jounce.Suspension(found)
print(f"{found.targets_met} of {found.targets} bands met")
print("tierod_inner:", [round(coordinate, 1) for coordinate in best.points["tierod_inner"]])
for name, design in [("before", suspension), ("after", best)]:
    toe = design.analyze().table("parallel_travel").toe_deg
    print(f"toe {name}: {toe.iloc[0]:.3f}° in rebound, {toe.iloc[-1]:.3f}° in bump")
