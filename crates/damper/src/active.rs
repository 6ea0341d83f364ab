//! The active damper's hydraulics. `docs/force.md` has the equations.

use input::{Document, Error, Invalid, Source};
use ride::Damper;
use serde::{Deserialize, Serialize};

use crate::{Command, PERIOD};

/// The Euler steps in one control period.
const SUBSTEPS: usize = 10;
const SUBSTEP: f64 = PERIOD / SUBSTEPS as f64;
/// The rod's speed at which friction has reached tanh 1 of its full force.
const FRICTION_SPEED_M_PER_S: f64 = 0.01;

/// The values of an active damper's file. Pressures are above the accumulator's.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ActiveDamperFile {
    /// The seals' Coulomb friction.
    #[serde(rename = "friction_N")]
    pub friction_n: f64,
    /// The greatest current of either relief valve.
    #[serde(rename = "max_current_A")]
    pub max_current_a: f64,
    /// The pump's greatest flow, either way.
    pub max_flow_m3_per_s: f64,
    /// The time constant with which a valve follows its command.
    pub valve_lag_s: f64,
    /// The time constant with which the pump follows its command.
    pub pump_lag_s: f64,
    /// The pressure at which a relief valve opens with no current.
    #[serde(rename = "cracking_pressure_Pa")]
    pub cracking_pressure_pa: f64,
    /// The coefficient of the bleed orifice beside each relief valve.
    #[serde(rename = "bleed_m3_per_s_per_root_Pa")]
    pub bleed_m3_per_s_per_root_pa: f64,
    /// The pressure below which the bleed's flow is laminar.
    #[serde(rename = "bleed_transition_Pa")]
    pub bleed_transition_pa: f64,
    /// The resistance of the check valve that refills a chamber.
    #[serde(rename = "check_resistance_Pa_s_per_m3")]
    pub check_resistance_pa_s_per_m3: f64,
    /// The chamber that extension compresses.
    pub rebound: Chamber,
    /// The chamber that compression compresses.
    pub compression: Chamber,
}

/// One side of the piston, with its relief valve.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Chamber {
    /// The piston's area on this side.
    pub area_m2: f64,
    /// The volume that oil and walls yield to a pascal.
    #[serde(rename = "compliance_m3_per_Pa")]
    pub compliance_m3_per_pa: f64,
    /// How much an ampere raises the relief valve's opening pressure.
    #[serde(rename = "pressure_Pa_per_A")]
    pub pressure_pa_per_a: f64,
    /// The resistance of the open relief valve.
    #[serde(rename = "valve_resistance_Pa_s_per_m3")]
    pub valve_resistance_pa_s_per_m3: f64,
}

/// A checked active damper. Its [`Command`] is the rebound valve's current, the compression valve's,
/// and the pump's flow into the rebound chamber. It is serialized as its file's values.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "ActiveDamperFile", into = "ActiveDamperFile")]
pub struct ActiveDamper {
    file: ActiveDamperFile,
    source: Source,
}

/// A damper's state. The default is at rest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hydraulics {
    /// The pressure in the rebound and in the compression chamber, in Pa.
    pressures: [f64; 2],
    /// The command, as far as the valves and the pump have followed it.
    lagged: Command,
}

/// The damper of the example `active-damper`.
impl Default for ActiveDamperFile {
    fn default() -> Self {
        Self {
            friction_n: 40.0,
            max_current_a: 1.8,
            max_flow_m3_per_s: 4e-4,
            valve_lag_s: 0.004,
            pump_lag_s: 0.020,
            cracking_pressure_pa: 1.5e5,
            bleed_m3_per_s_per_root_pa: 1.5e-8,
            bleed_transition_pa: 2e5,
            check_resistance_pa_s_per_m3: 5e8,
            rebound: Chamber {
                area_m2: 5e-4,
                compliance_m3_per_pa: 3e-13,
                pressure_pa_per_a: 6e6,
                valve_resistance_pa_s_per_m3: 3e9,
            },
            compression: Chamber {
                area_m2: 7e-4,
                compliance_m3_per_pa: 8e-13,
                pressure_pa_per_a: 2.5e6,
                valve_resistance_pa_s_per_m3: 1.2e9,
            },
        }
    }
}

