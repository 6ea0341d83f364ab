//! A rig that holds each wheel center at its own height, under its own loads, in eight positions at
//! once. A whole car's model is sampled from it.
//!
//! On this rig every spring and stop follows its tangent at rest, so that what is measured is smooth.
//! The kinks in their true laws are handed over, to be applied exactly.

use fearless_simd::{Level, dispatch};
use lanes::{Lanes, Real, Vec3, vec3, vectorized};

use super::continuation::Continuation;
use super::joints::Span;
use super::newton::{Goal, SETTLING_ITERATIONS};
use super::spring::SpringLaw;
use super::wheel::{Inputs, OwnLoad};
use crate::Suspension;

/// The longest step of the travel or the rack, as a share of the wheel's radius.
const LONGEST_STEP: f64 = 1.0 / 7.0;
const STEP_ITERATIONS: usize = 12;
/// A linkage that needs steps shorter than this share of the longest one has locked.
const SHORTEST_STEP: f64 = 1.0 / 8.0;

/// A line along which forces act in a corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    /// The main spring's.
    Spring,
    /// The damper's and the stops'.
    Damper,
    /// The heave spring's, which both corners share.
    HeaveSpring,
}

/// What the rig does to an axle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RigSetting {
    /// The rack's shift to the right.
    pub rack_mm: f64,
    /// What it does to the right wheel, and to the left.
    pub wheels: [WheelSetting; 2],
}

/// What the rig does to one wheel, in that corner's own axes: x rearward, y outward and z up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WheelSetting {
    /// The wheel center's rise.
    pub travel_mm: f64,
    /// The force at the wheel center, along x and y.
    pub force_n: [f64; 2],
    /// The couple on the upright.
    pub couple_nmm: [f64; 3],
    /// A push between the damper's ends.
    pub damper_push_n: f64,
}

/// One wheel on the rig, in that corner's own axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WheelReading {
    /// The wheel center.
    pub center_mm: [f64; 3],
    /// The upright's rotation from the drawing, as a Gibbs vector: its axis times the tangent of half its angle.
    pub gibbs: [f64; 3],
    /// The vertical force at the wheel center that holds it.
    pub support_n: f64,
    /// The main spring's length.
    pub spring_mm: f64,
    /// The damper's length.
    pub damper_mm: f64,
    /// The heave spring's length, or zero.
    pub heave_spring_mm: f64,
}

/// An axle on the rig. Side 0 is the right, and side 1 the left.
pub trait AxleRig {
    /// How many corners are solved. If it is one, only the right wheel is set and read.
    fn corners(&self) -> usize;
    /// Whether no load moves a wheel that is held.
    fn is_rigid(&self) -> bool;
    /// A side's outward spin axis, as it is drawn.
    fn spin_axis(&self, side: usize) -> [f64; 3];
    /// The true laws of a side's springs and stops. The first is the main spring's.
    fn laws(&self, side: usize) -> &[(Line, SpringLaw)];
    /// Both wheels at each setting, unless the linkage locks on the way to any. Each lane goes
    /// through a run of neighbors in the list, so those should be near each other.
    fn measure(&mut self, settings: &[RigSetting]) -> Option<Vec<[WheelReading; 2]>>;
}

impl Suspension {
    /// Settles the axle on a rig, and does some work there. It is `None` if the axle has no
    /// equilibrium at its design height.
    pub fn on_axle_rig<R>(&self, work: impl FnOnce(&mut dyn AxleRig) -> R) -> Option<R> {
        let (mut work, mut result) = (Some(work), None);
        self.lend_rig(&mut |rig| result = work.take().map(|work| work(rig)));
        result
    }

    /// This is not generic, so that the solver is compiled here and not in each caller's crate.
    fn lend_rig(&self, work: &mut dyn FnMut(&mut dyn AxleRig)) {
        dispatch!(Level::new(), simd => {
            let zero = Lanes::zero(simd);
            let values = Vec::from_iter(self.parameters.values.iter().map(|&it| zero.splat(it)));
            if let Some(mut rig) = Rig::new(self, &values) {
                work(&mut rig);
            }
        });
    }
}

