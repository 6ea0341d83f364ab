//! The modifiers of an OpenCRG file, as ASAM's C API applies them.
//!
//! Those that shift, turn or bend the reference line leave the shape of every track as it is.

use super::values::Values;

/// What becomes of a height that the survey lacks.
#[derive(Clone, Copy)]
enum Missing {
    Keep,
    Zero,
    /// The nearest height on its right, or else on its left.
    Neighbor,
}

pub(super) struct Modifiers {
    pub length_scale: f64,
    pub width_scale: f64,
    pub slope_scale: f64,
    pub banking_scale: f64,
    grid_scale: f64,
    missing: Missing,
    /// Added to a height that is filled in. It is not scaled.
    missing_offset: f64,
}

impl Modifiers {
    /// From the file's section. Without one, missing heights are taken from their neighbors.
    pub fn new(section: Option<&Values>) -> Result<Self, String> {
        let number = |key: &str| section.map_or(Ok(None), |values| values.number(key));
        let scale = |key: &str| number(key).map(|factor| factor.unwrap_or(1.0));
        let offset = number("grid_nan_offset")?;
        let missing = match number("grid_nan_mode")? {
            None if section.is_none() || offset.is_some() => Missing::Neighbor,
            None | Some(0.0) => Missing::Keep,
            Some(1.0) => Missing::Zero,
            Some(2.0) => Missing::Neighbor,
            Some(mode) => return Err(format!("has `GRID_NAN_MODE = {mode}`; make it 0, 1 or 2")),
        };
        let (length_scale, width_scale) = (scale("scale_length")?, scale("scale_width")?);
        if length_scale <= 0.0 || width_scale <= 0.0 {
            return Err("needs `SCALE_LENGTH` and `SCALE_WIDTH` above zero".to_owned());
        }
        Ok(Self {
            length_scale,
            width_scale,
            slope_scale: scale("scale_slope")?,
            banking_scale: scale("scale_banking")?,
            grid_scale: scale("scale_z_grid")?,
            missing,
            missing_offset: offset.unwrap_or(0.0),
        })
    }

    /// The modified height of one long section in a row. `sections` are their offsets and
    /// channels, from right to left.
    pub fn height(&self, row: &[f64], sections: &[(f64, usize)], section: usize) -> f64 {
        let own = row[sections[section].1];
        if !own.is_nan() {
            return self.grid_scale * own;
        }
        let filled = match self.missing {
            Missing::Keep => f64::NAN,
            Missing::Zero => 0.0,
            Missing::Neighbor => {
                let outward = sections[..section].iter().rev().chain(&sections[section..]);
                let mut heights = outward.map(|&(_, channel)| row[channel]);
                heights.find(|height| !height.is_nan()).unwrap_or(f64::NAN)
            }
        };
        self.grid_scale * filled + self.missing_offset
    }
}
