//! Adds the force elements: the spring, stops, bushings, and whatever couples the corners.

use input::Invalid;

use super::builder::Builder;
use super::topology::{BAR, BAR_ARM, BAR_PIVOT, BEAM, T_BAR, T_BAR_END, T_BAR_PIVOT, Topology};
use crate::file::{self, HeaveSpring, Stop, Triple};
use crate::force_table::ForceTable;
use crate::mechanism::{
    AntiRollBar, Beam, BodyId, BodyPoint, Bushing, Direction, ForceLaw, Installation, Spring, TBar,
};
use crate::parameters::{Domain, Slot};

/// The axes that the layout gives a bushing, for whichever its file does not give.
#[derive(Clone, Copy)]
pub(super) struct DefaultAxes {
    pub z_axis: Direction,
    pub x_toward: Direction,
}

impl Builder<'_> {
    pub fn add_forces(&mut self, topology: &Topology) -> Result<(), Invalid> {
        let file = self.file;
        let spring_ends = self.ends(&topology.layout.spring)?;
        self.add_spring(spring_ends).map_err(|invalid| invalid.in_part("spring"))?;
        self.parts.damper = topology.damper.as_ref().map(|ends| self.ends(ends)).transpose()?;

        let stop_ends = self.parts.damper.unwrap_or(spring_ends);
        if let Some(stop) = &file.bump_stop {
            self.add_stop("bump_stop", stop, stop_ends, Installation::BumpGap)
                .map_err(|invalid| invalid.in_part("bump_stop"))?;
        }
        if let Some(stop) = &file.rebound_stop {
            self.add_stop("rebound_stop", stop, stop_ends, Installation::ReboundGap)
                .map_err(|invalid| invalid.in_part("rebound_stop"))?;
        }
        if let (Some(bar), Ok(BodyId::Moving(body))) = (&file.anti_roll_bar, self.body_id(BAR)) {
            let rate = self
                .number("anti_roll_bar.rate_Nm_per_deg", bar.rate_nm_per_deg, Domain::NotNegative)
                .map_err(|invalid| invalid.in_part(BAR))?;
            let arm = [BAR_PIVOT, BAR_ARM].map(|name| self.point(name));
            self.parts.anti_roll_bar = Some(AntiRollBar { body, arm, rate });
        }
        if let Some(rack) = &file.rack {
            let advice = "no link is attached to the rack; remove this";
            Invalid::unless(topology.is_steered, "rack", advice)?;
            let stiffness = self
                .number("rack.stiffness_N_per_mm", rack.stiffness_n_per_mm, Domain::Positive)
                .map_err(|invalid| invalid.in_part("rack"))?;
            self.parts.rack_stiffness = Some(stiffness);
        }
        if let Some(steering) = &file.steering {
            let advice = "no link is attached to the rack; remove this";
            Invalid::unless(topology.is_steered, "steering", advice)?;
            let (key, per_turn) = ("steering.rack_mm_per_turn", steering.rack_mm_per_turn);
            self.parts.rack_per_turn = Some(self.number(key, per_turn, Domain::Positive)?);
        }
        if let (Some(bar), Ok(BodyId::Moving(body))) = (&file.t_bar, self.body_id(T_BAR)) {
            let rate = self
                .number("t_bar.rate_Nm_per_deg", bar.rate_nm_per_deg, Domain::NotNegative)
                .map_err(|invalid| invalid.in_part(T_BAR))?;
            let arm = [T_BAR_PIVOT, T_BAR_END].map(|name| self.point(name));
            self.parts.t_bar = Some(TBar { body, arm, rate });
        }
        if let (Some(spring), Some(ends)) = (&file.heave_spring, &topology.heave_spring) {
            self.add_heave_spring(spring, self.ends(ends)?)
                .map_err(|invalid| invalid.in_part("heave_spring"))?;
        }
        if let (Some(beam), Some(end), Ok(BodyId::Moving(middle))) =
            (&file.beam, &topology.beam_end, self.body_id(BEAM))
        {
            self.add_beam(beam, middle, self.end(end)?).map_err(|invalid| invalid.in_part(BEAM))?;
        }
        self.parts.drive_shaft =
            topology.drive_shaft.as_ref().map(|ends| self.ends(ends)).transpose()?;
        Ok(())
    }

    fn add_heave_spring(
        &mut self,
        given: &HeaveSpring,
        ends: [BodyPoint; 2],
    ) -> Result<(), Invalid> {
        let name = "heave_spring";
        let law = self.force_law(name, given.rate_n_per_mm, &given.table)?;
        let installation = match (given.preload_n, given.gap_mm) {
            (Some(_), Some(_)) => Err(Invalid::new(name, "keep one of `preload_N` and `gap_mm`")),
            (None, Some(gap)) => {
                check_start_of_stop(name, &given.table)?;
                self.number("heave_spring.gap_mm", gap, Domain::Any).map(Installation::BumpGap)
            }
            (force, None) => self
                .number("heave_spring.preload_N", force.unwrap_or(0.0), Domain::Any)
                .map(Installation::Preload),
        }?;
        self.parts.heave_spring = Some(Spring { name, ends, law, installation });
        Ok(())
    }

    fn add_beam(
        &mut self,
        given: &file::Beam,
        middle: usize,
        end: BodyPoint,
    ) -> Result<(), Invalid> {
        let advice = "give the beam's end on the right of the car, with a y above 0";
        Invalid::unless(self.parameters.values()[end.point + 1] > 0.0, "points.beam_end", advice)?;
        // These catch a modulus in MPa or in Pa.
        let in_gpa = Domain::Between(0.1, 1000.0);
        let mut number =
            |name: &str, value, domain| self.number(&format!("beam.{name}"), value, domain);
        let beam = Beam {
            middle,
            end,
            area: number("area_mm2", given.area_mm2, Domain::Positive)?,
            vertical_bending: number(
                "vertical_bending_mm4",
                given.vertical_bending_mm4,
                Domain::Positive,
            )?,
            horizontal_bending: number(
                "horizontal_bending_mm4",
                given.horizontal_bending_mm4,
                Domain::Positive,
            )?,
            torsion: number("torsion_mm4", given.torsion_mm4, Domain::Positive)?,
            tilt: number("tilt_deg", given.tilt_deg, Domain::Between(-180.0, 180.0))?,
            modulus: number("modulus_GPa", given.modulus_gpa.unwrap_or(205.0), in_gpa)?,
            shear_modulus: number(
                "shear_modulus_GPa",
                given.shear_modulus_gpa.unwrap_or(80.0),
                in_gpa,
            )?,
        };
        self.parts.bodies[middle].origin = end.point;
        self.parts.beam = Some(beam);
        Ok(())
    }

    fn add_spring(&mut self, ends: [BodyPoint; 2]) -> Result<(), Invalid> {
        let spring = &self.file.spring;
        let law = self.force_law("spring", spring.rate_n_per_mm, &spring.table)?;
        let installation = match (spring.preload_n, spring.free_length_mm, spring.corner_weight_n) {
            (Some(force), None, None) => {
                self.number("spring.preload_N", force, Domain::Any).map(Installation::Preload)
            }
            (None, Some(length), None) => self
                .number("spring.free_length_mm", length, Domain::Positive)
                .map(Installation::FreeLength),
            (None, None, Some(weight)) => self
                .number("spring.corner_weight_N", weight, Domain::Positive)
                .map(Installation::CornerWeight),
            (None, None, None) => Err(Invalid::new(
                "spring",
                "`preload_N` is missing; add it, or `free_length_mm` or `corner_weight_N`",
            )),
            _ => Err(Invalid::new(
                "spring",
                "keep one of `preload_N`, `free_length_mm` and `corner_weight_N`",
            )),
        }?;
        self.parts.springs.push(Spring { name: "spring", ends, law, installation });
        Ok(())
    }

    /// `name` is the stop's table in the file, and `with_gap` says on which side its gap lies.
    fn add_stop(
        &mut self,
        name: &'static str,
        stop: &Stop,
        ends: [BodyPoint; 2],
        with_gap: fn(Slot) -> Installation,
    ) -> Result<(), Invalid> {
        check_start_of_stop(name, &stop.table)?;
        let law = self.force_law(name, stop.rate_n_per_mm, &stop.table)?;
        let gap = self.number(&format!("{name}.gap_mm"), stop.gap_mm, Domain::Any)?;
        self.parts.springs.push(Spring { name, ends, law, installation: with_gap(gap) });
        Ok(())
    }

    /// The one of a rate and a table that the file's table `name` gives.
    fn force_law(
        &mut self,
        name: &str,
        rate: Option<f64>,
        table: &Option<ForceTable>,
    ) -> Result<ForceLaw, Invalid> {
        match (rate, table) {
            (Some(rate), None) => self
                .number(&format!("{name}.rate_N_per_mm"), rate, Domain::NotNegative)
                .map(ForceLaw::Rate),
            (None, Some(table)) => Ok(ForceLaw::Table(table.clone())),
            (None, None) => {
                Err(Invalid::new(name, "`rate_N_per_mm` is missing; add it, or `table_mm_N`"))
            }
            _ => Err(Invalid::new(name, "keep one of `rate_N_per_mm` and `table_mm_N`")),
        }
    }

    /// Joins two bodies at the point `name`: by the file's bushing there, or else by a ball.
    pub fn add_joint(
        &mut self,
        name: &str,
        mut bodies: [BodyId; 2],
        axes: DefaultAxes,
    ) -> Result<(), Invalid> {
        let point = self.point(name);
        let Some(given) = self.file.bushings.get(name) else {
            self.add_ball(bodies, point);
            return Ok(());
        };
        if !matches!(bodies[1], BodyId::Moving(_)) {
            bodies.reverse();
        }
        let key = format!("bushings.{name}");
        let tables = [&given.table_x, &given.table_y, &given.table_z]
            .map(|table| table.as_ref().map(ForceTable::mirrored));
        let is_complete = given.stiffness_n_per_mm.is_some() || tables.iter().all(Option::is_some);
        let advice = "`stiffness_N_per_mm` is missing; add it, or a table for each axis";
        Invalid::unless(is_complete, &key, advice)?;

        let stiffness = given.stiffness_n_per_mm.unwrap_or_default();
        let cubic = given.cubic_n_per_mm3;
        let has_terms = |axis: usize| stiffness.0[axis] != 0.0 || cubic.0[axis] != 0.0;
        let is_given_twice = (0..3).any(|axis| tables[axis].is_some() && has_terms(axis));
        let advice =
            "an axis has both a table and a stiffness; make its stiffness and cubic term 0";
        Invalid::unless(!is_given_twice, &key, advice)?;

        let mut triple = |name, triple: Triple, domain| {
            self.parameters.add(&format!("{key}.{name}"), &triple.0, domain)
        };
        let mut direction = |name, vector: Option<Triple>, default| match vector {
            Some(vector) => triple(name, vector, Domain::Any).map(Direction::Given),
            None => Ok(default),
        };
        let z_axis = direction("z_axis", given.z_axis, axes.z_axis)?;
        let x_toward = direction("x_axis", given.x_axis, axes.x_toward)?;
        let rotational = given.rotational_nmm_per_deg;
        self.parts.bushings.push(Bushing {
            bodies,
            point,
            z_axis,
            x_toward,
            stiffness: triple("stiffness_N_per_mm", stiffness, Domain::NotNegative)?,
            cubic: triple("cubic_N_per_mm3", cubic, Domain::Any)?,
            tables,
            rotational: triple("rotational_Nmm_per_deg", rotational, Domain::NotNegative)?,
            scale: triple("scale", given.scale.unwrap_or(Triple([1.0; 3])), Domain::Positive)?,
        });
        Ok(())
    }
}

/// A spring that has a gap has no force where it is first touched.
fn check_start_of_stop(name: &str, table: &Option<ForceTable>) -> Result<(), Invalid> {
    let starts_at_zero = table.as_ref().is_none_or(|table| table.at(0.0).force == 0.0);
    let advice = "start this at [0, 0], where the stop is first touched";
    Invalid::unless(starts_at_zero, format!("{name}.table_mm_N"), advice)
}
