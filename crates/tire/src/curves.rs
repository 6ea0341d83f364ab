//! A tire's curves, and the figures that are read off them.

use foundation::frame::{Frame, Tables};
use foundation::lookup::evenly;
use serde::Serialize;

use crate::{Contact, Forces, Side, Tire, Usage};

/// The loads of the curves, as shares of the nominal one.
const LOAD_SHARES: [f64; 4] = [0.5, 1.0, 1.5, 2.0];
const POINTS: usize = 121;
const WIDEST_SLIP_ANGLE_DEG: f64 = 15.0;
const WIDEST_SLIP_RATIO: f64 = 0.3;
const WIDEST_INCLINATION_DEG: f64 = 6.0;
/// The slip angles that are held while the slip ratio is swept.
const COMBINED_ANGLES_DEG: [f64; 4] = [-1.0, -2.0, -4.0, -8.0];

/// The input that a curve sweeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sweep {
    /// The slip angle, at each load.
    SlipAngle,
    /// The slip ratio, at each load.
    SlipRatio,
    /// The inclination, at each load.
    Inclination,
    /// The slip ratio at the nominal load, at several slip angles.
    Combined,
}

/// One sweep at one load.
#[derive(Clone, Debug)]
pub struct Curve {
    /// What is swept.
    pub sweep: Sweep,
    /// The inputs in each row.
    pub contacts: Vec<Contact>,
    /// The forces in each row.
    pub forces: Vec<Forces>,
}

/// A tire's curves on its own side.
#[derive(Clone, Debug)]
pub struct TireCurves {
    /// The tire.
    pub tire: Tire,
    /// Its curves.
    pub curves: Vec<Curve>,
    /// Its figures.
    pub figures: TireFigures,
}

/// What a data sheet would say of a tire.
#[derive(Clone, Debug, Serialize)]
pub struct TireFigures {
    /// The name of its equations.
    pub version: &'static str,
    /// The side that its numbers describe.
    pub side: Side,
    /// Its radius with no load.
    pub unloaded_radius_mm: f64,
    /// Its vertical rate.
    #[serde(rename = "vertical_rate_N_per_mm")]
    pub vertical_rate_n_per_mm: f64,
    /// The load that its fit is centered on.
    #[serde(rename = "nominal_load_N")]
    pub nominal_load_n: f64,
    /// Its figures at the load of each curve.
    pub loads: Vec<AtLoad>,
    /// What to know of its data.
    pub warnings: Vec<String>,
}

/// An upright tire at one load. Peaks are the means of the two directions.
#[derive(Clone, Debug, Serialize)]
pub struct AtLoad {
    /// The load.
    #[serde(rename = "load_N")]
    pub load_n: f64,
    /// The lateral force for each degree of slip angle, as a positive number.
    #[serde(rename = "cornering_stiffness_N_per_deg")]
    pub cornering_stiffness_n_per_deg: f64,
    /// The lateral force for each degree of inclination, toward the side that the tire leans to.
    #[serde(rename = "camber_stiffness_N_per_deg")]
    pub camber_stiffness_n_per_deg: f64,
    /// The longitudinal force for each percent of slip.
    #[serde(rename = "slip_stiffness_N_per_pct")]
    pub slip_stiffness_n_per_pct: f64,
    /// The greatest lateral force over the load.
    pub lateral_friction: f64,
    /// The slip angle at which it is reached.
    pub peak_slip_angle_deg: f64,
    /// The greatest longitudinal force over the load.
    pub longitudinal_friction: f64,
    /// The pneumatic trail at small slip angles.
    pub trail_mm: f64,
    /// The relaxation length of the lateral force, or zero if it is not known.
    pub relaxation_length_mm: f64,
}

impl Tire {
    /// Sweeps each slip and the inclination at several loads, within the fitted ranges.
    pub fn curves(&self) -> TireCurves {
        let (fit, nominal) = (&self.coefficients, self.nominal_load_n());
        let mut loads = LOAD_SHARES.map(|share| (share * nominal).min(fit.fzmax)).to_vec();
        loads.dedup();
        let span = |widest: f64, least: f64, most: f64| {
            evenly(least.max(-widest), most.min(widest), POINTS)
        };
        let angles = span(WIDEST_SLIP_ANGLE_DEG.to_radians(), fit.alpmin, fit.alpmax);
        let ratios = span(WIDEST_SLIP_RATIO, fit.kpumin, fit.kpumax);
        let inclinations = span(WIDEST_INCLINATION_DEG.to_radians(), fit.cammin, fit.cammax);
        let curve = |sweep, held: Contact| {
            let contacts: Vec<_> = match sweep {
                Sweep::SlipAngle => {
                    angles.iter().map(|&slip_angle| Contact { slip_angle, ..held }).collect()
                }
                Sweep::Inclination => inclinations
                    .iter()
                    .map(|&inclination| Contact { inclination, ..held })
                    .collect(),
                Sweep::SlipRatio | Sweep::Combined => {
                    ratios.iter().map(|&slip_ratio| Contact { slip_ratio, ..held }).collect()
                }
            };
            Curve { sweep, forces: self.forces_of_many(self.side, &contacts), contacts }
        };

        let (mut curves, mut figures) = (Vec::new(), Vec::new());
        for load in loads {
            let own = [Sweep::SlipAngle, Sweep::SlipRatio, Sweep::Inclination]
                .map(|sweep| curve(sweep, self.rolling(load)));
            figures.push(self.at_load(load, &own[0], &own[1]));
            curves.extend(own);
        }
        let held = COMBINED_ANGLES_DEG.map(f64::to_radians).into_iter();
        for slip_angle in held.filter(|&angle| angle >= fit.alpmin) {
            curves.push(curve(Sweep::Combined, Contact { slip_angle, ..self.rolling(nominal) }));
        }

        let mut usage = Usage::default();
        curves.iter().flat_map(|curve| &curve.contacts).for_each(|it| usage.add(it, 1.0));
        let figures = TireFigures {
            version: self.version.name(),
            side: self.side,
            unloaded_radius_mm: 1e3 * fit.unloaded_radius,
            vertical_rate_n_per_mm: self.vertical_rate(fit.inflpres) / 1e3,
            nominal_load_n: nominal,
            loads: figures,
            warnings: [self.warnings.clone(), usage.warnings(self, "the tire")].concat(),
        };
        TireCurves { tire: self.clone(), curves, figures }
    }

