//! Turns a file into a mechanism, which holds no numbers, and the parameters that its slots point to.

mod builder;
mod forces;
mod joints;
mod topology;

use input::Invalid;

use self::builder::Builder;
use self::topology::Topology;
use crate::SuspensionFile;
use crate::mechanism::{Mechanism, Vehicle, Wheel};
use crate::parameters::{Domain, Parameters};

pub(crate) fn compile(file: &SuspensionFile) -> Result<(Mechanism, Parameters), Invalid> {
    let topology = Topology::of(file)?;
    let mut builder = Builder::new(file)?;

    let alignment = Domain::Between(-45.0, 45.0);
    let wheel = Wheel {
        center: builder.point("wheel_center"),
        radius: builder.number("wheel.radius_mm", file.wheel.radius_mm, Domain::Positive)?,
        toe: builder.number("wheel.toe_deg", file.wheel.toe_deg, alignment)?,
        camber: builder.number("wheel.camber_deg", file.wheel.camber_deg, alignment)?,
    };
    let car = &file.vehicle;
    let share = Domain::Between(0.0, 1.0);
    let vehicle = Vehicle {
        axle: file.axle,
        wheelbase: builder.number("vehicle.wheelbase_mm", car.wheelbase_mm, Domain::Positive)?,
        cg_height: builder.number("vehicle.cg_height_mm", car.cg_height_mm, Domain::Positive)?,
        front_brake_share: builder.number(
            "vehicle.front_brake_share",
            car.front_brake_share,
            share,
        )?,
        drive_share: builder.number(
            "vehicle.drive_share",
            car.drive_share.unwrap_or(1.0),
            share,
        )?,
    };

    builder.add_joints(&topology)?;
    builder.add_forces(&topology)?;
    let steer_axis = topology.layout.steer_axis.as_ref();
    let steer_axis = steer_axis.map(|ends| builder.ends(ends)).transpose()?;
    let is_steered = topology.is_steered;
    let mechanism = Mechanism { parts: builder.parts, steer_axis, is_steered, wheel, vehicle };
    Ok((mechanism, builder.parameters))
}
