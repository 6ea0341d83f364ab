//! The Magic Formula's equations, for one tire or for one in each lane.
//!
//! The names B, C, D and E are the formula's stiffness, shape, peak and curvature factors.

use std::f64::consts::FRAC_2_PI;

use lanes::{Real, arctan, cos, cos_arctan, exp, ln, sin};

use crate::Coefficients;

/// A fit can turn friction or a slip stiffness negative at a high load. Each keeps at least this
/// share of its value at the nominal load.
pub(crate) const LEAST_SHARE: f64 = 0.1;
/// Keeps a divisor from zero when the tire has no load.
const TINY: f64 = 1e-9;

/// How a tire meets the road.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact<T = f64> {
    /// The vertical force, in N.
    pub load: T,
    /// The slip ratio κ, which is positive in traction.
    pub slip_ratio: T,
    /// The slip angle α, in radians.
    pub slip_angle: T,
    /// The inclination γ, in radians. It is positive with the wheel's top to the right.
    pub inclination: T,
    /// The forward speed, in m/s. Only the rolling resistance depends on it.
    pub speed: T,
    /// The inflation pressure, in Pa.
    pub pressure: T,
}

/// What the road does to a tire, in N and N m, and the tire's stiffnesses there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forces<T = f64> {
    /// The forward force.
    pub fx: T,
    /// The force to the left.
    pub fy: T,
    /// The overturning moment.
    pub mx: T,
    /// The rolling resistance moment, for a tire that rolls forward.
    pub my: T,
    /// The aligning moment.
    pub mz: T,
    /// The rate of Fx by the slip ratio at no slip, in N.
    pub slip_stiffness: T,
    /// The rate of Fy by the slip angle at no slip, in N/rad. It is negative.
    pub cornering_stiffness: T,
    /// How far the tire rolls while the lateral force builds up, in m; zero if that is not known.
    pub relaxation_length: T,
}

/// A contact within the fitted ranges, with its load and pressure as changes from the nominal ones.
#[derive(Clone, Copy)]
struct Operating<T> {
    load: T,
    nominal_load: T,
    load_change: T,
    pressure_change: T,
    slip_ratio: T,
    slip_angle: T,
    inclination: T,
}

/// A force under one slip alone.
struct PureSlip<T> {
    force: T,
    peak: T,
    stiffness: T,
    horizontal_shift: T,
    vertical_shift: T,
}

/// `C atan(Bx - E (Bx - atan Bx))`, given the product `Bx`. E is at most 1.
#[inline(always)]
fn magic_angle<T: Real>(bx: T, c: T, e: T) -> T {
    c * arctan(bx.sub_product(e.min(e.splat(1.0)), bx - arctan(bx)))
}

/// `a + b x`.
#[inline(always)]
fn linear<T: Real>(a: T, b: T, x: T) -> T {
    a.add_product(b, x)
}

/// `1 + b x`.
#[inline(always)]
fn factor<T: Real>(b: T, x: T) -> T {
    x.splat(1.0).add_product(b, x)
}

#[inline(always)]
fn sign<T: Real>(value: T) -> T {
    value.splat(1.0).copysign(value)
}

/// `nominal + change x`, kept from falling below [`LEAST_SHARE`] of the nominal value.
#[inline(always)]
fn floored<T: Real>(nominal: T, change: T, x: T) -> T {
    (linear(nominal, change, x) * sign(nominal)).max(nominal.abs().times(LEAST_SHARE))
        * sign(nominal)
}

/// The share of a force that is left under the other slip. It never turns the force round.
#[inline(always)]
fn weight<T: Real>(b: T, c: T, e: T, slip: T, shift: T) -> T {
    (cos(magic_angle(b * (slip + shift), c, e)) / cos(magic_angle(b * shift, c, e))).positive_part()
}

impl<T: Real> Contact<T> {
    /// The same contact in the mirror where `mirror` is -1, and as it is where that is 1.
    #[inline(always)]
    fn mirrored(self, mirror: T) -> Self {
        Self {
            slip_angle: self.slip_angle * mirror,
            inclination: self.inclination * mirror,
            ..self
        }
    }
}

