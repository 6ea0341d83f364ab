//! One equilibrium under many loads at once, with each wheel loaded on its own.
//!
//! The solver always holds a wheel's height. So where the vertical force is given instead, an outer
//! Newton iteration finds the travel at which the jack carries that force.

use super::continuation::Continuation;
use super::free_body::BodyLoad;
use super::measure::SolvedCorner;
use super::newton::Goal;
use super::step_checks::{binds, rotates_little};
use super::wheel::OwnLoad;
use super::{Inputs, Vec3};
use crate::Input;
use crate::gauge::Reading;

/// A step starts from the last state and not from a prediction, and may run into a stop.
const STEP_ITERATIONS: usize = 30;
/// The forces come on in at least this many steps.
const FORCE_STEPS: f64 = 8.0;
/// The longest step of the travel or the rack, as a share of the wheel's radius.
const LONGEST_STEP: f64 = 1.0 / 50.0;
/// A step is halved at most this often.
const MOST_HALVINGS: i32 = 12;
/// Enough outer iterations to travel by several wheel radii.
const MOST_ITERATIONS: usize = 200;

/// What sets a wheel's height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Support {
    /// It is held at this travel, and the vertical force follows.
    Held { travel_mm: f64 },
    /// It carries this vertical force, and the travel follows.
    Free { force_n: f64 },
    /// It carries this force at this travel. The damper has bottomed, and takes what the springs leave.
    Bottomed { travel_mm: f64, force_n: f64 },
}

/// The loads on one wheel, in its own axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WheelLoad {
    pub support: Support,
    /// The force at the contact patch, along x and y.
    pub at_patch_n: [f64; 2],
    pub at_center_n: [f64; 3],
    pub couple_nmm: [f64; 3],
}

impl WheelLoad {
    /// A wheel that is held at a travel, with no other load.
    pub fn held(travel_mm: f64) -> Self {
        let support = Support::Held { travel_mm };
        Self { support, at_patch_n: [0.0; 2], at_center_n: [0.0; 3], couple_nmm: [0.0; 3] }
    }
}

/// How far the loading has got.
#[derive(Clone, Copy, Default)]
struct Setting {
    /// The share of the given forces, couples and rack travel that is applied.
    share: f64,
    /// Each side's travel.
    travel_mm: [f64; 2],
    /// The push of each side's bottomed damper.
    push_n: [f64; 2],
}

impl Setting {
    /// The setting at a `fraction` of the way to another.
    fn toward(self, other: Self, fraction: f64) -> Self {
        let mix = |from: f64, to: f64| from + fraction * (to - from);
        Self {
            share: mix(self.share, other.share),
            travel_mm: [0, 1].map(|side| mix(self.travel_mm[side], other.travel_mm[side])),
            push_n: [0, 1].map(|side| mix(self.push_n[side], other.push_n[side])),
        }
    }
}

/// A linkage that carries given loads.
pub(crate) struct Loaded<'a> {
    continuation: Continuation<'a, f64>,
    /// One for each corner that is solved.
    wheels: &'a [WheelLoad],
    rack_mm: f64,
    setting: Setting,
}

impl<'a> Loaded<'a> {
    /// Loads a settled linkage. The error is each side's travel where it locked or gave way.
    pub fn new(
        continuation: Continuation<'a, f64>,
        wheels: &'a [WheelLoad],
        rack_mm: f64,
    ) -> Result<Self, [f64; 2]> {
        match Self::as_far_as_it_goes(continuation, wheels, rack_mm) {
            (loaded, true) => Ok(loaded),
            (loaded, false) => Err(loaded.setting.travel_mm),
        }
    }

    /// Loads a settled linkage up to where it locks or gives way, and says whether it took all.
    pub fn as_far_as_it_goes(
        continuation: Continuation<'a, f64>,
        wheels: &'a [WheelLoad],
        rack_mm: f64,
    ) -> (Self, bool) {
        let mut loaded = Self { continuation, wheels, rack_mm, setting: Setting::default() };
        let mut held = Setting { share: 1.0, ..Setting::default() };
        for (side, wheel) in wheels.iter().enumerate() {
            if let Support::Held { travel_mm } | Support::Bottomed { travel_mm, .. } = wheel.support
            {
                held.travel_mm[side] = travel_mm;
            }
        }
        let has_arrived = loaded.move_to(held).and_then(|()| loaded.carry_vertical_forces());
        (loaded, has_arrived.is_some())
    }