struct Rig<'a, T: Clone> {
    continuation: Continuation<'a, T>,
    laws: [Vec<(Line, SpringLaw)>; 2],
    longest_step_mm: f64,
}

impl<'a, T: Real> Rig<'a, T> {
    fn new(suspension: &'a Suspension, values: &'a [T]) -> Option<Self> {
        let mut continuation =
            Continuation::new(&suspension.mechanism, &suspension.elimination, values, false);
        if continuation.settled == 0 {
            return None;
        }
        let equilibrium = &mut continuation.equilibrium;
        let (linkage, configuration) = (&mut equilibrium.linkage, &equilibrium.configuration);
        let per_corner = suspension.mechanism.parts.springs.len();
        let mut laws = [Vec::new(), Vec::new()];
        for (index, spring) in linkage.springs.iter_mut().enumerate() {
            let line = if index % per_corner == 0 { Line::Spring } else { Line::Damper };
            let length = Span::new(configuration, &spring.markers).length;
            laws[index / per_corner].push((line, spring.straighten(length)));
        }
        if let Some(spring) = &mut linkage.couplings.heave_spring {
            let length = spring.span(configuration).length;
            let law = spring.0.straighten(length);
            laws.iter_mut().for_each(|side| side.push((Line::HeaveSpring, law.clone())));
        }
        linkage.wheels.iter_mut().for_each(|wheel| wheel.jack_at_center());
        let settled =
            equilibrium.converge(&Inputs::default(), Goal::Rates, SETTLING_ITERATIONS, T::ALL);
        continuation.rest.clone_from(&equilibrium.configuration.state);
        continuation.rest_branch = equilibrium.branch;
        let longest_step_mm = LONGEST_STEP * suspension.wheel_radius_mm();
        (settled != 0).then_some(Self { continuation, laws, longest_step_mm })
    }

    /// Moves each lane from one setting to another, in steps no longer than `step_mm`.
    fn move_between(&mut self, from: &[RigSetting], to: &[RigSetting], step_mm: f64) -> bool {
        let distance = |(from, to): (&RigSetting, &RigSetting)| {
            let travel =
                |side: usize| (to.wheels[side].travel_mm - from.wheels[side].travel_mm).abs();
            (to.rack_mm - from.rack_mm).abs().max(travel(0)).max(travel(1))
        };
        let steps = (from.iter().zip(to).map(distance).fold(step_mm, f64::max) / step_mm).ceil();
        (1..=steps as usize).all(|step| {
            self.set(from, to, step as f64 / steps);
            let Continuation { equilibrium, rest_branch, .. } = &mut self.continuation;
            let level = Inputs::default();
            equilibrium.converge(&level, Goal::State, STEP_ITERATIONS, T::ALL) == T::ALL
                && equilibrium.branch == *rest_branch
        })
    }

    /// Puts each lane's inputs a `share` of the way from one setting to another.
    fn set(&mut self, from: &[RigSetting], to: &[RigSetting], share: f64) {
        let linkage = &mut self.continuation.equilibrium.linkage;
        let zero = linkage.zero();
        let mixed = |of: &dyn Fn(&RigSetting) -> f64| {
            zero.with_lanes(|lane| of(&from[lane]) + share * (of(&to[lane]) - of(&from[lane])))
        };
        for side in 0..linkage.wheels.len() {
            let geometry = linkage.side(side);
            let damper = geometry.mechanism.parts.damper_line().map(|end| geometry.marker(end));
            let [along_x, along_y] = [0, 1].map(|axis| mixed(&|it| it.wheels[side].force_n[axis]));
            let couple = [0, 1, 2].map(|axis| mixed(&|it| it.wheels[side].couple_nmm[axis]));
            linkage.wheels[side].own_load = Some(Box::new(OwnLoad {
                travel: mixed(&|it| it.wheels[side].travel_mm),
                rack: mixed(&|it| if side == 0 { it.rack_mm } else { -it.rack_mm }),
                at_patch: vec3(zero, zero, zero),
                at_center: vec3(along_x, along_y, zero),
                couple: Vec3::at(&couple, 0),
                damper,
                damper_push: mixed(&|it| it.wheels[side].damper_push_n),
            }));
        }
    }