impl ActiveDamperFile {
    /// Refuses values in a wrong unit, and a time constant that is shorter than Euler's step.
    fn check(&self) -> Result<(), Invalid> {
        let positive =
            |key: &str, value: f64| Invalid::unless(value > 0.0, key, "make this above zero");
        Invalid::unless(self.friction_n >= 0.0, "friction_N", "make this zero or more")?;
        positive("max_current_A", self.max_current_a)?;
        positive("max_flow_m3_per_s", self.max_flow_m3_per_s)?;
        positive("cracking_pressure_Pa", self.cracking_pressure_pa)?;
        positive("bleed_m3_per_s_per_root_Pa", self.bleed_m3_per_s_per_root_pa)?;
        positive("bleed_transition_Pa", self.bleed_transition_pa)?;
        positive("check_resistance_Pa_s_per_m3", self.check_resistance_pa_s_per_m3)?;
        for (key, lag) in [("valve_lag_s", self.valve_lag_s), ("pump_lag_s", self.pump_lag_s)] {
            let advice = "make this between 0.0001 and 0.5 seconds";
            Invalid::unless((SUBSTEP..=0.5).contains(&lag), key, advice)?;
        }
        Invalid::unless(
            self.max_flow_m3_per_s < 0.01,
            "max_flow_m3_per_s",
            "divide l/min by 60,000",
        )?;
        for (side, chamber) in [("rebound", &self.rebound), ("compression", &self.compression)] {
            let key = |name: &str| format!("{side}.{name}");
            positive(&key("area_m2"), chamber.area_m2)?;
            positive(&key("compliance_m3_per_Pa"), chamber.compliance_m3_per_pa)?;
            positive(&key("pressure_Pa_per_A"), chamber.pressure_pa_per_a)?;
            positive(&key("valve_resistance_Pa_s_per_m3"), chamber.valve_resistance_pa_s_per_m3)?;
            let advice = "this is huge for a piston; give it in m²";
            Invalid::unless(chamber.area_m2 < 0.05, key("area_m2"), advice)?;
            let advice = "the pressure would settle in under 0.1 ms, too fast to simulate; raise this, or the valves' resistances";
            Invalid::unless(
                self.shortest_time_constant(chamber) >= SUBSTEP,
                key("compliance_m3_per_Pa"),
                advice,
            )?;
        }
        Ok(())
    }

    /// A chamber's compliance over the greatest conductance through which its oil can flow.
    fn shortest_time_constant(&self, chamber: &Chamber) -> f64 {
        let laminar_bleed = self.bleed_m3_per_s_per_root_pa / self.bleed_transition_pa.sqrt();
        let outward = chamber.valve_resistance_pa_s_per_m3.recip() + laminar_bleed;
        let inward = self.check_resistance_pa_s_per_m3.recip();
        chamber.compliance_m3_per_pa / outward.max(inward)
    }
}

impl Document for ActiveDamper {
    fn from_source(source: &Source) -> Result<Self, Error> {
        let file: ActiveDamperFile = source.parse()?;
        file.check().map_err(|invalid| source.error(invalid))?;
        Ok(Self { file, source: source.clone() })
    }

    fn to_source(&self) -> Source {
        self.source.clone()
    }
}

impl TryFrom<ActiveDamperFile> for ActiveDamper {
    type Error = Error;

    fn try_from(file: ActiveDamperFile) -> Result<Self, Error> {
        Self::from_value(&file)
    }
}

impl From<ActiveDamper> for ActiveDamperFile {
    fn from(damper: ActiveDamper) -> Self {
        damper.file
    }
}