    /// Goes back to the last sound state of a linkage that has locked, and names the part that is at
    /// the end of its reach there.
    pub fn locked_part(&mut self) -> String {
        self.step_to(self.setting);
        let is_steering = self.setting.travel_mm.iter().all(|it| it.abs() < self.rack_mm.abs());
        let input = if is_steering { Input::Rack } else { Input::Travel };
        let equilibrium = &mut self.continuation.equilibrium;
        equilibrium.differentiate(input);
        let part =
            equilibrium.linkage.fastest_part(&equilibrium.configuration, equilibrium.rates(input));
        part.to_owned()
    }

    /// Raises each side's wheel a little further, and says whether the linkage followed.
    pub fn raise(&mut self, by_mm: [f64; 2]) -> bool {
        let travel_mm = [0, 1].map(|side| self.setting.travel_mm[side] + by_mm[side]);
        self.step_to(Setting { travel_mm, ..self.setting })
    }

    pub fn travel_mm(&self, side: usize) -> f64 {
        self.setting.travel_mm[side]
    }

    /// How hard a side's bottomed damper pushes its ends apart.
    pub fn damper_push_n(&self, side: usize) -> f64 {
        self.setting.push_n[side]
    }

    pub fn read(&self, side: usize, reading: Reading) -> f64 {
        self.corner(side).read(reading)
    }

    /// Every load on each of a side's bodies, and on the chassis and the rack.
    pub fn body_loads(&self, side: usize) -> Vec<BodyLoad> {
        self.corner(side).body_loads()
    }

