//! Life beside `bgolly`: natively, and as wasm in Chromium.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::median;
use crate::process::{command, output, target};
use crate::{browser, golly};

const RUNS: usize = 7;

struct Workload {
    name: &'static str,
    file: PathBuf,
    generations: u64,
    /// The quicker of bgolly's two on this workload; the other is over ten times slower.
    algorithm: &'static str,
    /// How many times faster to be, natively and in wasm.
    targets: (u32, u32),
}

/// Half the cells alive: the top bit of each draw of xorshift32 (13, 17, 5) from seed 1, row by row.
fn write_soup(file: PathBuf, side: usize, rule: &str) -> anyhow::Result<PathBuf> {
    let (mut text, mut line, mut state) = (format!("x = {side}, y = {side}, rule = {rule}\n"), String::new(), 1u32);
    let mut draw = |_| {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        if state >> 31 == 1 { 'o' } else { 'b' }
    };
    for row in 0..side {
        let letters: Vec<char> = (0..side).map(&mut draw).chain([if row + 1 < side { '$' } else { '!' }]).collect();
        for run in letters.chunk_by(|a, b| a == b) {
            if run.len() > 1 {
                write!(line, "{}", run.len())?;
            }
            line.push(run[0]);
            if line.len() > 66 {
                writeln!(text, "{}", std::mem::take(&mut line))?;
            }
        }
    }
    fs::write(&file, text + &line + "\n")?;
    Ok(file)
}

fn workloads(folder: &Path) -> anyhow::Result<[Workload; 5]> {
    let patterns = golly::set_up().context(golly::MISSING)?;
    let soup = |name, file, generations, targets| Workload { name, file, generations, algorithm: "QuickLife", targets };
    let machine = |name, file: &str, power: u32| Workload {
        name,
        file: patterns.join(file),
        generations: 1 << power,
        algorithm: "HashLife",
        targets: (2, 1),
    };
    Ok([
        soup("Torus soup", write_soup(folder.join("torus.rle"), 1024, "B3/S23:T1024,1024")?, 1024, (80, 25)),
        soup("Plane soup", write_soup(folder.join("plane.rle"), 2048, "B3/S23")?, 4096, (4, 2)),
        machine("Turing machine", "Life/Signal-Circuitry/Turing-Machine-3-state.rle", 16),
        machine("Metapixel galaxy", "HashLife/metapixel-galaxy.mc.gz", 20),
        machine("Metacatacryst", "HashLife/metacatacryst.mc", 30),
    ])
}

/// Wall milliseconds with start-up, and the population on the last line.
fn time(words: &[&str]) -> anyhow::Result<(f64, String)> {
    let start = Instant::now();
    let printed =
        output(command(words[0]).args(&words[1..])).with_context(|| format!("`{}` failed", words.join(" ")))?;
    Ok((start.elapsed().as_secs_f64() * 1000.0, printed.rsplit(' ').next().unwrap_or_default().replace(',', "")))
}

/// The most that was resident, by GNU time.
fn peak_mib(words: &[&str]) -> Option<u64> {
    let report = command("/usr/bin/time").args(["-f", "%M"]).args(words).output().ok()?.stderr;
    Some(String::from_utf8_lossy(&report).lines().last()?.parse::<u64>().ok()? / 1024)
}

/// Runs the Chromium part with an environment variable.
type InBrowser<'a> = &'a dyn Fn(&str, &Path) -> anyhow::Result<()>;

pub fn run(engine: &Path, in_browser: Option<InBrowser>) -> anyhow::Result<()> {
    let folder = target().join("bench-data/life");
    fs::create_dir_all(&folder)?;
    let workloads = workloads(&folder)?;
    if !Path::new("/usr/bin/time").exists() {
        browser::apt_install(&["time"]);
    }
    let (exchange, mut in_wasm) = (folder.join("wasm.json"), Vec::new());
    if let Some(in_browser) = in_browser {
        let wanted: Vec<_> =
            workloads.iter().map(|it| json!({ "file": it.file, "generations": it.generations })).collect();
        fs::write(&exchange, Value::from(wanted).to_string())?;
        in_browser("TESSERA_WORKLOADS", &exchange)?;
        in_wasm = serde_json::from_slice::<Vec<(f64, String)>>(&fs::read(&exchange)?)?;
    }

    println!("\nMedian of {RUNS} runs, taken in turns");
    println!(
        "{:18}{:>12}{:>11}{:>11}{:>14}{:>11}{:>14}{:>22}",
        "", "population", "bgolly", "native", "(target)", "wasm", "(target)", "MiB: bgolly, native"
    );
    for (index, Workload { name, file, generations, algorithm, targets }) in workloads.into_iter().enumerate() {
        let (file, engine, generations) = (file.to_string_lossy(), engine.to_string_lossy(), generations.to_string());
        let theirs = ["bgolly", "-a", algorithm, "-M", "2000", "-m", &generations, "-i", &generations, &file];
        let ours = [&engine, "life", "run", &file, "--generations", &generations];
        let (mut their_times, mut our_times, mut population) = (Vec::new(), Vec::new(), String::new());
        for _ in 0..RUNS {
            let ((their_ms, expected), (our_ms, found)) = (time(&theirs)?, time(&ours)?);
            ensure!(
                found == expected && in_wasm.get(index).is_none_or(|it| it.1 == expected),
                "{name}: the populations differ"
            );
            their_times.push(their_ms);
            our_times.push(our_ms);
            population = expected;
        }
        let their_ms = median(their_times);
        let compare = |ms: f64, target: u32| format!("{ms:>8.1} ms{:>14}", format!("{:.1}x ({target})", their_ms / ms));
        let wasm = in_wasm.get(index).map(|it| compare(it.0, targets.1)).unwrap_or_default();
        let memory = peak_mib(&theirs)
            .zip(peak_mib(&ours))
            .map(|(theirs, ours)| format!("{theirs}, {ours}"))
            .unwrap_or_default();
        println!(
            "{name:18}{population:>12}{their_ms:>8.0} ms{}{wasm:25}{memory:>22}",
            compare(median(our_times), targets.0)
        );
    }
    Ok(())
}
