//! The figures by which a car is judged. Each can be a study's target.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

/// The figures that one piece of work gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// How the car stands.
    Rest,
    /// Its rates in gentle cornering, braking and traction.
    Gradients,
    /// Steady cornering to the limit.
    Limit,
    /// Braking and traction to the limit.
    Grip,
    /// The modes of straight running.
    Modes,
    /// The response to steering at 1 Hz.
    Lag,
    /// The response to steering over all frequencies.
    Response,
    /// The step steer.
    StepSteer,
    /// Braking in a turn.
    BrakingInTurn,
    /// A bump under both tracks.
    Bump,
    /// A rough road.
    Road,
}

macro_rules! figures {
    ($($group:ident { $($figure:ident $name:literal $label:literal $unit:literal,)* })*) => {
        /// One number that describes a car.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Figure {
            $($(#[doc = concat!($label, ", as `", $name, "`.")] $figure,)*)*
        }

        impl Figure {
            /// Every figure.
            pub const ALL: &[Self] = &[$($(Self::$figure,)*)*];

            /// Its key in summaries and studies.
            pub fn name(self) -> &'static str {
                match self { $($(Self::$figure => $name,)*)* }
            }

            /// Its name in a table.
            pub fn label(self) -> &'static str {
                match self { $($(Self::$figure => $label,)*)* }
            }

            /// Its unit, which is empty for a ratio.
            pub fn unit(self) -> &'static str {
                match self { $($(Self::$figure => $unit,)*)* }
            }

            /// The work that gives it.
            pub fn group(self) -> Group {
                match self { $($(Self::$figure => Group::$group,)*)* }
            }
        }
    };
}

figures! {
    Rest {
        FrontLeftWeight "fl_weight_N" "Weight, front left" "N",
        FrontRightWeight "fr_weight_N" "Weight, front right" "N",
        RearLeftWeight "rl_weight_N" "Weight, rear left" "N",
        RearRightWeight "rr_weight_N" "Weight, rear right" "N",
        CrossWeight "cross_weight_pct" "Cross weight" "%",
        FrontTravel "front_rest_travel_mm" "Travel at rest, front" "mm",
        RearTravel "rear_rest_travel_mm" "Travel at rest, rear" "mm",
        FrontRideFrequency "front_ride_frequency_hz" "Ride frequency, front" "Hz",
        RearRideFrequency "rear_ride_frequency_hz" "Ride frequency, rear" "Hz",
        RideFrequencyRatio "ride_frequency_ratio" "Ride frequency, rear over front" "",
        FrontDampingRatio "front_damping_ratio" "Damping ratio, front" "",
        RearDampingRatio "rear_damping_ratio" "Damping ratio, rear" "",
    }
    Gradients {
        Understeer "understeer_deg_per_g" "Understeer" "deg/g",
        RollGradient "roll_gradient_deg_per_g" "Roll gradient" "deg/g",
        SideSlipGradient "side_slip_gradient_deg_per_g" "Side slip gradient" "deg/g",
        RackGradient "rack_mm_per_g" "Rack travel" "mm/g",
        YawGain "yaw_gain_per_s" "Yaw rate per steer" "1/s",
        FrontTransferShare "front_load_transfer_share" "Front share of load transfer" "",
        BrakingPitch "braking_pitch_gradient_deg_per_g" "Pitch gradient, braking" "deg/g",
        TractionPitch "traction_pitch_gradient_deg_per_g" "Pitch gradient, traction" "deg/g",
    }
    Limit {
        LateralLimit "max_lateral_acceleration_g" "Cornering limit" "g",
        UndersteerNearLimit "limit_understeer_deg_per_g" "Understeer near the limit" "deg/g",
    }
    Grip {
        BrakingLimit "max_braking_g" "Braking limit" "g",
        TractionLimit "max_traction_g" "Traction limit" "g",
    }
    Modes {
        BounceFrequency "bounce_frequency_hz" "Bounce frequency" "Hz",
        BounceDamping "bounce_damping_ratio" "Bounce damping ratio" "",
        PitchFrequency "pitch_frequency_hz" "Pitch frequency" "Hz",
        PitchDamping "pitch_damping_ratio" "Pitch damping ratio" "",
        RollFrequency "roll_frequency_hz" "Roll frequency" "Hz",
        RollDamping "roll_damping_ratio" "Roll damping ratio" "",
    }
    Lag {
        YawLag "yaw_lag_at_1_hz_deg" "Yaw rate's lag at 1 Hz" "deg",
        LateralLag "lateral_lag_at_1_hz_deg" "Lateral acceleration's lag at 1 Hz" "deg",
    }
    Response {
        YawPeakRatio "yaw_peak_ratio" "Yaw rate's peak gain over its lowest frequency's" "",
        YawBandwidth "yaw_bandwidth_hz" "Yaw rate's bandwidth" "Hz",
    }
    StepSteer {
        YawResponseTime "yaw_response_time_s" "Yaw rate's response time" "s",
        LateralResponseTime "lateral_response_time_s" "Lateral acceleration's response time" "s",
        YawPeakTime "yaw_peak_time_s" "Yaw rate's peak time" "s",
        YawOvershoot "yaw_overshoot_pct" "Yaw rate's overshoot" "%",
        RollOvershoot "roll_overshoot_pct" "Roll's overshoot" "%",
    }
    BrakingInTurn {
        BrakingYawRatio "braking_yaw_rate_ratio" "Yaw rate over the circle's, 1 s into braking" "",
        BrakingSideSlip "braking_side_slip_deg" "Largest side slip in that second" "deg",
    }
    Bump {
        BumpAcceleration "bump_seat_acceleration_g" "Peak seat acceleration on the bump" "g",
        BumpPitch "bump_pitch_deg" "Range of pitch on the bump" "deg",
    }
    Road {
        VerticalComfort "seat_vertical_rms_m_per_s2" "Seat acceleration, Wk-weighted" "m/s²",
        TotalComfort "seat_total_rms_m_per_s2" "Seat acceleration, weighted total" "m/s²",
        LoadVariation "tire_load_variation_pct" "Tire load variation, worse axle" "%",
        TravelVariation "travel_rms_mm" "Travel variation, worse axle" "mm",
    }
}

/// The figures that have been measured. It serializes as a map by their names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figures(BTreeMap<Figure, f64>);

impl Figures {
    /// A figure's value. It is NaN if the figure was not measured, or the car has none.
    pub fn get(&self, figure: Figure) -> f64 {
        self.0.get(&figure).copied().unwrap_or(f64::NAN)
    }

    /// Each figure that was measured, with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Figure, f64)> {
        self.0.iter().map(|(&figure, &value)| (figure, value))
    }

    pub(crate) fn set(&mut self, figure: Figure, value: f64) {
        self.0.insert(figure, value);
    }
}

impl Serialize for Figures {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(figure, value)| (figure.name(), value)))
    }
}
