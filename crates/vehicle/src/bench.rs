//! A car on its test bench: running straight at one speed, from where every steady figure is measured.

use std::ops::RangeInclusive;

use foundation::lookup::interpolate;
use ride::GRAVITY;

use crate::axle_map::Reach;
use crate::budget::{Budget, LoadTransfer};
use crate::car::Car;
use crate::figures::{Figure, Figures};
use crate::history::{History, Snapshot};
use crate::limit::Approach;
use crate::linear::{Linear, Mode};
use crate::response::Response;
use crate::rest;
use crate::state::{Evaluation, Inputs, Signal, Variable};
use crate::steady::{BACKWARD, Balance, Balancer, Condition, FORWARD, LEFT};

/// Gradients are taken between straight running and this acceleration, in g.
const GENTLE_G: f64 = 0.1;
/// Steady cornering has a row at least this often, in g.
pub(crate) const ROW_G: f64 = 0.05;
/// A limit alone is approached in steps of this many g.
const STRIDE_G: f64 = 0.15;
/// The understeer near the limit is taken between these shares of it.
const NEAR_LIMIT: [f64; 2] = [0.8, 0.9];

/// The frequencies of a whole response. They reach past the bandwidth of a small race car.
pub(crate) const ALL_HZ: RangeInclusive<f64> = 0.1..=10.0;

pub(crate) struct Bench<'a> {
    pub balancer: Balancer<'a>,
    pub speed: f64,
    pub rest: Balance,
    pub straight: Balance,
}

/// The rack's reach for cornering on a path of this curvature, with room for the tires' slip.
pub(crate) fn reach_for(wheelbase_mm: f64, curvature: f64) -> Reach {
    let ackermann_deg = (wheelbase_mm / 1e3 * curvature).atan().to_degrees();
    Reach { steer_deg: (ackermann_deg + 7.0).min(35.0), rack_mm: 0.0 }
}

/// The rack's reach for cornering to the limit at a speed in m/s.
pub(crate) fn reach_at(wheelbase_mm: f64, speed: f64) -> Reach {
    reach_for(wheelbase_mm, 1.3 * GRAVITY / (speed * speed))
}

impl<'a> Bench<'a> {
    pub fn new(car: &'a Car, speed: f64) -> Result<Self, String> {
        let mut balancer = Balancer::new(car);
        let rest = rest::stand(&mut balancer)?;
        let straight = balancer.straight(speed).ok_or(format!(
            "the car cannot run straight at {:.0} km/h; check its [aero] and its toe",
            3.6 * speed
        ))?;
        Ok(Self { balancer, speed, rest, straight })
    }

    pub fn approach(&self, direction: [f64; 2], step_g: f64) -> Approach {
        Approach { path: Condition::Speed(self.speed), direction, step_g }
    }

    /// The steady state at so many g along a direction.
    pub fn at(&mut self, direction: [f64; 2], size_g: f64) -> Result<Balance, String> {
        let approach = self.approach(direction, STRIDE_G);
        let found = self.balancer.reach(approach, &self.straight, size_g);
        let within_lock =
            |found: &Balance| found.inputs.rack.abs() < 1.25 * self.balancer.car.rack_reach;
        let how = match direction {
            FORWARD => "traction",
            BACKWARD => "braking",
            _ => "cornering",
        };
        let speed = 3.6 * self.speed;
        found
            .filter(within_lock)
            .ok_or(format!("the car cannot hold {size_g:.2} g in {how} at {speed:.0} km/h"))
    }

    /// The steady states up to the limit along a direction, at most `step_g` apart.
    pub fn up_to_limit(&mut self, direction: [f64; 2], step_g: f64) -> Vec<Balance> {
        self.balancer.up_to_limit(self.approach(direction, step_g), self.straight.clone())
    }

    /// The steady state at the limit along a direction.
    pub fn limit(&mut self, direction: [f64; 2]) -> Balance {
        self.up_to_limit(direction, STRIDE_G).pop().unwrap_or_else(|| self.straight.clone())
    }

    /// The front wheels' mean steer that the rack's travel from straight running would give them on
    /// the car at rest, with rigid bushings.
    fn demanded_steer(&self, balance: &Balance) -> f64 {
        let mut state = self.rest.state;
        Variable::DEFLECTION.into_iter().for_each(|variable| state[variable] = [0.0; 4]);
        let inputs =
            [&self.straight, balance].map(|it| Inputs { rack: it.inputs.rack, ..self.rest.inputs });
        let mut steered = <[Evaluation; 2]>::default();
        self.balancer.equations.evaluate(&[state; 2], &inputs, &mut steered);
        steered[1].steer(0) - steered[0].steer(0)
    }

    /// The steer that the rack demands in a state, less the Ackermann angle, in degrees.
    pub fn understeer_angle(&self, balance: &Balance) -> f64 {
        let body = |signal| balance.evaluation.body(signal);
        let curvature = body(Signal::YawRate) / body(Signal::ForwardSpeed);
        let ackermann = (self.balancer.car.wheelbase * curvature).atan();
        (self.demanded_steer(balance) - ackermann).to_degrees()
    }

    /// The channels of some steady states. The first is `understeer_angle_deg`.
    pub fn history_of(&self, states: &[Balance]) -> History {
        let mut history = History::default();
        for balance @ Balance { state, inputs, evaluation, .. } in states {
            let leading = [("understeer_angle_deg", self.understeer_angle(balance))];
            history.record(self.balancer.car, &leading, Snapshot { state, inputs, evaluation });
        }
        history
    }