impl<T: Real> Coefficients<T> {
    /// The forces at a contact. Each input is first held within its fitted range. `mirror` is 1 for
    /// a tire on the side that it was measured on, and -1 for one on the other side.
    #[inline(always)]
    pub fn forces(&self, contact: Contact<T>, mirror: T) -> Forces<T> {
        let at = self.operating(contact.mirrored(mirror));
        let Operating { load_change, slip_ratio, slip_angle, inclination, .. } = at;
        let (along, across) = (self.longitudinal(at), self.lateral(at, inclination * self.lgay));
        let inclination_squared = inclination * inclination;

        let b = linear(self.rbx1, self.rbx3, inclination_squared) * self.lxal;
        let e = linear(self.rex1, self.rex2, load_change);
        let fx = along.force
            * weight(b * cos_arctan(self.rbx2 * slip_ratio), self.rcx1, e, slip_angle, self.rhx1);

        let b = linear(self.rby1, self.rby4, inclination_squared)
            * cos_arctan(self.rby2 * (slip_angle - self.rby3))
            * self.lyka;
        let e = linear(self.rey1, self.rey2, load_change);
        let shift = linear(self.rhy1, self.rhy2, load_change);
        let lateral_weight = weight(b, self.rcy1, e, slip_ratio, shift);
        let from_slip_ratio = across.peak
            * linear(self.rvy1, self.rvy2, load_change).add_product(self.rvy3, inclination)
            * cos_arctan(self.rvy4 * slip_angle)
            * sin(self.rvy5 * arctan(self.rvy6 * slip_ratio))
            * self.lvyka;
        let fy = from_slip_ratio.add_product(lateral_weight, across.force);

        let inside = self.share_inside_ellipse(fx, &along, fy, &across);
        let (fx, fy) = (fx * inside, fy * inside);
        // In version 6 the trail carries only the force that the tire would have if it stood upright.
        let upright = self.lateral(at, fx.splat(0.0)).force;
        let on_trail = linear(across.force, upright - across.force, self.is_version_6);
        let mz = self.aligning(at, &along, &across, lateral_weight * on_trail * inside)
            + self.arm_of_fx(at, fy) * fx;
        Forces {
            fx,
            fy: fy * mirror,
            mx: self.overturning(at, fy) * mirror,
            my: self.rolling_resistance(at, fx, contact.speed),
            mz: mz * mirror,
            slip_stiffness: along.stiffness,
            cornering_stiffness: across.stiffness,
            relaxation_length: self.relaxation_length(at, across.stiffness),
        }
    }

    #[inline(always)]
    fn operating(&self, contact: Contact<T>) -> Operating<T> {
        let (load, nominal_load) =
            (contact.load.positive_part().min(self.fzmax), self.fnomin * self.lfzo);
        let pressure = contact.pressure.within(self.presmin, self.presmax);
        Operating {
            load,
            nominal_load,
            load_change: (load / nominal_load).plus(-1.0),
            pressure_change: (pressure / self.nompres).plus(-1.0) * self.is_version_6,
            slip_ratio: contact.slip_ratio.within(self.kpumin, self.kpumax),
            slip_angle: contact.slip_angle.within(self.alpmin, self.alpmax),
            inclination: contact.inclination.within(self.cammin, self.cammax),
        }
    }

    #[inline(always)]
    fn longitudinal(&self, at: Operating<T>) -> PureSlip<T> {
        let Operating { load, load_change, pressure_change, .. } = at;
        let inclination = at.inclination * self.lgax;
        let horizontal_shift = linear(self.phx1, self.phx2, load_change) * self.lhx;
        let vertical_shift =
            load * linear(self.pvx1, self.pvx2, load_change) * self.lvx * self.lmux;
        let slip = at.slip_ratio + horizontal_shift;
        let peak = floored(self.pdx1, self.pdx2, load_change)
            * factor(linear(self.ppx3, self.ppx4, pressure_change), pressure_change)
            * factor(-self.pdx3, inclination * inclination)
            * (self.lmux * load);
        let stiffness = floored(self.pkx1, self.pkx2, load_change)
            * exp(self.pkx3 * load_change)
            * factor(linear(self.ppx1, self.ppx2, pressure_change), pressure_change)
            * (self.lkx * load);
        let c = self.pcx1 * self.lcx;
        let e = linear(self.pex1, linear(self.pex2, self.pex3, load_change), load_change)
            * factor(-self.pex4, sign(slip))
            * self.lex;
        let b = stiffness / (c * peak).plus(TINY);
        let force = vertical_shift.add_product(peak, sin(magic_angle(b * slip, c, e)));
        PureSlip { force, peak, stiffness, horizontal_shift, vertical_shift }
    }

