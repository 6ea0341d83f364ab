//! The passive dampers that a search may try.
//!
//! A damper is four ratios, so that plain bounds keep it sensible: its damping ratio at low speed,
//! its low-speed rebound rate over its bump rate, and in each direction its high-speed rate over its
//! low-speed rate. A design holds the natural logarithm of each.

use input::Invalid;
use ride::DamperCurve;
use search::Variable;
use shock::{FourRates, RatioRange};

/// With less than the least of these, the body floats after every undulation.
const DAMPING_RATIO: RatioRange = RatioRange { min: 0.2, max: 1.0 };
/// A much firmer rebound would draw the car down onto its bump stops.
const REBOUND_OVER_BUMP: RatioRange = RatioRange { min: 1.0, max: 3.0 };
/// The curve is linear or digressive, as a shim stack makes it.
const HIGH_OVER_LOW: RatioRange = RatioRange { min: 0.3, max: 1.0 };
const KNEE_M_PER_S: f64 = 0.1;

/// One damper that is tuned.
#[derive(Clone, Debug)]
pub(crate) struct Space {
    /// `car`, `front` or `rear`.
    pub name: &'static str,
    /// The file's damper, at the damper.
    pub start: DamperCurve,
    pub knee_m_per_s: f64,
    /// The rate at the damper, in N s/m, that gives a damping ratio of 1.
    critical_rate: f64,
    pub damping_ratio: RatioRange,
}

impl Space {
    /// How many variables a damper has.
    pub const VARIABLES: usize = 4;

    /// The range and the knee are those of a `[tuning]` table, if it gives them.
    pub fn new(
        name: &'static str,
        start: DamperCurve,
        critical_rate: f64,
        damping_ratio: Option<RatioRange>,
        knee_m_per_s: Option<f64>,
    ) -> Result<Self, Invalid> {
        let advice = "this has no spring rate, and so no damping ratio to tune; give it a spring";
        Invalid::unless(critical_rate.is_finite() && critical_rate > 0.0, name, advice)?;
        let damping_ratio @ RatioRange { min, max } = damping_ratio.unwrap_or(DAMPING_RATIO);
        let advice = "make `min` less than `max`, and both between 0.02 and 5";
        Invalid::unless(0.02 <= min && min < max && max <= 5.0, "tuning.damping_ratio", advice)?;
        let knee_m_per_s = knee_m_per_s.unwrap_or(KNEE_M_PER_S);
        let advice = "make this between 0.001 and 2";
        Invalid::unless((0.001..=2.0).contains(&knee_m_per_s), "tuning.knee_m_per_s", advice)?;
        Ok(Self { name, start, knee_m_per_s, critical_rate, damping_ratio })
    }

    /// The file's damper as four rates.
    pub fn starting_rates(&self) -> FourRates {
        FourRates::through(&self.start, self.knee_m_per_s)
    }

    /// The damping ratio of the mean of a damper's two low-speed rates.
    pub fn damping_ratio_of(&self, damper: &FourRates) -> f64 {
        0.5 * (damper.low_speed_bump + damper.low_speed_rebound) / self.critical_rate
    }

    /// Its variables, which start as near to the file's damper as their bounds allow.
    pub fn variables(&self) -> [Variable; Self::VARIABLES] {
        let start = self.starting_rates();
        [
            ("damping ratio", self.damping_ratio, self.damping_ratio_of(&start)),
            (
                "rebound over bump",
                REBOUND_OVER_BUMP,
                start.low_speed_rebound / start.low_speed_bump,
            ),
            ("high over low bump", HIGH_OVER_LOW, start.high_speed_bump / start.low_speed_bump),
            (
                "high over low rebound",
                HIGH_OVER_LOW,
                start.high_speed_rebound / start.low_speed_rebound,
            ),
        ]
        .map(|(name, RatioRange { min, max }, start)| Variable {
            name: format!("{} {name}", self.name),
            lower: min.ln(),
            upper: max.ln(),
            // Unlike `clamp`, this also takes the NaN of a file that has no damping.
            start: start.max(min).min(max).ln(),
            hard_point: None,
        })
    }

    /// Its part of a design on the way from the softest damper, at 0, to the firmest, at 1. Each is
    /// the same in bump and rebound. The high-speed rates rise first, until the damper is linear.
    pub fn by_firmness(&self, share: f64) -> [f64; Self::VARIABLES] {
        let least = self.damping_ratio.min.ln();
        let softest = least + HIGH_OVER_LOW.min.ln();
        let at_high_speed = softest + share * (self.damping_ratio.max.ln() - softest);
        let high_over_low = (at_high_speed - least).min(0.0);
        [at_high_speed.max(least), 0.0, high_over_low, high_over_low]
    }

    /// The damper that its own part of a design stands for.
    pub fn damper(&self, design: &[f64]) -> FourRates {
        let [damping_ratio, asymmetry, in_bump, in_rebound] =
            std::array::from_fn(|index| design[index].exp());
        let bump = 2.0 * damping_ratio * self.critical_rate / (1.0 + asymmetry);
        let rebound = asymmetry * bump;
        FourRates::new([bump, in_bump * bump, rebound, in_rebound * rebound], self.knee_m_per_s)
    }
}

/// A damper as a file will hold it: each rate in whole N s/m, or to four digits if it is under 100.
pub(crate) fn rounded(damper: &FourRates) -> FourRates {
    let round = |rate: f64| {
        let scale = if rate < 100.0 { 10_f64.powf(3.0 - rate.log10().floor()) } else { 1.0 };
        (rate * scale).round() / scale
    };
    FourRates::new(damper.rates().map(round), damper.knee_m_per_s)
}