impl Default for ActiveDamper {
    fn default() -> Self {
        Self::from_value(&ActiveDamperFile::default()).expect("the default values pass the checks")
    }
}

/// Two dampers are equal if their values are, however their files are written.
impl PartialEq for ActiveDamper {
    fn eq(&self, other: &Self) -> bool {
        self.file == other.file
    }
}

impl ActiveDamper {
    /// Reads a damper file; an error points at the line.
    pub fn from_source(source: &Source) -> Result<Self, Error> {
        <Self as Document>::from_source(source)
    }

    /// Its file's values.
    pub fn file(&self) -> &ActiveDamperFile {
        &self.file
    }

    /// The damper at rest, to be stepped in a car.
    pub fn start(&self) -> impl Damper {
        Working { damper: self, state: Hydraulics::default() }
    }

    /// The least and the greatest value of each command.
    pub fn limits(&self) -> [[f64; 2]; 3] {
        let current = [0.0, self.file.max_current_a];
        let flow = self.file.max_flow_m3_per_s;
        [current, current, [-flow, flow]]
    }

    /// The time constant with which each command is followed.
    pub(crate) fn lags(&self) -> [f64; 3] {
        [self.file.valve_lag_s, self.file.valve_lag_s, self.file.pump_lag_s]
    }

    /// The nearest command that the damper accepts.
    pub fn clamped(&self, command: Command) -> Command {
        let limits = self.limits();
        std::array::from_fn(|index| command[index].clamp(limits[index][0], limits[index][1]))
    }

    /// The force on the rod.
    pub fn force(&self, state: &Hydraulics, velocity: f64) -> f64 {
        let [rebound_pa, compression_pa] = state.pressures;
        self.file.rebound.area_m2 * rebound_pa - self.file.compression.area_m2 * compression_pa
            + self.file.friction_n * (velocity / FRICTION_SPEED_M_PER_S).tanh()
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
        let pump_flow = state.lagged[2];
        // A side's index is that of its pressure, and of its valve's current in a command.
        for (side, chamber, sign) in
            [(0, &self.file.rebound, 1.0), (1, &self.file.compression, -1.0)]
        {
            let inflow = sign * (chamber.area_m2 * velocity + pump_flow);
            let outflow = self.outflow(chamber, state.pressures[side], state.lagged[side]);
            state.pressures[side] += SUBSTEP / chamber.compliance_m3_per_pa * (inflow - outflow);
        }
        for (index, lag) in self.lags().into_iter().enumerate() {
            state.lagged[index] += SUBSTEP / lag * (command[index] - state.lagged[index]);
        }
    }

    /// The flow out of a chamber by its bleed and relief valve. Below the accumulator's pressure it
    /// is negative, and comes in by the check valve.
    fn outflow(&self, chamber: &Chamber, pressure: f64, current: f64) -> f64 {
        if pressure < 0.0 {
            return pressure / self.file.check_resistance_pa_s_per_m3;
        }
        let excess =
            pressure - self.file.cracking_pressure_pa - chamber.pressure_pa_per_a * current;
        self.file.bleed_m3_per_s_per_root_pa * pressure
            / (pressure + self.file.bleed_transition_pa).sqrt()
            + excess.max(0.0) / chamber.valve_resistance_pa_s_per_m3
    }
}

/// An active damper at work.
struct Working<'a> {
    damper: &'a ActiveDamper,
    state: Hydraulics,
}

impl Damper for Working<'_> {
    fn period(&self) -> f64 {
        SUBSTEP
    }

    fn step(&mut self, [_, velocity]: [f64; 2], command: Command) -> f64 {
        let Self { damper, state } = self;
        let force = damper.force(state, velocity);
        damper.substep(state, damper.clamped(command), velocity);
        force
    }
}

impl Chamber {
    /// How much its relief valve's current raises the force.
    pub(crate) fn force_per_current(&self) -> f64 {
        self.area_m2 * self.pressure_pa_per_a
    }
}
