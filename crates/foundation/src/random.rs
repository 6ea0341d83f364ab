//! Seeded random numbers that do not depend on the number of threads.

use rand::SeedableRng;

/// The generator behind every random draw. Its sequence is the same on every platform.
pub type Random = rand_chacha::ChaCha8Rng;

/// One of a seed's independent streams. Each task takes its own, so the order in which threads
/// reach the tasks changes nothing. Work that has only one task takes stream 0.
pub fn stream(seed: u64, task: u64) -> Random {
    let mut random = Random::seed_from_u64(seed);
    random.set_stream(task);
    random
}
