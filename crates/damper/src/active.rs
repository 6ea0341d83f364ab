//! The active damper's hydraulics. `docs/force.md` has the equations.

use input::{Invalid, Source};
use ride::Damper;
use serde::{Deserialize, Serialize};

use crate::{Command, PERIOD};

/// The Euler steps in one control period.
const SUBSTEPS: usize = 10;
const SUBSTEP: f64 = PERIOD / SUBSTEPS as f64;

/// A damper file's values. Its [`Command`] is the rebound valve's current, the compression valve's,
/// and the pump's flow into the rebound chamber.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ActiveDamper {
    #[serde(rename = "friction_N")]
    friction: f64,
    #[serde(rename = "max_current_A")]
    max_current: f64,
    #[serde(rename = "max_flow_m3_per_s")]
    max_flow: f64,
    #[serde(rename = "valve_lag_s")]
    valve_lag: f64,
    #[serde(rename = "pump_lag_s")]
    pump_lag: f64,
    #[serde(rename = "cracking_pressure_Pa")]
    cracking_pressure: f64,
    #[serde(rename = "bleed_m3_per_s_per_root_Pa")]
    bleed: f64,
    #[serde(rename = "bleed_transition_Pa")]
    bleed_transition: f64,
    #[serde(rename = "check_resistance_Pa_s_per_m3")]
    check_resistance: f64,
    pub(crate) rebound: Chamber,
    pub(crate) compression: Chamber,
}

/// One side of the piston, with its relief valve.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Chamber {
    #[serde(rename = "area_m2")]
    pub(crate) area: f64,
    #[serde(rename = "compliance_m3_per_Pa")]
    compliance: f64,
    #[serde(rename = "pressure_Pa_per_A")]
    pressure_per_current: f64,
    #[serde(rename = "valve_resistance_Pa_s_per_m3")]
    valve_resistance: f64,
}

/// A damper's state. The default is at rest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hydraulics {
    /// In the rebound and the compression chamber.
    pressures: [f64; 2],
    /// The command, as far as the valves and the pump have followed it.
    lagged: Command,
}

impl Default for ActiveDamper {
    fn default() -> Self {
        let text = include_str!("../../../examples/active-damper/damper.toml");
        let damper = Source::new("damper.toml", text).and_then(|file| Self::from_source(&file));
        damper.expect("the example is a damper file")
    }
}

impl ActiveDamper {
    /// Reads a damper file; an error points at the line.
    pub fn from_source(source: &Source) -> Result<Self, input::Error> {
        let damper: Self = source.parse()?;
        damper.check().map_err(|invalid| source.error(invalid))?;
        Ok(damper)
    }

    /// Among other things, Euler's method needs every time constant to be longer than its step.
    pub(crate) fn check(&self) -> Result<(), Invalid> {
        let own = Source::new("", input::to_toml(self)).map(|source| source.values());
        for (key, value) in own.unwrap_or_default() {
            let value = value.parse().unwrap_or(0.0);
            let holds = value > 0.0 || value == 0.0 && key == "friction_N";
            Invalid::unless(holds, key, "make this above zero")?;
        }
        for (key, lag) in [("valve_lag_s", self.valve_lag), ("pump_lag_s", self.pump_lag)] {
            let advice = "make this between 0.0001 and 0.5 seconds";
            Invalid::unless((SUBSTEP..=0.5).contains(&lag), key, advice)?;
        }
        Invalid::unless(self.max_flow < 0.01, "max_flow_m3_per_s", "divide l/min by 60,000")?;
        for (name, chamber) in [("rebound", &self.rebound), ("compression", &self.compression)] {
            let advice = "this is huge for a piston; give it in m²";
            Invalid::unless(chamber.area < 0.05, format!("{name}.area_m2"), advice)?;
            let open = chamber.valve_resistance.recip() + self.bleed / self.bleed_transition.sqrt();
            let fastest = chamber.compliance / open.max(self.check_resistance.recip());
            let advice = "the pressure would settle in under 0.1 ms, too fast to simulate; raise this, or the valves' resistances";
            Invalid::unless(fastest >= SUBSTEP, format!("{name}.compliance_m3_per_Pa"), advice)?;
        }
        Ok(())
    }

    /// A new one, at rest.
    pub fn start(&self) -> impl Damper {
        Working(self, Hydraulics::default())
    }

    /// The least and the greatest value of each command.
    pub fn limits(&self) -> [[f64; 2]; 3] {
        [[0.0, self.max_current], [0.0, self.max_current], [-self.max_flow, self.max_flow]]
    }

    /// The time constant with which each command is followed.
    pub(crate) fn lags(&self) -> [f64; 3] {
        [self.valve_lag, self.valve_lag, self.pump_lag]
    }

    /// The nearest command that the damper accepts.
    pub fn clamped(&self, command: Command) -> Command {
        let limits = self.limits();
        std::array::from_fn(|index| command[index].clamp(limits[index][0], limits[index][1]))
    }

    /// The force on the rod.
    pub fn force(&self, state: &Hydraulics, velocity: f64) -> f64 {
        self.rebound.area * state.pressures[0] - self.compression.area * state.pressures[1]
            + self.friction * (velocity / 0.01).tanh()
    }

    /// Moves the state on by one [`PERIOD`], over which the rod's velocity changes evenly.
    pub fn advance(&self, state: &mut Hydraulics, command: Command, [from, to]: [f64; 2]) {
        let command = self.clamped(command);
        for substep in 0..SUBSTEPS {
            self.substep(state, command, from + (to - from) * substep as f64 / SUBSTEPS as f64);
        }
    }

    /// One Euler step, under a command that is within the limits.
    #[inline]
    fn substep(&self, state: &mut Hydraulics, command: Command, velocity: f64) {
        for (side, chamber, sign) in [(0, &self.rebound, 1.0), (1, &self.compression, -1.0)] {
            let inflow = sign * (chamber.area * velocity + state.lagged[2]);
            let outflow = self.outflow(chamber, state.pressures[side], state.lagged[side]);
            state.pressures[side] += SUBSTEP / chamber.compliance * (inflow - outflow);
        }
        for (index, lag) in self.lags().into_iter().enumerate() {
            state.lagged[index] += SUBSTEP / lag * (command[index] - state.lagged[index]);
        }
    }

    fn outflow(&self, chamber: &Chamber, pressure: f64, current: f64) -> f64 {
        if pressure < 0.0 {
            return pressure / self.check_resistance;
        }
        let excess = pressure - self.cracking_pressure - chamber.pressure_per_current * current;
        self.bleed * pressure / (pressure + self.bleed_transition).sqrt()
            + excess.max(0.0) / chamber.valve_resistance
    }
}

/// An active damper at work.
struct Working<'a>(&'a ActiveDamper, Hydraulics);

impl Damper for Working<'_> {
    fn period(&self) -> f64 {
        SUBSTEP
    }

    fn step(&mut self, [_, velocity]: [f64; 2], command: Command) -> f64 {
        let Self(damper, state) = self;
        let force = damper.force(state, velocity);
        damper.substep(state, damper.clamped(command), velocity);
        force
    }
}

impl Chamber {
    /// How much its relief valve's current raises the force.
    pub(crate) fn force_per_current(&self) -> f64 {
        self.area * self.pressure_per_current
    }
}
