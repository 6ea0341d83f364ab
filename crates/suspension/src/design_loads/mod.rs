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

use indexmap::IndexMap;
use input::{Document, Error, Invalid};

pub(crate) use self::case::check_cases;
use self::members::Member;
pub(crate) use self::members::check_tubes;
pub use self::result::{LoadedCorner, MemberLoad, PointLoad, Side};
pub use self::tables::DesignLoads;
pub use self::worst::{Peak, WorstLoads, WorstOfPart};
use crate::file::{DesignCase, Tube};
use crate::gauge::Reading;
use crate::solver::{Continuation, Loaded, Place, Support, WheelLoad};
use crate::{LoadCase, Output, RigTest, Suspension};

/// A suspension's cases under `[loads]`, ready to be solved on any variant of it.
#[derive(Clone, Debug)]
pub struct LoadTest {
    suspension: Suspension,
    cases: IndexMap<String, DesignCase>,
    tubes: IndexMap<String, Tube>,
}

impl LoadTest {
    /// The error says that the file has no case.
    pub fn new(suspension: &Suspension) -> Result<Self, Error> {
        let file = suspension.to_file()?;
        let advice = "add a case, such as [loads.bump] with vertical_g = 3";
        Invalid::unless(!file.loads.is_empty(), "loads", advice)
            .map_err(|invalid| suspension.to_source().error(invalid))?;
        Ok(Self { suspension: suspension.clone(), cases: file.loads, tubes: file.tubes })
    }

    /// The cases' names.
    pub fn cases(&self) -> impl Iterator<Item = &str> {
        self.cases.keys().map(String::as_str)
    }

    /// The same test with only one of its cases.
    pub fn of_case(&self, name: &str) -> Self {
        let mut test = self.clone();
        test.cases.retain(|case, _| case == name);
        test
    }

    /// The same cases on another suspension with the same parts.
    pub fn on(&self, suspension: &Suspension) -> Self {
        Self { suspension: suspension.clone(), ..self.clone() }
    }

    /// Solves each case on a design, which is a changed copy of [`crate::Parameters::values`]. A case
    /// that the linkage cannot carry is an error, since the worst loads would be too low without it.
    pub fn run(&self, design: &[f64]) -> Result<WorstLoads, Invalid> {
        let suspension = self.suspension.variant(design);
        let weight_n = suspension.corner_weight_n()?;
        let left_weight_n = match suspension.is_symmetric() {
            true => weight_n,
            false => suspension.mirror_image().corner_weight_n()?,
        };
        let members = Member::all_of(&suspension, &self.tubes)?;
        let mut corners = Vec::new();
        for (name, case) in &self.cases {
            let wheels = case::wheel_loads(case, [weight_n, left_weight_n]);
            corners.extend(suspension.solve_case(
                name,
                wheels,
                case.rack_mm.unwrap_or(0.0),
                &members,
            )?);
        }
        let travel_mm = suspension.load_cases.ends(LoadCase::ParallelTravel).unwrap_or_default();
        Ok(WorstLoads::new(weight_n, corners, travel_mm))
    }
}

impl Suspension {
    /// Solves each case under the file's `[loads]`, as [`LoadTest::run`] does.
    pub fn design_loads(&self) -> Result<DesignLoads, Error> {
        let figures = LoadTest::new(self)?.run(self.parameters.values());
        let figures = figures.map_err(|invalid| self.to_source().error(invalid))?;
        Ok(DesignLoads { suspension: self.clone(), figures })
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
        wheels: [WheelLoad; 2],
        rack_mm: f64,
        members: &[Member],
    ) -> Result<Vec<LoadedCorner>, Invalid> {
        let solve = |wheels: &[WheelLoad], rack_mm, sides: &[(Side, usize)]| {
            let at_patch = self.load_cases.holds_patch(LoadCase::ParallelTravel);
            let values = self.parameters.values();
            let settled = Continuation::new(&self.mechanism, &self.elimination, values, at_patch);
            let loaded = Loaded::new(settled, wheels, rack_mm)
                .map_err(|travel_mm| not_carried(name, wheels, travel_mm))?;
            let read = |&(side, index)| self.loaded_corner(name, side, &loaded, index, members);
            Ok(Vec::from_iter(sides.iter().map(read)))
        };
        let is_mirrored = wheels[0] == wheels[1] && rack_mm == 0.0 && self.is_symmetric();
        let sides = [(Side::Right, 0), (Side::Left, 1)];
        if self.mechanism.corners() == 2 {
            return solve(&wheels, rack_mm, &sides[..if is_mirrored { 1 } else { 2 }]);
        }
        let mut corners = solve(&wheels[..1], rack_mm, &sides[..1])?;
        if !is_mirrored {
            // A left corner on its own is a right one in mirrored axes, where the rack moves the other way.
            corners.extend(solve(&wheels[1..], -rack_mm, &[(Side::Left, 0)])?);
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
        let members =
            members.iter().filter(|it| index == 0 || it.is_mirrored(&self.mechanism.parts));
        let points = body_loads.iter().map(|load| PointLoad {
            body: self.mechanism.name_of(load.body).to_owned(),
            point: match load.place {
                Place::HardPoint(point) => self.parameters.point_name(point).to_owned(),
                Place::ContactPatch => "patch".to_owned(),
                Place::CenterPlane => format!("{}_center", self.mechanism.name_of(load.body)),
            },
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
            members: members.map(|member| member.load(loaded, index, &body_loads)).collect(),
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
