//! Turns a file into a mechanism, which holds no numbers, and the parameters that its slots point to.

mod builder;
mod forces;
mod joints;
mod left;
mod links;
mod optional_parts;
mod topology;

use input::Invalid;

use self::builder::Builder;
pub(crate) use self::left::add_all_others as separate_left_corner;
use self::topology::Topology;
use crate::SuspensionFile;
use crate::mechanism::{Mechanism, Vehicle, Wheel};
use crate::parameters::{Domain, Parameters};

pub(crate) fn compile(file: &SuspensionFile) -> Result<(Mechanism, Parameters), Invalid> {
    let topology = topology_of(file)?;
    let mut builder = Builder::new(file)?;

    let alignment = Domain::Between(-45.0, 45.0);
    let wheel = Wheel {
        center: builder.point("wheel_center"),
        radius: builder.number("wheel.radius_mm", file.wheel.radius_mm, Domain::Positive)?,
        toe: builder.number("wheel.toe_deg", file.wheel.toe_deg, alignment)?,
        camber: builder.number("wheel.camber_deg", file.wheel.camber_deg, alignment)?,
    };
    for (key, size) in [
        ("wheel.width_mm", file.wheel.width_mm),
        ("wheel.rim_diameter_mm", file.wheel.rim_diameter_mm),
    ] {
        size.map(|size| builder.number(key, size, Domain::Positive)).transpose()?;
    }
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
    let Builder { parts, mut parameters, .. } = builder;
    let single_names = topology.names_of_single_parts();
    let mechanism = Mechanism {
        parts,
        steer_axis,
        is_steered: topology.is_steered,
        wheel,
        vehicle,
        left_values: left::add_given(&file.left, &single_names, &mut parameters)?,
        single_names,
        is_symmetric_layout: (topology.layout.connections().iter())
            .filter(|part| topology.is_single(part.name))
            .all(|part| part.points.iter().all(|point| file.points[*point].0[1] == 0.0)),
    };
    Ok((mechanism, parameters))
}

/// A file's layout with all that the file adds and moves, checked.
fn topology_of(file: &SuspensionFile) -> Result<Topology, Invalid> {
    let mut topology = Topology::new(file)?;
    topology.add_optional_parts(file)?;
    topology.check_parts()?;
    topology.attach(&file.attachments)?;
    if let Some(subframe) = &file.subframe {
        topology.mount_subframe(subframe)?;
    }
    topology.check_points(file, optional_parts::table_of_point)?;
    topology.check_bushings(file)?;
    topology.check_sides(file)?;
    Ok(topology)
}
