//! Trains the agent of `jounce tune --method dqn`, and writes it to the file that is named.
//!
//! ```sh
//! cargo run --release -p jounce-tuning --example train_agent crates/tuning/src/regulator/dqn/agent.json
//! ```

use jounce_tuning::WeightAgent;

const CARS: usize = 30_000;
/// The tests and the example `unseen_cars` draw their cars from other seeds.
const SEED: u64 = 0;

fn main() -> std::io::Result<()> {
    let path = std::env::args().nth(1).ok_or(std::io::Error::other("name the file to write"))?;
    std::fs::write(path, WeightAgent::train(CARS, SEED).to_json())
}
