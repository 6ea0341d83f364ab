//! What a real linkage does along its travel: the spring's progression, its stops, and the
//! damper's changing motion ratio.

/// The suspension at one travel, measured from where the car rests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WheelState {
    /// The springs' and stops' force that pulls body and wheel together.
    pub force: f64,
    /// The damper's motion ratio, over its ratio at rest.
    pub leverage: f64,
    /// The damper's extension, over its ratio at rest: the integral of `leverage`.
    pub stroke: f64,
}

/// [`WheelState`]s at equal steps of travel, which is positive in rebound. It is linear between
/// them. Beyond its ends the force keeps its slope, or stays level if that falls.
#[derive(Clone, Debug, PartialEq)]
pub struct WheelCurve {
    first_travel: f64,
    step: f64,
    rows: Vec<WheelState>,
    /// The travels in bump and in rebound between which no stop is touched. Either may be infinite.
    pub free_travel: [f64; 2],
}

impl WheelCurve {
    /// From two or more rows, `step` apart, from the deepest bump at `first_travel` toward rebound.
    pub fn new(first_travel: f64, step: f64, rows: Vec<WheelState>, free_travel: [f64; 2]) -> Self {
        assert!(rows.len() >= 2, "a wheel curve needs two rows");
        Self { first_travel, step, rows, free_travel }
    }

    /// The suspension at a travel.
    #[inline]
    pub fn at(&self, travel: f64) -> WheelState {
        let place = (travel - self.first_travel) / self.step;
        let row = (place as usize).min(self.rows.len() - 2);
        let (low, high) = (self.rows[row], self.rows[row + 1]);
        // The share of the way from `low` to `high`, which is outside 0 to 1 beyond the ends.
        let share = place - row as f64;
        let within = share.clamp(0.0, 1.0);
        let rise = high.force - low.force;
        WheelState {
            force: low.force + rise * if rise < 0.0 { within } else { share },
            leverage: low.leverage + (high.leverage - low.leverage) * within,
            stroke: low.stroke + (high.stroke - low.stroke) * share,
        }
    }

    /// The travels of its first and its last row.
    pub fn span(&self) -> [f64; 2] {
        [self.first_travel, self.first_travel + self.step * (self.rows.len() - 1) as f64]
    }

    /// The steepest slope of its force, in N/m.
    pub(crate) fn highest_rate(&self) -> f64 {
        let rates = self.rows.windows(2).map(|pair| (pair[1].force - pair[0].force) / self.step);
        rates.fold(0.0, f64::max)
    }

    /// The greatest [`WheelState::leverage`], and at least 1.
    pub(crate) fn highest_leverage(&self) -> f64 {
        self.rows.iter().map(|row| row.leverage).fold(1.0, f64::max)
    }
}
