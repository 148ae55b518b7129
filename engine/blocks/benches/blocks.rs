//! Measures how many Sprint results one core verifies in a second. Like the server, it starts from their JSON.

use std::time::Instant;

use tessera_blocks::record::RESULT;
use tessera_blocks::{Mode, bot, record as blocks};
use tessera_core::record::Kinds;
use tessera_core::record::MAX_BODY_BYTES;

const REPLAYS: u64 = 200;
const TARGET: f64 = 5000.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut bodies = Vec::new();
    for seed in 0..REPLAYS {
        let replay = bot::play(Mode::Sprint, seed)?;
        bodies.push(blocks::encode("0123456789abcdef", &replay, &replay.play()?));
    }
    let mut rates = Vec::new();
    for _ in 0..51 {
        let start = Instant::now();
        for body in &bodies {
            Kinds(&[RESULT]).validate(RESULT.id, body, MAX_BODY_BYTES)?;
        }
        rates.push(REPLAYS as f64 / start.elapsed().as_secs_f64());
    }
    rates.sort_by(f64::total_cmp);
    let rate = rates[rates.len() / 2];
    let bytes = bodies.iter().map(|body| body.json().len()).max().unwrap_or(0);
    println!(
        "Sprint replays verified a second: {rate:.0}, target {TARGET}, ratio {:.1}; the largest has {bytes} bytes",
        rate / TARGET
    );
    Ok(())
}
