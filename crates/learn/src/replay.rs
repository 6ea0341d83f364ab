//! The replay buffer, which holds an agent's latest experience.

use rand::{Rng, RngExt};

/// Rows of one width. Once it is full, a new row replaces the oldest.
#[derive(Clone, Debug)]
pub struct Replay {
    width: usize,
    capacity: usize,
    rows: Vec<f32>,
    /// The index of the row that the next push writes.
    next: usize,
}

impl Replay {
    /// An empty buffer for up to `capacity` rows. Memory is taken as rows arrive.
    ///
    /// # Panics
    /// If either number is zero.
    pub fn new(width: usize, capacity: usize) -> Self {
        assert!(width > 0 && capacity > 0);
        Self { width, capacity, rows: Vec::new(), next: 0 }
    }

    /// Adds a row, given as its fields in order.
    pub fn push(&mut self, fields: &[&[f32]]) {
        assert_eq!(fields.iter().map(|field| field.len()).sum::<usize>(), self.width);
        let mut start = self.next * self.width;
        self.rows.resize(self.rows.len().max(start + self.width), 0.0);
        for field in fields {
            self.rows[start..][..field.len()].copy_from_slice(field);
            start += field.len();
        }
        self.next = (self.next + 1) % self.capacity;
    }

    /// A row drawn uniformly.
    ///
    /// # Panics
    /// If there is none.
    pub fn draw(&self, random: &mut impl Rng) -> &[f32] {
        let row = random.random_range(0..self.rows.len() / self.width);
        &self.rows[row * self.width..][..self.width]
    }
}