    fn at_load(&self, load: f64, cornering: &Curve, traction: &Curve) -> AtLoad {
        let rolling = self.rolling(load);
        let at = |contact| self.forces(self.side, contact);
        let quarter_degree = 0.25_f64.to_radians();
        let [more, less] = [quarter_degree, -quarter_degree]
            .map(|slip_angle| at(Contact { slip_angle, ..rolling }));
        let [leaning_right, leaning_left] = [quarter_degree, -quarter_degree]
            .map(|inclination| at(Contact { inclination, ..rolling }));
        // The rows of a force's least and greatest value.
        let peaks = |curve: &Curve, of: fn(&Forces) -> f64| {
            let order =
                |a: &usize, b: &usize| of(&curve.forces[*a]).total_cmp(&of(&curve.forces[*b]));
            [(0..POINTS).min_by(order), (0..POINTS).max_by(order)].map(Option::unwrap_or_default)
        };
        let half_span = |[least, most]: [f64; 2]| 0.5 * (most - least).abs();
        let (lateral, longitudinal) = (peaks(cornering, |it| it.fy), peaks(traction, |it| it.fx));
        let Forces { cornering_stiffness, slip_stiffness, relaxation_length, .. } = at(rolling);
        AtLoad {
            load_n: load,
            cornering_stiffness_n_per_deg: cornering_stiffness.abs().to_radians(),
            camber_stiffness_n_per_deg: 2.0 * (leaning_left.fy - leaning_right.fy),
            slip_stiffness_n_per_pct: slip_stiffness / 100.0,
            lateral_friction: half_span(lateral.map(|row| cornering.forces[row].fy)) / load,
            peak_slip_angle_deg: half_span(lateral.map(|row| cornering.contacts[row].slip_angle))
                .to_degrees(),
            longitudinal_friction: half_span(longitudinal.map(|row| traction.forces[row].fx))
                / load,
            trail_mm: -1e3 * (more.mz - less.mz) / (more.fy - less.fy),
            relaxation_length_mm: 1e3 * relaxation_length,
        }
    }
}

impl Contact {
    /// The columns of a table of contacts. The last two may be left out.
    pub const COLUMNS: [&str; 6] =
        ["fz_N", "kappa", "alpha_rad", "gamma_rad", "vx_mps", "pressure_Pa"];

    /// Its value in each of [`Self::COLUMNS`].
    pub fn row(&self) -> [f64; 6] {
        [self.load, self.slip_ratio, self.slip_angle, self.inclination, self.speed, self.pressure]
    }

    /// The contact with these values in [`Self::COLUMNS`].
    pub fn of_row([load, slip_ratio, slip_angle, inclination, speed, pressure]: [f64; 6]) -> Self {
        Self { load, slip_ratio, slip_angle, inclination, speed, pressure }
    }
}

impl Forces {
    /// The columns of a table of forces.
    pub const COLUMNS: [&str; 5] = ["fx_N", "fy_N", "mx_Nm", "mz_Nm", "my_Nm"];

    /// Its value in each of [`Self::COLUMNS`].
    pub fn row(&self) -> [f64; 5] {
        // Adding zero turns -0 into 0.
        [self.fx, self.fy, self.mx, self.mz, self.my].map(|value| value + 0.0)
    }
}

impl Tables for TireCurves {
    fn tables(&self) -> Vec<(String, Frame)> {
        let table = |(sweep, name): (Sweep, &str)| {
            let curves = || self.curves.iter().filter(move |curve| curve.sweep == sweep);
            let mut frame = Frame::default();
            for (column, name) in Contact::COLUMNS.into_iter().enumerate() {
                let rows = curves().flat_map(|curve| &curve.contacts);
                frame = frame.numbers(name, rows.map(|contact| contact.row()[column]));
            }
            for (column, name) in Forces::COLUMNS.into_iter().enumerate() {
                let rows = curves().flat_map(|curve| &curve.forces);
                frame = frame.numbers(name, rows.map(|forces| forces.row()[column]));
            }
            (name.to_owned(), frame)
        };
        let names = [
            (Sweep::SlipAngle, "slip_angle"),
            (Sweep::SlipRatio, "slip_ratio"),
            (Sweep::Inclination, "inclination"),
            (Sweep::Combined, "combined"),
        ];
        names.map(table).into()
    }
}
