//! What the rig does to the wheels.

use serde::Serialize;
use strum::{EnumString, IntoStaticStr};

/// One of the rig's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// The wheel's rise from its design height.
    Travel,
    /// A rearward force at each contact patch.
    LongitudinalForce,
    /// A force to the right at each contact patch.
    LateralForce,
    /// The rack's shift to the right.
    Rack,
    /// A couple about the vertical on each wheel, which turns them to the left.
    AligningTorque,
    /// The body's lean to the right.
    Roll,
}

impl Input {
    /// Every input.
    pub const ALL: [Self; 6] = [
        Self::Travel,
        Self::LongitudinalForce,
        Self::LateralForce,
        Self::Rack,
        Self::AligningTorque,
        Self::Roll,
    ];

    /// Its column in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Travel => "travel_mm",
            Self::LongitudinalForce => "longitudinal_force_N",
            Self::LateralForce => "lateral_force_N",
            Self::Rack => "rack_mm",
            Self::AligningTorque => "aligning_torque_Nm",
            Self::Roll => "roll_deg",
        }
    }

    /// Its name in a sentence.
    pub fn label(self) -> &'static str {
        match self {
            Self::Travel => "travel",
            Self::LongitudinalForce => "longitudinal force",
            Self::LateralForce => "lateral force",
            Self::Rack => "rack travel",
            Self::AligningTorque => "aligning torque",
            Self::Roll => "roll",
        }
    }

    /// Its unit.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Travel | Self::Rack => "mm",
            Self::LongitudinalForce | Self::LateralForce => "N",
            Self::AligningTorque => "Nm",
            Self::Roll => "deg",
        }
    }

    /// The displacement that moves the linkage as this input does: roll moves it as travel does.
    /// A force or a torque has none.
    pub(crate) fn motion(self) -> Option<Self> {
        match self {
            Self::Travel | Self::Roll => Some(Self::Travel),
            Self::Rack => Some(self),
            _ => None,
        }
    }
}

/// A sweep of one input. It parses from its [name](Self::name), in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum LoadCase {
    /// Both wheels rise together.
    ParallelTravel,
    /// The right wheel rises as the left one falls.
    OppositeTravel,
    /// Braking and traction.
    LongitudinalForce,
    /// Cornering.
    LateralForce,
    /// The rack moves.
    Steering,
    /// The tires' aligning torque.
    AligningTorque,
    /// The body rolls, with both contact patches on the road.
    BodyRoll,
    /// Parallel travel with the rack held to the right.
    TravelRackRight,
    /// Parallel travel with the rack held to the left.
    TravelRackLeft,
}

impl LoadCase {
    /// Every load case. [`crate::Suspension::cases`] has those of one suspension.
    pub const ALL: [Self; 9] = [
        Self::ParallelTravel,
        Self::OppositeTravel,
        Self::LongitudinalForce,
        Self::LateralForce,
        Self::Steering,
        Self::AligningTorque,
        Self::BodyRoll,
        Self::TravelRackRight,
        Self::TravelRackLeft,
    ];

    /// Its name in files.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The input that it sweeps.
    pub fn input(self) -> Input {
        match self {
            Self::ParallelTravel
            | Self::OppositeTravel
            | Self::TravelRackRight
            | Self::TravelRackLeft => Input::Travel,
            Self::LongitudinalForce => Input::LongitudinalForce,
            Self::LateralForce => Input::LateralForce,
            Self::Steering => Input::Rack,
            Self::AligningTorque => Input::AligningTorque,
            Self::BodyRoll => Input::Roll,
        }
    }

    /// The key under `[load_cases]` that gives its extent, or that adds it.
    pub fn key(self) -> String {
        match self {
            Self::TravelRackRight | Self::TravelRackLeft => "travel_rack_mm".to_owned(),
            _ => format!("{}_{}", self.name(), self.input().unit()),
        }
    }

    /// Whether the rack leaves its center.
    pub(crate) fn steers(self) -> bool {
        matches!(self, Self::Steering | Self::TravelRackRight | Self::TravelRackLeft)
    }

    /// Whether the wheels move in opposite directions.
    pub(crate) fn rolls(self) -> bool {
        matches!(self, Self::OppositeTravel | Self::BodyRoll)
    }
}