    #[inline(always)]
    fn lateral(&self, at: Operating<T>, inclination: T) -> PureSlip<T> {
        let Operating { load, nominal_load, load_change, pressure_change, .. } = at;
        let squared = inclination * inclination;
        let stiffest_load = nominal_load
            * linear(self.pky2, self.pky5, squared)
            * factor(self.ppy2, pressure_change);
        let stiffness = (self.pky1 * nominal_load * self.lky)
            * factor(self.ppy1, pressure_change)
            * factor(-self.pky3, inclination.abs())
            * sin(self.pky4 * arctan(load / stiffest_load));

        // Inclination shifts the curve up. It also shifts it sideways: in version 5 by PHY3, and in
        // version 6 by whatever gives the stated camber stiffness.
        let leaning = inclination * self.lkyc;
        let camber_shift = load * linear(self.pvy3, self.pvy4, load_change) * leaning * self.lmuy;
        let camber_thrust = load
            * linear(self.pky6, self.pky7, load_change)
            * factor(self.ppy5, pressure_change)
            * leaning;
        let sideways = (camber_thrust - camber_shift) / stiffness.plus(-TINY);
        let horizontal_shift = linear(self.phy1, self.phy2, load_change) * self.lhy
            + linear(self.phy3 * leaning, sideways - self.phy3 * leaning, self.is_version_6);
        let vertical_shift = camber_shift
            .add_product(load * linear(self.pvy1, self.pvy2, load_change), self.lvy * self.lmuy);

        let slip = at.slip_angle + horizontal_shift;
        let peak = floored(self.pdy1, self.pdy2, load_change)
            * factor(linear(self.ppy3, self.ppy4, pressure_change), pressure_change)
            * factor(-self.pdy3, squared)
            * (self.lmuy * load);
        let c = self.pcy1 * self.lcy;
        let e = linear(self.pey1, self.pey2, load_change)
            * factor(self.pey5, squared)
                .sub_product(linear(self.pey3, self.pey4, inclination), sign(slip))
            * self.ley;
        let b = stiffness / (c * peak).plus(TINY);
        let force = vertical_shift.add_product(peak, sin(magic_angle(b * slip, c, e)));
        PureSlip { force, peak, stiffness, horizontal_shift, vertical_shift }
    }

    /// The factor that brings both forces onto the friction ellipse, if they are outside it and the
    /// tire has one. Otherwise it is 1.
    #[inline(always)]
    fn share_inside_ellipse(&self, fx: T, along: &PureSlip<T>, fy: T, across: &PureSlip<T>) -> T {
        let x = fx / (along.peak.abs() + along.vertical_shift.abs()).plus(TINY);
        let y = fy / (across.peak.abs() + across.vertical_shift.abs()).plus(TINY);
        ((x * x).add_product(y, y) * self.has_friction_ellipse).max(x.splat(1.0)).sqrt().inverse()
    }

    /// The moment of the force `on_trail` about the contact point, and the residual moment.
    #[inline(always)]
    fn aligning(
        &self,
        at: Operating<T>,
        along: &PureSlip<T>,
        across: &PureSlip<T>,
        on_trail: T,
    ) -> T {
        let Operating { load, load_change, pressure_change, slip_angle, .. } = at;
        let inclination = at.inclination * self.lgaz;
        let per_stiffness = across.stiffness.plus(-TINY).inverse();
        let as_angle = along.stiffness * per_stiffness * at.slip_ratio;
        let scale = self.lky / self.lmuy;

        let slip = (slip_angle + linear(self.qhz1, self.qhz2, load_change))
            .add_product(linear(self.qhz3, self.qhz4, load_change), inclination);
        let b = linear(self.qbz1, linear(self.qbz2, self.qbz3, load_change), load_change)
            * factor(self.qbz4, inclination).add_product(self.qbz5, inclination.abs())
            * scale;
        let asymmetry = arctan(b * self.qcz1 * slip).times(FRAC_2_PI);
        let e = linear(self.qez1, linear(self.qez2, self.qez3, load_change), load_change)
            * factor(linear(self.qez4, self.qez5, inclination), asymmetry);
        let longest_trail = linear(self.qdz1, self.qdz2, load_change)
            * factor(-self.ppz1, pressure_change)
            * factor(linear(self.qdz3, self.qdz4, inclination), inclination)
            * (load / self.fnomin * self.unloaded_radius * self.ltr);
        let trail =
            longest_trail * cos(magic_angle(b * equivalent_angle(slip, as_angle), self.qcz1, e));

        let slip = (slip_angle + across.horizontal_shift)
            .add_product(across.vertical_shift, per_stiffness);
        let b =
            (self.qbz9 * scale).add_product(self.qbz10, across.stiffness / across.peak.plus(TINY));
        let by_inclination = (linear(self.qdz8, self.qdz9, load_change)
            * factor(self.ppz2, pressure_change))
        .add_product(linear(self.qdz10, self.qdz11, load_change), inclination.abs());
        let residual = (linear(self.qdz6, self.qdz7, load_change) * self.lres)
            .add_product(by_inclination, inclination * self.lkzc)
            * (load * self.unloaded_radius * self.lmuy)
            * cos_arctan(b * equivalent_angle(slip, as_angle));
        residual.sub_product(trail, on_trail) * cos(slip_angle)
    }

