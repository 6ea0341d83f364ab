//! Loads for design: the file's `[loads]` on the linkage, and the worst of them in each part.
//!
//! `case` turns a case of the file into the solver's loads, `members` lists what carries them, and
//! `tube` has the strength of a member. `result` holds what comes out, `worst` sums that up, and
//! `tables` lays both out.

mod case;
mod members;
mod result;
mod tables;
mod tube;
mod worst;

use std::slice;

use input::{Document, Error, Invalid};

pub(crate) use self::case::check_cases;
use self::members::Member;
pub(crate) use self::members::check_tubes;
pub use self::result::{LoadedCorner, MemberLoad, PointLoad, Side};
pub use self::tables::DesignLoads;
pub use self::worst::{Peak, WorstLoads, WorstOfPart};
use crate::file::DesignCase;
use crate::gauge::Reading;
use crate::solver::{Continuation, Loaded, Support, WheelLoad};
use crate::{LoadCase, Output, RigTest, Suspension};

impl Suspension {
    /// Solves each case under the file's `[loads]`. A case that the linkage cannot carry is an error,
    /// since the worst loads would be too low without it.
    pub fn design_loads(&self) -> Result<DesignLoads, Error> {
        let source = self.to_source();
        let file = self.to_file()?;
        let solve = || {
            let advice = "add a case, such as [loads.bump] with vertical_g = 3";
            Invalid::unless(!file.loads.is_empty(), "loads", advice)?;
            let weight_n = self.corner_weight_n()?;
            let members = Member::all_of(self, &file.tubes)?;
            let mut corners = Vec::new();
            for (name, case) in &file.loads {
                corners.extend(self.solve_case(name, case, weight_n, &members)?);
            }
            let travel_mm = self.load_cases.ends(LoadCase::ParallelTravel).unwrap_or_default();
            let figures = WorstLoads::new(weight_n, corners, travel_mm);
            Ok(DesignLoads { suspension: self.clone(), figures })
        };
        solve().map_err(|invalid| source.error(invalid))
    }

    fn corner_weight_n(&self) -> Result<f64, Invalid> {
        let curve = [(LoadCase::ParallelTravel, Output::VerticalForce)];
        let test = RigTest::new(&self.near_design_position(), curve);
        let weight_n = test.run(self.parameters.values()).values[1];
        let advice = "the wheel carries no weight at rest; check the preload";
        Invalid::unless(weight_n > 0.0, "spring", advice)?;
        Ok(weight_n)
    }

    /// The right corner in one case, and the left one unless that is its mirror image.
    fn solve_case(
        &self,
        name: &str,
        case: &DesignCase,
        weight_n: f64,
        members: &[Member],
    ) -> Result<Vec<LoadedCorner>, Invalid> {
        let wheels = case::wheel_loads(case, weight_n);
        let rack_mm = case.rack_mm.unwrap_or(0.0);
        let is_mirrored = wheels[0] == wheels[1] && rack_mm == 0.0;
        let sides = if is_mirrored { &[Side::Right][..] } else { &[Side::Right, Side::Left] };
        let mut corners = Vec::new();
        for &side in sides {
            let own = &wheels[side as usize];
            // An uncoupled left corner is a right one in mirrored axes, where the rack moves the other way.
            let (together, rack_mm, index) = match (self.mechanism.corners(), side) {
                (2, _) => (&wheels[..], rack_mm, side as usize),
                (_, Side::Right) => (slice::from_ref(own), rack_mm, 0),
                (_, Side::Left) => (slice::from_ref(own), -rack_mm, 0),
            };
            let at_patch = self.load_cases.holds_patch(LoadCase::ParallelTravel);
            let values = self.parameters.values();
            let settled = Continuation::new(&self.mechanism, &self.elimination, values, at_patch);
            let loaded = Loaded::new(settled, together, rack_mm)
                .map_err(|travel_mm| not_carried(name, together, travel_mm))?;
            corners.push(self.loaded_corner(name, side, &loaded, index, members));
        }
        Ok(corners)
    }

    /// Reads the corner with this `index` off a solved linkage.
    fn loaded_corner(
        &self,
        case: &str,
        side: Side,
        loaded: &Loaded,
        index: usize,
        members: &[Member],
    ) -> LoadedCorner {
        let output = |output| loaded.read(index, Reading::Output(output));
        let body_loads = loaded.body_loads(index);
        let points = body_loads.iter().map(|load| PointLoad {
            body: self.mechanism.name_of(load.body).to_owned(),
            point: load.point.map_or("patch", |point| self.parameters.point_name(point)).to_owned(),
            position_mm: load.position.to_array(),
            force_n: load.force.to_array(),
            couple_nm: (load.couple * 1e-3).to_array(),
        });
        LoadedCorner {
            case: case.to_owned(),
            side,
            travel_mm: loaded.travel_mm(index),
            vertical_force_n: output(Output::VerticalForce),
            toe_deg: output(Output::Toe),
            camber_deg: output(Output::Camber),
            members: members.iter().map(|it| it.load(loaded, index, &body_loads)).collect(),
            points: points.collect(),
        }
    }
}

/// The fault of a case in which the linkage got no further than each wheel's `travel_mm`.
fn not_carried(name: &str, wheels: &[WheelLoad], travel_mm: [f64; 2]) -> Invalid {
    let furthest = usize::from(travel_mm[1].abs() > travel_mm[0].abs());
    let has_run_off =
        matches!(wheels[furthest].support, Support::Free { .. }) && travel_mm[furthest] != 0.0;
    let advice = match has_run_off {
        true => "add a stop to the suspension, or give `travel_mm`, where the damper bottoms",
        false => "check the travel, the rack and the size of the forces",
    };
    let reached = travel_mm[furthest];
    let message = format!("the linkage locks or gives way at {reached:.1} mm of travel; {advice}");
    Invalid::new(format!("loads.{name}"), message)
}
