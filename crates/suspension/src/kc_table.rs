//! An axle's kinematics and compliance over travel and rack, as a vehicle simulator's tables need them.

use foundation::frame::Frame;
use rayon::prelude::*;

use crate::gauge::Reading;
use crate::solver::{Continuation, Loaded, WheelLoad};
use crate::{LoadCase, Output, Suspension};

/// How many travels and how many rack positions the table has, on each side of zero.
const TRAVEL_STEPS: i32 = 6;
const RACK_STEPS: i32 = 4;
/// The loads that find the compliance are this share of the lateral load case's.
const PROBE_SHARE: f64 = 0.01;

/// The outputs of each row. The first four also have compliances, and so does the wind-up.
const OUTPUTS: [Output; 8] = [
    Output::Toe,
    Output::Camber,
    Output::WheelCenterX,
    Output::WheelCenterY,
    Output::WheelCenterZ,
    Output::SpringLength,
    Output::DamperLength,
    Output::VerticalForce,
];
const COMPLIANT: usize = 4;
/// The upright's turn about the lateral axis. Positive is top rearward.
const WIND_UP: &str = "wind_up_deg";
/// The loads, as they end the names of the compliances.
const LOADS: [&str; 4] = ["kN_braking", "kN_traction", "kN_lateral", "kNm_aligning"];

/// Where one wheel is held.
#[derive(Clone, Copy)]
struct Place {
    /// 0 for the right wheel, and 1 for the left.
    side: usize,
    travel_mm: f64,
    other_travel_mm: f64,
    rack_mm: f64,
}

/// A row for each axle, wheel, travel and rack position within the load cases' limits. Where an axle's
/// wheels affect each other, it has rows for opposite travel too. Each wheel is in its own axes, with y
/// outward. A place that the linkage cannot reach has NaN.
pub fn kc_table(axles: &[Suspension]) -> Frame {
    let of_axle = |axle| Suspension::kc_places(axle).into_iter().map(move |place| (axle, place));
    let places: Vec<(&Suspension, _)> = axles.iter().flat_map(of_axle).collect();
    let rows: Vec<_> = places.par_iter().map(|(axle, place)| axle.kc_row(*place)).collect();
    let mut frame = Frame::default()
        .texts("axle", places.iter().map(|(axle, _)| axle.axle().to_string()))
        .texts("side", places.iter().map(|(_, it)| ["right", "left"][it.side]))
        .numbers("travel_mm", places.iter().map(|(_, it)| it.travel_mm))
        .numbers("other_travel_mm", places.iter().map(|(_, it)| it.other_travel_mm))
        .numbers("rack_mm", places.iter().map(|(_, it)| it.rack_mm));
    let states = Vec::from_iter([WIND_UP].into_iter().chain(OUTPUTS.map(Output::name)));
    let compliances = LOADS.iter().flat_map(|load| {
        states[..=COMPLIANT].iter().map(move |state| format!("{state}_per_{load}"))
    });
    for (column, name) in states.iter().map(|&it| it.to_owned()).chain(compliances).enumerate() {
        let value = |row: &Option<Vec<f64>>| row.as_ref().map_or(f64::NAN, |it| it[column]);
        frame = frame.numbers(name, rows.iter().map(value));
    }
    frame
}

impl Suspension {
    fn kc_places(&self) -> Vec<Place> {
        let steps = |case, count: i32| {
            let inputs = self.load_cases().inputs(case);
            let ends = [-inputs[0].min(0.0), inputs[inputs.len() - 1].max(0.0)];
            let at =
                |step: i32| ends[usize::from(step > 0)] * f64::from(step) / f64::from(count) + 0.0;
            let mut values = Vec::from_iter((-count..=count).map(at));
            values.dedup();
            values
        };
        let racks =
            if self.is_steered() { steps(LoadCase::Steering, RACK_STEPS) } else { vec![0.0] };
        let signs = [1.0, -1.0];
        let mut places = Vec::new();
        for side in 0..2 {
            for sign in &signs[..self.mechanism.corners()] {
                for travel_mm in steps(LoadCase::ParallelTravel, TRAVEL_STEPS) {
                    let other_travel_mm = sign * travel_mm + 0.0;
                    let is_new = *sign > 0.0 || travel_mm != 0.0;
                    let place = |&rack_mm| Place { side, travel_mm, other_travel_mm, rack_mm };
                    places.extend(racks.iter().filter(|_| is_new).map(place));
                }
            }
        }
        places
    }

    /// The wind-up and the outputs, and then their compliances by central differences.
    fn kc_row(&self, place: Place) -> Option<Vec<f64>> {
        let sweep = self.load_cases().inputs(LoadCase::LateralForce);
        let force_n = PROBE_SHARE * sweep[0].abs().max(sweep[sweep.len() - 1]);
        let couple_nmm = force_n * self.wheel_radius_mm();
        let mut row = self.kc_state(place, |_| {})?;
        for load in 0..LOADS.len() {
            let [more, less] = [1.0, -1.0].map(|sign| {
                self.kc_state(place, |wheel| match load {
                    0 => wheel.at_patch_n[0] = sign * force_n,
                    1 => wheel.at_center_n[0] = -sign * force_n,
                    2 => wheel.at_patch_n[1] = sign * force_n,
                    _ => wheel.couple_nmm[2] = sign * couple_nmm,
                })
            });
            let size = if load == 3 { couple_nmm / 1e6 } else { force_n / 1e3 };
            let rate = |at: usize| Some((more.as_ref()?[at] - less.as_ref()?[at]) / (2.0 * size));
            row.extend((0..=COMPLIANT).map(|at| rate(at).unwrap_or(f64::NAN)));
        }
        Some(row)
    }

    /// The wind-up and the outputs of a wheel that `load` has been given to.
    fn kc_state(&self, place: Place, load: impl Fn(&mut WheelLoad)) -> Option<Vec<f64>> {
        let corners = self.mechanism.corners();
        // A left corner on its own is a right one in mirrored axes, where the rack moves the other way.
        let (side, rack_mm) = match place.side < corners {
            true => (place.side, place.rack_mm),
            false => (0, -place.rack_mm),
        };
        let mut wheels = [WheelLoad::held(place.other_travel_mm); 2];
        wheels[side] = WheelLoad::held(place.travel_mm);
        load(&mut wheels[side]);
        let at_patch = self.load_cases.holds_patch(LoadCase::ParallelTravel);
        let settled = Continuation::new(
            &self.mechanism,
            &self.elimination,
            self.parameters.values(),
            at_patch,
        );
        let loaded = (settled.settled != 0)
            .then(|| Loaded::new(settled, &wheels[..corners], rack_mm))?
            .ok()?;
        let entry = |row, column| loaded.read(side, Reading::Rotation { body: 0, row, column });
        // Of the turns about z, x and then y, this is the last, so that steering adds none.
        let wind_up = (-entry(2, 0)).atan2(entry(2, 2)).to_degrees();
        let outputs = OUTPUTS.map(|output| loaded.read(side, Reading::Output(output)));
        Some([wind_up].into_iter().chain(outputs).collect())
    }
}