    /// How far to the right of the contact point the longitudinal force acts.
    #[inline(always)]
    fn arm_of_fx(&self, at: Operating<T>, fy: T) -> T {
        linear(self.ssz1, self.ssz2, fy / self.fnomin)
            .add_product(linear(self.ssz3, self.ssz4, at.load_change), at.inclination)
            * (self.unloaded_radius * self.ls)
    }

    #[inline(always)]
    fn overturning(&self, at: Operating<T>, fy: T) -> T {
        let Operating { load, inclination, .. } = at;
        let (load_share, fy_share) = (load / self.fnomin, fy / self.fnomin);
        let softening = self.qsx6 * load_share;
        let mixed = cos(self.qsx5 * arctan(softening * softening))
            * sin(linear(self.qsx7 * inclination, self.qsx8, arctan(self.qsx9 * fy_share)));
        let by_inclination = (self.qsx10 * arctan(self.qsx11 * load_share))
            .sub_product(self.qsx2, factor(self.ppmx1, at.pressure_change))
            .sub_product(self.qsx12, inclination.abs());
        let per_load = linear(self.qsx1 * self.lvmx, self.qsx3, fy_share)
            .add_product(self.qsx4, mixed)
            .add_product(by_inclination, inclination);
        (per_load * load).add_product(fy, linear(self.qsx13, self.qsx14, inclination.abs()))
            * (self.unloaded_radius * self.lmx)
    }

    #[inline(always)]
    fn rolling_resistance(&self, at: Operating<T>, fx: T, speed: T) -> T {
        let (load_share, speed_share) = (at.load / self.fnomin, speed.abs() / self.longvl);
        let squared = speed_share * speed_share;
        let coefficient = linear(self.qsy1, self.qsy2, fx / self.fnomin)
            .add_product(self.qsy3, speed_share)
            .add_product(self.qsy4, squared * squared)
            .add_product(linear(self.qsy5, self.qsy6, load_share), at.inclination * at.inclination);
        // The load's power is split off its first, so that the moment ends at zero with the load.
        let powers = (self.qsy7.plus(-1.0) * ln(load_share.max(speed.splat(0.01))))
            .add_product(self.qsy8, ln(at.pressure_change.plus(1.0)));
        -coefficient * exp(powers) * at.load * (self.unloaded_radius * self.lmy)
    }

    /// Version 6 divides the cornering stiffness by the carcass's. Version 5 has a fit of its own.
    #[inline(always)]
    fn relaxation_length(&self, at: Operating<T>, cornering_stiffness: T) -> T {
        let Operating { load, load_change, .. } = at;
        let zero = load.splat(0.0);
        let carcass = self.lateral_stiffness
            * factor(linear(self.pcfy1, self.pcfy2, load_change), load_change)
            * factor(self.pcfy3, at.pressure_change);
        // sin(2 atan(x / y)) is 2 x y / (x² + y²).
        let longest_at = self.pty2 * at.nominal_load;
        let fitted = (load * longest_at).times(2.0)
            / (load * load).add_product(longest_at, longest_at).plus(TINY)
            * factor(-self.pky3, at.inclination.abs())
            * (self.pty1 * self.unloaded_radius * self.lfzo * self.lsgal);
        (cornering_stiffness / carcass).select(zero.less_than(carcass), fitted).abs()
    }
}

/// The slip angle that is as far into sliding as this angle and a slip ratio together.
#[inline(always)]
fn equivalent_angle<T: Real>(slip_angle: T, ratio_as_angle: T) -> T {
    let tangent = sin(slip_angle) / cos(slip_angle).plus(TINY);
    arctan((tangent * tangent).add_product(ratio_as_angle, ratio_as_angle).sqrt())
        .copysign(slip_angle)
}
