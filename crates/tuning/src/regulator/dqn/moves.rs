//! An agent's actions.

/// Each of the four weights and `r` goes down, holds or goes up.
pub(super) const ACTIONS: usize = 243;

/// One action: each value is -1, 0 or 1 steps.
#[derive(Clone, Copy)]
pub(super) struct Moves {
    pub weights: [f64; 4],
    pub r: f64,
}

impl Moves {
    /// The action of this number, whose five digits in base 3 are the moves.
    pub fn of_action(action: usize) -> Self {
        let digit = |place: usize| (action / place % 3) as f64 - 1.0;
        Self { weights: [1, 3, 9, 27].map(digit), r: digit(81) }
    }

    /// How many steps the logarithm of each weight over `r` moves, from -2 to 2.
    pub fn of_ratios(self) -> [f64; 4] {
        self.weights.map(|own| own - self.r)
    }

    /// The 15 terms of a quadratic in the ratios' moves, each within ±1.
    pub fn quadratic_terms(self) -> Vec<f32> {
        let [a, b, c, d] = self.of_ratios().map(|steps| steps as f32 / 2.0);
        let factors = [1.0, a, b, c, d];
        (0..5)
            .flat_map(|first| (first..5).map(move |second| factors[first] * factors[second]))
            .collect()
    }
}