    /// Adds the gradients, and returns each axle's budget and load transfer.
    pub fn add_gradients(
        &mut self,
        figures: &mut Figures,
    ) -> Result<[(Budget, LoadTransfer); 2], String> {
        // A slow car would steer far for the usual acceleration, and leave its linear range.
        let gentle_g =
            GENTLE_G.min(0.04 * self.speed.powi(2) / (GRAVITY * self.balancer.car.wheelbase));
        let turn = self.at(LEFT, gentle_g)?;
        let (traction, braking) = (self.at(FORWARD, GENTLE_G)?, self.at(BACKWARD, GENTLE_G)?);
        let (straight, balancer) = (&self.straight, &self.balancer);
        let change = |to: &Balance, variable| {
            (to.of_body(variable) - straight.of_body(variable)).to_degrees()
        };
        let rack = turn.inputs.rack - straight.inputs.rack;
        let side_slip = turn.evaluation.side_slip() - straight.evaluation.side_slip();
        let demanded = [self.demanded_steer(&turn), 0.0];
        let axles = [0, 1].map(|axle| {
            (
                Budget::new(balancer, axle, straight, &turn, demanded[axle]),
                LoadTransfer::new(balancer, axle, straight, &turn),
            )
        });
        let [front, rear] = axles.map(|(_, transfer)| transfer.total());
        for (figure, value) in [
            (Figure::Understeer, self.understeer_angle(&turn) / gentle_g),
            (Figure::RollGradient, change(&turn, Variable::Roll) / gentle_g),
            (Figure::SideSlipGradient, side_slip.to_degrees() / gentle_g),
            (Figure::RackGradient, 1e3 * rack.abs() / gentle_g),
            (Figure::YawGain, turn.evaluation.body(Signal::YawRate) / demanded[0]),
            (Figure::FrontTransferShare, front / (front + rear)),
            (Figure::BrakingPitch, change(&braking, Variable::Pitch) / GENTLE_G),
            (Figure::TractionPitch, -change(&traction, Variable::Pitch) / GENTLE_G),
        ] {
            figures.set(figure, value);
        }
        Ok(axles)
    }

    /// Adds the figures of the cornering limit, from the steady `states` up to it.
    pub fn add_limit(&mut self, states: &[Balance], path: Condition, figures: &mut Figures) {
        let size_g = |state: &Balance| state.acceleration(LEFT) / GRAVITY;
        let limit_g = states.last().map_or(f64::NAN, size_g);
        let angles = NEAR_LIMIT.map(|share| {
            let below = states.iter().rfind(|state| size_g(state) <= share * limit_g)?;
            let wanted = Condition::Acceleration(LEFT, share * limit_g * GRAVITY);
            let found = self.balancer.near(Condition::along(path, LEFT, wanted), below);
            let between = || {
                interpolate(states, share * limit_g, |it| [size_g(it), self.understeer_angle(it)])
            };
            found.map(|it| self.understeer_angle(&it)).or_else(|| (states.len() > 1).then(between))
        });
        let [lower, upper] = angles.map(|angle| angle.unwrap_or(f64::NAN));
        figures.set(Figure::LateralLimit, limit_g);
        figures.set(
            Figure::UndersteerNearLimit,
            (upper - lower) / ((NEAR_LIMIT[1] - NEAR_LIMIT[0]) * limit_g),
        );
    }

    pub fn add_grip(&mut self, figures: &mut Figures) {
        for (figure, direction) in
            [(Figure::BrakingLimit, BACKWARD), (Figure::TractionLimit, FORWARD)]
        {
            figures.set(figure, self.limit(direction).acceleration(direction) / GRAVITY);
        }
    }

    pub fn linear(&self) -> Linear {
        Linear::new(&self.balancer, &self.straight)
    }

    pub fn response(&self, linear: &Linear, range_hz: RangeInclusive<f64>) -> Response {
        let gain = self.balancer.car.steer_gain;
        Response::new(range_hz, |frequency| {
            linear.response(frequency).map(|amplitude| amplitude / gain)
        })
    }
}

/// Two modes that mix the same two motions may both have most of their energy in one of them. The less
/// pure one then takes the other motion's name.
fn share_names(modes: &mut [Mode], pair: [&'static str; 2]) {
    let mut mixing: Vec<_> = modes.iter_mut().filter(|it| pair.contains(&it.name)).collect();
    if let [first, second] = &mut mixing[..]
        && first.name == second.name
    {
        let mixed = if first.energy_share < second.energy_share { first } else { second };
        mixed.name = pair[usize::from(mixed.name == pair[0])];
        mixed.energy_share = 1.0 - mixed.energy_share;
    }
}

/// Adds the figures of the body's modes. Of two modes with one name, the purer counts.
pub(crate) fn add_modes(modes: &mut [Mode], figures: &mut Figures) {
    share_names(modes, ["bounce", "pitch"]);
    share_names(modes, ["roll", "yaw"]);
    for (name, frequency, damping) in [
        ("bounce", Figure::BounceFrequency, Figure::BounceDamping),
        ("pitch", Figure::PitchFrequency, Figure::PitchDamping),
        ("roll", Figure::RollFrequency, Figure::RollDamping),
    ] {
        let named = modes.iter().filter(|mode| mode.name == name);
        let mode = named.max_by(|a, b| a.energy_share.total_cmp(&b.energy_share));
        figures.set(frequency, mode.map_or(f64::NAN, |mode| mode.frequency_hz));
        figures.set(damping, mode.map_or(f64::NAN, |mode| mode.damping_ratio));
    }
}
