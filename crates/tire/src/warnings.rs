//! Says where a tire has been used beyond what its fit can be trusted for.

use crate::formula::LEAST_SHARE;
use crate::{Contact, Tire};

/// The least and the greatest value of each input that a tire has had, on its own side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    load: [f64; 2],
    slip_ratio: [f64; 2],
    slip_angle: [f64; 2],
    inclination: [f64; 2],
    pressure: [f64; 2],
}

impl Default for Usage {
    fn default() -> Self {
        let none = [f64::INFINITY, f64::NEG_INFINITY];
        Self { load: none, slip_ratio: none, slip_angle: none, inclination: none, pressure: none }
    }
}

impl Usage {
    /// Counts a contact in. `mirror` is that of [`Tire::mirror_on`]. A lifted wheel does not count.
    pub fn add(&mut self, contact: &Contact, mirror: f64) {
        if contact.load <= 0.0 {
            return;
        }
        for ([least, most], value) in [
            (&mut self.load, contact.load),
            (&mut self.slip_ratio, contact.slip_ratio),
            (&mut self.slip_angle, mirror * contact.slip_angle),
            (&mut self.inclination, mirror * contact.inclination),
            (&mut self.pressure, contact.pressure),
        ] {
            (*least, *most) = (least.min(value), most.max(value));
        }
    }

    /// A sentence for each way in which this use leaves a tire's fit. Each starts with the `subject`.
    pub fn warnings(&self, tire: &Tire, subject: &str) -> Vec<String> {
        let fit = &tire.coefficients;
        let degree = 1.0_f64.to_degrees();
        // Version 5 has no pressure in its equations.
        let pressures =
            if fit.is_version_6 > 0.0 { [fit.presmin, fit.presmax] } else { self.pressure };
        let mut warnings = Vec::new();
        for (name, used, fitted, unit, size) in [
            ("a load", self.load, [0.0, fit.fzmax], " N", 1.0),
            ("a slip ratio", self.slip_ratio, [fit.kpumin, fit.kpumax], "%", 100.0),
            ("a slip angle", self.slip_angle, [fit.alpmin, fit.alpmax], " deg", degree),
            ("an inclination", self.inclination, [fit.cammin, fit.cammax], " deg", degree),
            ("a pressure", self.pressure, pressures, " kPa", 1e-3),
        ] {
            let beyond = [fitted[0] - used[0], used[1] - fitted[1]];
            let end = usize::from(beyond[1] > beyond[0]);
            if beyond[end] > 1e-3 * fitted[end].abs() {
                let [reached, limit] = [used[end], fitted[end]].map(|value| value * size);
                warnings.push(format!(
                    "{subject} reaches {name} of {reached:.1}{unit}, past its fitted range; the \
                     forces are those at {limit:.1}{unit}"
                ));
            }
        }
        let nominal = tire.nominal_load_n();
        if self.load[1] < fit.fzmin && self.load[1] > 0.0 {
            let least = fit.fzmin;
            warnings.push(format!("{subject} stays below its lowest fitted load, {least:.0} N"));
        }
        for (name, value, change) in [
            ("slip stiffness", fit.pkx1, fit.pkx2),
            ("longitudinal friction", fit.pdx1, fit.pdx2),
            ("lateral friction", fit.pdy1, fit.pdy2),
        ] {
            let floor_load = nominal * (1.0 - (1.0 - LEAST_SHARE) * value / change);
            if floor_load > nominal && floor_load < self.load[1].min(fit.fzmax) {
                warnings.push(format!(
                    "{subject} has a fit whose {name} falls away above {floor_load:.0} N; it is \
                     held there at a tenth of its nominal share of the load"
                ));
            }
        }
        warnings
    }
}
