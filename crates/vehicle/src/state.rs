//! What goes into a car's equations, and what comes out.

use enum_map::{Enum, EnumMap};

/// The wheels' names, in their order.
pub const WHEELS: [&str; 4] = ["fl", "fr", "rl", "rr"];

/// A value for each wheel. A value of the body stands four times over.
pub(crate) type Four = [f64; 4];

/// The variables of a car's state. Vectors are in the body's axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub(crate) enum Variable {
    /// The sprung center's height above the level road.
    Height,
    Roll,
    Pitch,
    VelocityX,
    VelocityY,
    VelocityZ,
    AngularVelocityX,
    AngularVelocityY,
    AngularVelocityZ,
    /// The wheel center's rise from its design height. From here on, each wheel has its own.
    Travel,
    TravelRate,
    /// The wheel's angular velocity about its axle.
    Spin,
    /// The slip angle as the tread feels it, which lags that of the wheel.
    LaggedSlipAngle,
    /// How far the wheel has given way to its loads: this, and the four that follow.
    ShiftX,
    ShiftY,
    TwistX,
    TwistY,
    TwistZ,
}

impl Variable {
    pub const VELOCITY: [Self; 3] = [Self::VelocityX, Self::VelocityY, Self::VelocityZ];
    pub const ANGULAR_VELOCITY: [Self; 3] =
        [Self::AngularVelocityX, Self::AngularVelocityY, Self::AngularVelocityZ];
    pub const DEFLECTION: [Self; 5] =
        [Self::ShiftX, Self::ShiftY, Self::TwistX, Self::TwistY, Self::TwistZ];
}

/// A car's state, or anything else that has a value for each of its variables.
pub(crate) type State = EnumMap<Variable, Four>;

/// What the driver and the road do to a car.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Inputs {
    /// The rack's shift to the right.
    pub rack: f64,
    pub rack_rate: f64,
    /// The drive torque on all wheels together.
    pub drive_torque: f64,
    /// The brake torque on all wheels together.
    pub brake_torque: f64,
    /// The road's height under each wheel.
    pub road: Four,
    pub road_rate: Four,
    /// The tension of each damper that is stepped outside the equations.
    pub damper_tension: Four,
    /// Whether the slip angles have had time to catch up, as in a steady state.
    pub is_settled: bool,
    /// Whether the air and the rolling resistance are left out, to find how the car stands.
    pub is_parked: bool,
}

/// What can be read off a car. The body's velocities and accelerations are the sprung center's,
/// without gravity, in level axes that follow its heading.
#[derive(Clone, Copy, Debug, Enum)]
pub(crate) enum Signal {
    ForwardSpeed,
    LateralSpeed,
    YawRate,
    ForwardAcceleration,
    LateralAcceleration,
    VerticalAcceleration,
    /// The tire's vertical force. From here on, each wheel has its own.
    Load,
    ForwardForce,
    LateralForce,
    AligningMoment,
    SlipRatio,
    SlipAngle,
    Inclination,
    CorneringStiffness,
    /// The sine of the wheel's steer to the left, from the car's heading and seen from above.
    SteerSine,
    /// The vertical force at the wheel center from all springs, stops, bars and bushings.
    Support,
    /// The part of that which the corner's own spring and stops give.
    SpringSupport,
    /// The rise of the contact point for each unit of parallel travel.
    PatchRise,
    /// The damper's compression for each unit of parallel travel.
    DamperRatio,
}

/// A car's equations, evaluated at one state.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Evaluation {
    /// Each variable's derivative by time.
    pub rates: State,
    /// For a variable that pulls itself back quickly, an upper estimate of `-∂rate/∂variable`.
    pub decay: State,
    pub signals: EnumMap<Signal, Four>,
}

impl Evaluation {
    /// A signal of the body.
    pub fn body(&self, signal: Signal) -> f64 {
        self.signals[signal][0]
    }

    /// The angle from the heading to the sprung center's path, in radians. It is zero at a standstill.
    pub fn side_slip(&self) -> f64 {
        let (forward, lateral) = (self.body(Signal::ForwardSpeed), self.body(Signal::LateralSpeed));
        if forward.hypot(lateral) > 0.2 { lateral.atan2(forward) } else { 0.0 }
    }

    /// The mean steer of an axle's wheels to the left, in radians.
    pub fn steer(&self, axle: usize) -> f64 {
        mean(self.signals[Signal::SteerSine].map(f64::asin), axle)
    }
}

/// The mean of an axle's two wheels.
pub(crate) fn mean(values: Four, axle: usize) -> f64 {
    0.5 * (values[2 * axle] + values[2 * axle + 1])
}