    fn corner(&self, side: usize) -> SolvedCorner<'_, f64> {
        SolvedCorner::new(&self.continuation.equilibrium, &self.continuation.rest, side)
    }

    /// Each side's vertical force less the one that it should carry; zero where none is given.
    fn excess_n(&self) -> [f64; 2] {
        let equilibrium = &self.continuation.equilibrium;
        [0, 1].map(|side| match self.wheels.get(side).map(|wheel| wheel.support) {
            Some(Support::Free { force_n } | Support::Bottomed { force_n, .. }) => {
                equilibrium.configuration.state[equilibrium.linkage.wheels[side].jack_row] - force_n
            }
            _ => 0.0,
        })
    }

    /// The present setting, with each side's unknown changed: its travel if the wheel is free, or
    /// its damper's push if that has bottomed.
    fn changed(&self, changes: [f64; 2]) -> Setting {
        let mut setting = self.setting;
        for (side, wheel) in self.wheels.iter().enumerate() {
            match wheel.support {
                Support::Free { .. } => setting.travel_mm[side] += changes[side],
                Support::Bottomed { .. } => setting.push_n[side] += changes[side],
                Support::Held { .. } => {}
            }
        }
        setting
    }

    /// Changes the unknowns until each wheel carries its force.
    fn carry_vertical_forces(&mut self) -> Option<()> {
        const TOLERANCE_N: f64 = 1e-5;
        let size = |[right, left]: [f64; 2]| right.hypot(left);
        for _ in 0..MOST_ITERATIONS {
            let before = self.excess_n();
            if size(before) < TOLERANCE_N {
                return Some(());
            }
            let (from, mut to) = (self.setting, self.next_setting()?);
            for _ in 0..MOST_HALVINGS {
                // A step that ran into a stop may have gone past the answer, and made things worse.
                let is_accepted = self.move_to(to).is_some() && {
                    let after = self.excess_n();
                    size(after) < size(before) || before[0] * after[0] + before[1] * after[1] > 0.0
                };
                if is_accepted {
                    break;
                }
                to = from.toward(to, 0.5);
            }
            // A wheel that cannot move on has met a lock-up.
            if self.excess_n() == before {
                return None;
            }
        }
        None
    }

    /// Where Newton's method leads, with rates from differences, and no further than one step.
    fn next_setting(&mut self) -> Option<Setting> {
        /// The change of an unknown for its difference, in mm or N.
        const PROBE: f64 = 1e-3;
        let (start, excess) = (self.setting, self.excess_n());
        // `rates[a][b]` is the rate of side b's excess by side a's unknown.
        let mut rates = [[1.0, 0.0], [0.0, 1.0]];
        for (side, wheel) in self.wheels.iter().enumerate() {
            if matches!(wheel.support, Support::Held { .. }) {
                continue;
            }
            let mut probe = [0.0; 2];
            probe[side] = -PROBE.copysign(excess[side]);
            self.move_to(self.changed(probe))?;
            let probed = self.excess_n();
            rates[side] = [0, 1].map(|of| (probed[of] - excess[of]) / probe[side]);
            self.move_to(start)?;
            // Where the wheel rate is not positive, the wheel runs on with its load all the same.
            if matches!(wheel.support, Support::Free { .. }) && rates[side][side] <= 0.0 {
                rates[side] = [0.0; 2];
                rates[side][side] = 1e-6;
            }
        }
        let determinant = rates[0][0] * rates[1][1] - rates[0][1] * rates[1][0];
        let newton = self.changed([
            (rates[1][0] * excess[1] - rates[1][1] * excess[0]) / determinant,
            (rates[0][1] * excess[0] - rates[0][0] * excess[1]) / determinant,
        ]);
        let steps = self.steps_between(start, newton);
        determinant.is_normal().then(|| start.toward(newton, 1.0 / steps.max(1.0)))
    }

    /// How many of the longest steps lie between two settings.
    fn steps_between(&self, from: Setting, to: Setting) -> f64 {
        let side = self.continuation.equilibrium.linkage.side(0);
        let longest_mm = LONGEST_STEP * side.values[side.mechanism.wheel.radius];
        let for_share = FORCE_STEPS.max(self.rack_mm.abs() / longest_mm);
        let travel = |side: usize| (to.travel_mm[side] - from.travel_mm[side]).abs() / longest_mm;
        ((to.share - from.share).abs() * for_share).max(travel(0)).max(travel(1))
    }

    /// Follows the equilibrium to another setting, or as far toward it as the linkage goes.
    fn move_to(&mut self, to: Setting) -> Option<()> {
        let from = self.setting;
        let longest = 1.0 / self.steps_between(from, to).ceil().max(1.0);
        let (mut done, mut step) = (0.0, longest);
        while done < 1.0 {
            let fraction = f64::min(done + step, 1.0);
            if self.step_to(from.toward(to, fraction)) {
                (done, step) = (fraction, longest.min(1.5 * step));
            } else if step > longest * 0.5_f64.powi(MOST_HALVINGS) {
                step *= 0.5;
            } else {
                return None;
            }
        }
        Some(())
    }

    /// Solves at a setting nearby. If that leaves the linkage's branch, the state is put back.
    fn step_to(&mut self, setting: Setting) -> bool {
        let Continuation { equilibrium, rest_branch, .. } = &mut self.continuation;
        let applied = |vector: [f64; 3]| Vec3::constant(0.0, vector) * setting.share;
        for (side, wheel) in self.wheels.iter().enumerate() {
            let geometry = equilibrium.linkage.side(side);
            let (damper, _) = geometry.rod(geometry.mechanism.parts.damper_line());
            equilibrium.linkage.wheels[side].own_load = Some(Box::new(OwnLoad {
                travel: setting.travel_mm[side],
                rack: 0.0,
                at_patch: applied([wheel.at_patch_n[0], wheel.at_patch_n[1], 0.0]),
                at_center: applied(wheel.at_center_n),
                couple: applied(wheel.couple_nmm),
                damper,
                damper_push: setting.push_n[side],
            }));
        }
        let inputs = Inputs { at_patch: equilibrium.inputs.at_patch, ..Inputs::default() }
            .with(Input::Rack, setting.share * self.rack_mm);
        let before = equilibrium.configuration.state.clone();
        let mut is_sound = equilibrium.converge(&inputs, Goal::Rates, STEP_ITERATIONS, 1) != 0
            && equilibrium.branch == *rest_branch
            && rotates_little(equilibrium, &before) != 0;
        let motions = [Some(Input::Travel), (self.rack_mm != 0.0).then_some(Input::Rack)];
        for motion in motions.into_iter().flatten() {
            equilibrium.differentiate(motion);
            is_sound &= binds(equilibrium, motion) == 0;
        }
        if is_sound {
            self.setting = setting;
        } else {
            equilibrium.configuration.state = before;
        }
        is_sound
    }
}