    /// A side's wheel in each lane.
    fn read(&self, side: usize) -> impl Iterator<Item = WheelReading> {
        let equilibrium = &self.continuation.equilibrium;
        let (linkage, configuration) = (&equilibrium.linkage, &equilibrium.configuration);
        let (wheel, geometry) = (&linkage.wheels[side], linkage.side(side));
        let parts = &geometry.mechanism.parts;
        let [spring, damper, heave_spring] = vectorized!(linkage.zero(), {
            [
                Span::new(configuration, &geometry.rod(parts.springs[0].ends).0).length,
                Span::new(configuration, &geometry.rod(parts.damper_line()).0).length,
                match &linkage.couplings.heave_spring {
                    Some(spring) => spring.span(configuration).length,
                    None => linkage.zero(),
                },
            ]
        });
        let center = configuration.poses[wheel.upright].origin.to_array();
        let gibbs = configuration.gibbs(wheel.upright).to_array();
        let support = configuration.state[wheel.jack_row];
        (0..T::LANES).map(move |lane| WheelReading {
            center_mm: center.map(|it| it.lanes()[lane]),
            gibbs: gibbs.map(|it| it.lanes()[lane]),
            support_n: support.lanes()[lane],
            spring_mm: spring.lanes()[lane],
            damper_mm: damper.lanes()[lane],
            heave_spring_mm: heave_spring.lanes()[lane],
        })
    }
}

impl<T: Real> AxleRig for Rig<'_, T> {
    fn corners(&self) -> usize {
        self.continuation.equilibrium.linkage.wheels.len()
    }

    fn is_rigid(&self) -> bool {
        self.continuation.equilibrium.is_rigid()
    }

    fn spin_axis(&self, side: usize) -> [f64; 3] {
        let wheel = &self.continuation.equilibrium.linkage.wheels[side];
        wheel.design_spin.to_array().map(|it| it.lanes()[0])
    }

    fn laws(&self, side: usize) -> &[(Line, SpringLaw)] {
        &self.laws[side]
    }

    fn measure(&mut self, settings: &[RigSetting]) -> Option<Vec<[WheelReading; 2]>> {
        let per_lane = settings.len().div_ceil(T::LANES);
        let mut readings = vec![[WheelReading::default(); 2]; per_lane * T::LANES];
        let mut before = self.continuation.rest.clone();
        self.continuation.equilibrium.configuration.state.clone_from(&before);
        let (mut from, mut step_mm) = (vec![RigSetting::default(); T::LANES], self.longest_step_mm);
        for turn in 0..per_lane {
            let setting = |lane| settings.get(lane * per_lane + turn).copied().unwrap_or_default();
            let to = Vec::from_iter((0..T::LANES).map(setting));
            while !self.move_between(&from, &to, step_mm) {
                step_mm *= 0.5;
                if step_mm < SHORTEST_STEP * self.longest_step_mm {
                    return None;
                }
                self.continuation.equilibrium.configuration.state.clone_from(&before);
            }
            for side in 0..self.corners() {
                let of_turn = readings.iter_mut().skip(turn).step_by(per_lane);
                of_turn.zip(self.read(side)).for_each(|(both, reading)| both[side] = reading);
            }
            before.clone_from(&self.continuation.equilibrium.configuration.state);
            from = to;
        }
        readings.truncate(settings.len());
        Some(readings)
    }
}
