//! The characteristics that the rig measures: names, units and signs.

use strum::EnumString;

use crate::LoadCase;

/// Defines [`Output`] from one row for each: its variant, column, label, unit and definition.
macro_rules! outputs {
    ($($variant:ident $name:literal $label:literal $unit:literal $definition:literal,)*) => {
        /// A characteristic of the right wheel. Outputs sort in the order of their columns, and
        /// parse from their [names](Self::name) in any letter case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, EnumString)]
        #[strum(ascii_case_insensitive)]
        pub enum Output {
            $(#[doc = $definition] #[strum(serialize = $name)] $variant,)*
        }

        impl Output {
            /// Every output, in the order of its column.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its column in tables.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// Its name in a heading.
            pub fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)* }
            }

            /// Its unit; empty for a ratio.
            pub fn unit(self) -> &'static str {
                match self { $(Self::$variant => $unit,)* }
            }

            /// What it is, and which way is positive.
            pub fn definition(self) -> &'static str {
                match self { $(Self::$variant => $definition,)* }
            }
        }
    };
}

outputs! {
    Toe "toe_deg" "Toe" "deg" "The wheel's heading in plan view. Positive is toe-in.",
    Camber "camber_deg" "Camber" "deg" "The wheel's lean to the chassis. Positive is top outward.",
    WheelCenterX "wheel_center_x_mm" "Wheel center x" "mm" "The wheel center. Positive is rearward.",
    WheelCenterY "wheel_center_y_mm" "Wheel center y" "mm" "The wheel center. Positive is to the right.",
    WheelCenterZ "wheel_center_z_mm" "Wheel center z" "mm" "The wheel center. Positive is up.",
    PatchX "patch_x_mm" "Contact patch x" "mm" "The lowest point of the rigid wheel. Positive is rearward.",
    PatchY "patch_y_mm" "Contact patch y" "mm" "The lowest point of the rigid wheel. Positive is to the right.",
    PatchZ "patch_z_mm" "Contact patch z" "mm" "The lowest point of the rigid wheel. Positive is up.",
    TrackChange "track_change_mm" "Track change, per wheel" "mm"
        "One contact patch's shift from its design position. Positive is outward.",
    WheelbaseChange "wheelbase_change_mm" "Wheelbase change, patch rearward" "mm"
        "The contact patch's shift from its design position. Positive is rearward, which shortens the wheelbase at a front axle.",
    VerticalForce "vertical_force_N" "Vertical force" "N"
        "The force at the contact patch that holds the travel. Positive is the road pushing up.",
    SpringLength "spring_length_mm" "Spring length" "mm" "The distance between the spring's ends.",
    Caster "caster_deg" "Caster" "deg" "The steer axis in side view. Positive is top rearward.",
    KingpinInclination "kingpin_inclination_deg" "Kingpin inclination" "deg"
        "The steer axis in front view. Positive is top inward.",
    ScrubRadius "scrub_radius_mm" "Scrub radius" "mm"
        "From the steer axis to the contact patch, on the ground and across the wheel. Positive is the axis inboard.",
    CasterTrail "caster_trail_mm" "Caster trail" "mm"
        "From the steer axis to the contact patch, on the ground and along the wheel. Positive is the axis ahead.",
    WheelRate "wheel_rate_N_per_mm" "Wheel rate" "N/mm"
        "The local slope of vertical force against travel, without the tire.",
    MotionRatio "motion_ratio" "Motion ratio" ""
        "Spring travel per wheel travel. Positive is the spring shortening in bump.",
    AntiDive "anti_dive_pct" "Anti-dive" "%"
        "The share of braking's load transfer that the links carry at a front axle with outboard brakes. Positive resists dive.",
    PatchLateralSlope "patch_lateral_slope" "Patch lateral slope" ""
        "The front-view slope of the contact patch's path. Positive is outward in bump.",
    RollCenterHeight "roll_center_height_mm" "Roll center height" "mm"
        "Where the lines square to both patches' paths meet, from the road. Positive is above it.",
    RollCenterLateral "roll_center_lateral_mm" "Roll center lateral" "mm"
        "The roll center along the road, from midway between the patches. Positive is to the right.",
    AntiLift "anti_lift_pct" "Anti-lift" "%"
        "The share of the load transfer that the links carry: at a front axle under drive through half-shafts, and at a rear axle under outboard braking. Positive resists lift.",
    AntiSquat "anti_squat_pct" "Anti-squat" "%"
        "The share of the load transfer that the links carry at a rear axle under drive through half-shafts. Positive resists squat.",
    DamperLength "damper_length_mm" "Damper length" "mm" "The distance between the damper's mounts.",
    DamperMotionRatio "damper_motion_ratio" "Damper motion ratio" ""
        "Damper travel per wheel travel. Positive is the damper shortening in bump.",
    SteerAngle "steer_angle_deg" "Steer angle" "deg" "Toe, less its value in the design position. Positive is to the left.",
    Ackermann "ackermann_pct" "Ackermann" "%"
        "The inner wheel's lead over the outer, against the lead at which both roll about one point on the other axle. 0 is parallel steer.",
    RollAngle "roll_angle_deg" "Roll angle" "deg" "The slope of the line through both contact patches. Positive is the body leaning right.",
    CamberToRoad "camber_to_road_deg" "Camber to the road" "deg" "The wheel's lean to that line. Positive is top outward.",
    RollStiffness "roll_stiffness_Nm_per_deg" "Roll stiffness" "Nm/deg"
        "The axle's roll couple per degree, from both wheel rates at the patches, without the tires.",
    SteeringWheel "steering_wheel_deg" "Steering wheel angle" "deg" "The rack's travel through the steering gear. Positive moves the rack to the right.",
    SteeringRatio "steering_ratio" "Steering ratio" ""
        "The local slope of the steering wheel's angle against the mean of both wheels' steer angles.",
    ShaftPlunge "shaft_plunge_mm" "Drive shaft plunge" "mm" "The change of the distance between the shaft's joints. Positive is shorter.",
    ShaftInnerAngle "shaft_inner_angle_deg" "Drive shaft angle, inner joint" "deg" "The angle between the shaft and the differential's lateral axis.",
    ShaftOuterAngle "shaft_outer_angle_deg" "Drive shaft angle, outer joint" "deg" "The angle between the shaft and the wheel's spin axis.",
    CrossCamber "cross_camber_deg" "Cross camber" "deg" "The left wheel's camber less the right wheel's.",
    CrossCaster "cross_caster_deg" "Cross caster" "deg" "The left wheel's caster less the right wheel's.",
    TotalToe "total_toe_deg" "Total toe" "deg" "The sum of both wheels' toe. Positive is toe-in.",
}

impl Output {
    /// Whether a load case has this output, on a suspension that has it at all.
    pub fn is_in(self, case: LoadCase) -> bool {
        match self {
            Self::SteerAngle | Self::Ackermann | Self::SteeringWheel | Self::SteeringRatio => {
                case == LoadCase::Steering
            }
            _ if self.compares_wheels() => case == LoadCase::ParallelTravel,
            _ => !self.takes_both_wheels() || case.rolls(),
        }
    }

    /// Whether it is computed from both wheels.
    pub fn takes_both_wheels(self) -> bool {
        matches!(
            self,
            Self::RollCenterHeight
                | Self::RollCenterLateral
                | Self::RollAngle
                | Self::CamberToRoad
                | Self::RollStiffness
                | Self::Ackermann
                | Self::SteeringRatio
        ) || self.compares_wheels()
    }

    /// Whether it is a sum or a difference of both wheels' alignment, which says nothing new of a
    /// symmetric axle.
    pub fn compares_wheels(self) -> bool {
        matches!(self, Self::CrossCamber | Self::CrossCaster | Self::TotalToe)
    }

    /// Whether it is among the columns that every suspension's tables have.
    pub fn is_basic(self) -> bool {
        self <= Self::RollCenterLateral
    }
}
