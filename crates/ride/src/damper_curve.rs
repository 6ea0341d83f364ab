//! A passive damper's force against its velocity. Both are positive in extension.

use foundation::lookup::segment;

/// The highest velocity that a table may have, in m/s. A rally car's damper reaches half of it.
const FASTEST: f64 = 20.0;

/// Linear between the rows of a dyno table, and beyond them along its end segments, or level if those fall.
#[derive(Clone, Debug, PartialEq)]
pub struct DamperCurve {
    /// Velocity and force, by rising velocity.
    rows: Vec<[f64; 2]>,
}

impl DamperCurve {
    /// A damper of constant rate, in N s/m.
    pub fn linear(damping: f64) -> Self {
        Self { rows: vec![[0.0, 0.0], [1.0, damping]] }
    }

    /// From rows of velocity and force. A table of one direction serves both, and one that lacks
    /// the origin gets it. An error says what is wrong with the table.
    pub fn from_table(mut rows: Vec<[f64; 2]>) -> Result<Self, String> {
        if let Some([velocity, _]) = rows.iter().find(|row| row[0].abs() > FASTEST) {
            return Err(format!(
                "no damper moves at {velocity} m/s; divide velocities in mm/s by 1000"
            ));
        }
        if rows.iter().all(|row| row[0] >= 0.0) || rows.iter().all(|row| row[0] <= 0.0) {
            refuse_mixed_directions(&rows)?;
            rows.extend(
                rows.clone()
                    .iter()
                    .filter(|row| row[0] != 0.0)
                    .map(|[velocity, force]| [-velocity, -force]),
            );
        }
        if rows.iter().all(|row| row[0] != 0.0) {
            rows.push([0.0, 0.0]);
        }
        rows.sort_by(|a, b| a[0].total_cmp(&b[0]));
        if rows.len() < 2 || !rows.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(
                "give rows of velocity and force, with at least one velocity that is not zero"
                    .into(),
            );
        }
        if let Some(pair) = rows.windows(2).find(|pair| pair[0][0] == pair[1][0]) {
            return Err(format!(
                "{} m/s has two rows; average the loop's two branches",
                pair[0][0]
            ));
        }
        // Gas pressure and hysteresis leave a little force of the wrong sign near rest.
        let noise = 0.05 * rows.iter().fold(0.0_f64, |most, row| most.max(row[1].abs()));
        let drives =
            |[velocity, force]: &&[f64; 2]| *velocity != 0.0 && velocity.signum() * force < -noise;
        if let Some([velocity, _]) = rows.iter().find(drives) {
            return Err(format!(
                "at {velocity} m/s the force drives the motion; give it the velocity's sign"
            ));
        }
        // Extrapolating a falling end would reverse the force, so a level segment is added there.
        if slope(&rows[rows.len() - 2..]) < 0.0 {
            let [velocity, force] = rows[rows.len() - 1];
            rows.push([velocity + 1.0, force]);
        }
        if slope(&rows) < 0.0 {
            rows.insert(0, [rows[0][0] - 1.0, rows[0][1]]);
        }
        Ok(Self { rows })
    }

    /// The same damper as felt at the wheel, where the damper moves `ratio` times as fast.
    pub fn at_wheel(&self, ratio: f64) -> Self {
        Self {
            rows: self
                .rows
                .iter()
                .map(|[velocity, force]| [velocity / ratio, force * ratio])
                .collect(),
        }
    }

    /// Its rows of velocity and force, by rising velocity.
    pub fn rows(&self) -> &[[f64; 2]] {
        &self.rows
    }

    /// The force at a velocity.
    pub fn force(&self, velocity: f64) -> f64 {
        let index = segment(&self.rows, velocity, |row| row[0]);
        self.rows[index][1] + slope(&self.rows[index..]) * (velocity - self.rows[index][0])
    }

    /// Its one rate, if it has only one.
    pub fn constant_rate(&self) -> Option<f64> {
        (self.rows.len() == 2).then(|| slope(&self.rows))
    }

    /// Its steepest slope, in N s/m.
    pub fn steepest(&self) -> f64 {
        self.rows.windows(2).map(|pair| slope(pair).abs()).fold(0.0, f64::max)
    }

    /// The constant rate that absorbs as much power from a Gaussian velocity of this deviation.
    pub fn equivalent_rate(&self, deviation: f64) -> f64 {
        // Velocities out to six deviations, each with its Gaussian weight.
        let samples = || {
            (-600..=600)
                .map(|step| f64::from(step) / 100.0)
                .map(|sigmas| (sigmas * deviation, (-0.5 * sigmas * sigmas).exp()))
        };
        let power: f64 =
            samples().map(|(velocity, weight)| weight * velocity * self.force(velocity)).sum();
        power / samples().map(|(velocity, weight)| weight * velocity * velocity).sum::<f64>()
    }
}

/// Bump and rebound rows that both have positive velocities make a curve that zigzags: its force
/// drops by a tenth within a tenth of the velocity, or drops, recovers and drops again.
fn refuse_mixed_directions(rows: &[[f64; 2]]) -> Result<(), String> {
    let mut sizes: Vec<_> = rows.iter().map(|row| row.map(f64::abs)).collect();
    sizes.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let tenth = 0.1 * sizes.iter().fold(0.0_f64, |most, row| most.max(row[1]));
    let drops: Vec<_> = sizes.windows(2).filter(|pair| pair[0][1] - pair[1][1] > tenth).collect();
    let are_apart = drops.windows(2).any(|pair| pair[1][0][1] > pair[0][1][1] + tenth);
    match drops.iter().find(|pair| are_apart || pair[1][0] < 1.1 * pair[0][0]) {
        Some(pair) => Err(format!(
            "the force zigzags near {} m/s, as if bump and rebound were mixed; make the bump rows negative, or give the file a `direction` column",
            pair[0][0]
        )),
        None => Ok(()),
    }
}

/// The slope between the first two rows.
fn slope(rows: &[[f64; 2]]) -> f64 {
    (rows[1][1] - rows[0][1]) / (rows[1][0] - rows[0][0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_direction_serves_both() {
        let extension = DamperCurve::from_table(vec![[0.1, 400.0], [0.5, 800.0]]);
        assert_eq!(DamperCurve::from_table(vec![[-0.1, -400.0], [-0.5, -800.0]]), extension);
        assert_eq!(extension.unwrap().force(-0.9), -1200.0);
    }

    #[test]
    fn a_damper_never_drives_the_motion() {
        let blowing_off = DamperCurve::from_table(vec![[0.1, 900.0], [0.2, 800.0]]).unwrap();
        assert_eq!([blowing_off.force(5.0), blowing_off.force(-5.0)], [800.0, -800.0]);
        let refusal = |rows| DamperCurve::from_table(rows).unwrap_err();
        assert!(refusal(vec![[0.1, -400.0], [0.5, 800.0]]).contains("drives"));
        assert!(refusal(vec![[100.0, 400.0], [500.0, 800.0]]).contains("mm/s"));
        let mixed = vec![[1.001, 1250.0], [0.499, 810.0], [0.502, 1320.0], [0.998, 2100.0]];
        assert!(refusal(mixed).contains("bump and rebound were mixed"));
    }
}
