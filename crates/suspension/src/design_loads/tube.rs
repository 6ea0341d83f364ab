//! How much load a round tube carries before it yields or buckles.

use std::f64::consts::PI;

use input::Invalid;

use crate::file::Tube;

impl Tube {
    pub(super) fn check(&self, key: &str) -> Result<(), Invalid> {
        let check = |name: &str, is_sound, advice| {
            Invalid::unless(is_sound, format!("{key}.{name}"), advice)
        };
        check("diameter_mm", self.diameter_mm > 0.0, "make this above 0")?;
        let fits = self.wall_mm > 0.0 && 2.0 * self.wall_mm <= self.diameter_mm;
        check("wall_mm", fits, "make this above 0, and at most half the diameter")?;
        let advice = "give this in MPa, from 1 to 5000; mild steel has about 350";
        check("yield_MPa", (1.0..=5000.0).contains(&self.yield_mpa), advice)?;
        let advice = "give this in GPa, from 0.1 to 1000; steel has about 205";
        check("modulus_GPa", (0.1..=1000.0).contains(&self.modulus_gpa), advice)
    }

    fn area_mm2(&self) -> f64 {
        PI * self.wall_mm * (self.diameter_mm - self.wall_mm)
    }

    fn second_moment_mm4(&self) -> f64 {
        PI / 64.0 * (self.diameter_mm.powi(4) - (self.diameter_mm - 2.0 * self.wall_mm).powi(4))
    }

    /// The yield strength over the stress in the outer fiber, `|N| / A + M r / I`.
    pub(super) fn yield_factor(&self, tension_n: f64, bending_nmm: f64) -> f64 {
        let bending_mpa = bending_nmm * 0.5 * self.diameter_mm / self.second_moment_mm4();
        self.yield_mpa / (tension_n.abs() / self.area_mm2() + bending_mpa)
    }

    /// The compression at which it buckles between pinned ends. That is Euler's load `π² E I / L²`
    /// for a slender tube. Above half the yield stress it is Johnson's parabola, which is lower.
    pub(super) fn buckling_load_n(&self, length_mm: f64) -> f64 {
        let euler_n =
            PI * PI * 1e3 * self.modulus_gpa * self.second_moment_mm4() / length_mm.powi(2);
        let squash_n = self.yield_mpa * self.area_mm2();
        if euler_n <= 0.5 * squash_n {
            euler_n
        } else {
            squash_n * (1.0 - squash_n / (4.0 * euler_n))
        }
    }
}
