//! Where a car's understeer and its load transfer come from, in gentle cornering.

use ride::GRAVITY;
use serde::Serialize;
use tire::Contact;

use crate::car::Corner;
use crate::state::{Evaluation, Four, Signal, Variable, mean};
use crate::steady::{Balance, Balancer, LEFT};

/// One axle's part in the understeer, in deg/g. The two axles' parts add up to the car's understeer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Budget {
    /// The slip angle that the tires need to carry the axle's share of the mass.
    pub tires: f64,
    /// The slip angle that makes up for the camber thrust.
    pub camber: f64,
    /// The slip angle for the force that balances the tires' aligning moments, and any others.
    pub aligning_torque: f64,
    /// The steer that comes with the wheels' travel.
    pub roll_steer: f64,
    /// The steer from the bushings, links and rack giving way.
    pub compliance: f64,
    /// The rest of the slip angle: mostly that of load transfer on tires with toe, camber or a pull of their own.
    pub load_transfer: f64,
}

/// The load that one axle moves from its inner to its outer wheel, in N/g, by the way that it goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct LoadTransfer {
    /// Through the main springs and the stops.
    pub springs: f64,
    /// Through the bars, a twist beam and the bushings' own torsion.
    pub bars: f64,
    /// Through the links, which is what a roll center stands for, and the tires' overturning moments.
    pub links: f64,
    /// From the unsprung masses' own inertia.
    pub unsprung: f64,
}

impl Budget {
    /// Each part with its name in a table.
    pub fn parts(&self) -> [(&'static str, f64); 6] {
        [
            ("Tires", self.tires),
            ("Camber", self.camber),
            ("Aligning torque", self.aligning_torque),
            ("Roll steer", self.roll_steer),
            ("Compliance steer", self.compliance),
            ("Load transfer", self.load_transfer),
        ]
    }

    /// An axle's budget between straight running and a gentle left `turn`, for which the rack
    /// has `demanded` a steer of it.
    pub(crate) fn new(
        balancer: &Balancer,
        axle: usize,
        straight: &Balance,
        turn: &Balance,
        demanded: f64,
    ) -> Self {
        let car = balancer.car;
        let (before, after) = (&straight.evaluation.signals, &turn.evaluation.signals);
        let change = |signal: Signal| mean(after[signal], axle) - mean(before[signal], axle);
        let lateral = turn.acceleration(LEFT);
        let per_force = -1.0 / mean(before[Signal::CorneringStiffness], axle);

        // The body's center is the origin, so the whole car's is moved by the unsprung masses alone.
        let center = car.corners.iter().map(|it| it.mass * it.center.x).sum::<f64>() / car.mass;
        let to_other_axle = (car.corners[2 - 2 * axle].center.x - center).abs();
        let for_mass = 0.5 * car.mass * lateral * to_other_axle / car.wheelbase;
        let thrust: Four = std::array::from_fn(|wheel| {
            let Corner { tire, mirror, pressure, .. } = &car.corners[wheel];
            let at = |inclination| Contact {
                load: before[Signal::Load][wheel],
                slip_ratio: before[Signal::SlipRatio][wheel],
                slip_angle: before[Signal::SlipAngle][wheel],
                inclination,
                speed: 0.0,
                pressure: *pressure,
            };
            tire.forces(at(after[Signal::Inclination][wheel]), *mirror).fy
                - before[Signal::LateralForce][wheel]
        });

        // The steer that each state would have with no deflection.
        let mut rigid = <[Evaluation; 2]>::default();
        let states = [straight, turn].map(|balance| {
            let mut state = balance.state;
            Variable::DEFLECTION.into_iter().for_each(|variable| state[variable] = [0.0; 4]);
            state
        });
        balancer.equations.evaluate(&states, &[straight.inputs, turn.inputs], &mut rigid);
        let kinematic = rigid[1].steer(axle) - rigid[0].steer(axle);
        let actual = turn.evaluation.steer(axle) - straight.evaluation.steer(axle);

        // The slip angle is the steer less the direction in which the axle moves.
        let direction = |balance: &Balance| {
            let body = |signal| balance.evaluation.body(signal);
            let arm = car.corners[2 * axle].center.x;
            (body(Signal::LateralSpeed) + arm * body(Signal::YawRate))
                .atan2(body(Signal::ForwardSpeed))
        };
        let slip = actual - (direction(turn) - direction(straight));
        let [tires, camber, aligning_torque] =
            [for_mass, -mean(thrust, axle), change(Signal::LateralForce) - for_mass]
                .map(|force| force * per_force);
        // Slip at the front is understeer, and slip at the rear is oversteer.
        let scale = (if axle == 0 { GRAVITY } else { -GRAVITY } / lateral).to_degrees();
        Self {
            tires: scale * tires,
            camber: scale * camber,
            aligning_torque: scale * aligning_torque,
            roll_steer: scale * (demanded - kinematic),
            compliance: scale * (kinematic - actual),
            load_transfer: scale * (slip - tires - camber - aligning_torque),
        }
    }
}

impl LoadTransfer {
    /// Each part with its name in a table.
    pub fn parts(&self) -> [(&'static str, f64); 4] {
        [
            ("Springs", self.springs),
            ("Bars", self.bars),
            ("Links", self.links),
            ("Unsprung mass", self.unsprung),
        ]
    }

    /// The sum of the parts.
    pub fn total(&self) -> f64 {
        self.springs + self.bars + self.links + self.unsprung
    }

    /// An axle's load transfer between straight running and a gentle left `turn`.
    pub(crate) fn new(
        balancer: &Balancer,
        axle: usize,
        straight: &Balance,
        turn: &Balance,
    ) -> Self {
        let car = balancer.car;
        let (left, right) = (&car.corners[2 * axle], &car.corners[2 * axle + 1]);
        let moved = |signal: Signal| {
            let [before, after] = [straight, turn].map(|balance| {
                let values = balance.evaluation.signals[signal];
                0.5 * (values[2 * axle + 1] - values[2 * axle])
            });
            (after - before) * GRAVITY / turn.acceleration(LEFT)
        };
        let (springs, elastic) = (moved(Signal::SpringSupport), moved(Signal::Support));
        let height = car.height + left.center.z;
        let unsprung =
            (left.mass + right.mass) * GRAVITY * height / (left.center.y - right.center.y);
        Self {
            springs,
            bars: elastic - springs,
            links: moved(Signal::Load) - elastic - unsprung,
            unsprung,
        }
    }
}
