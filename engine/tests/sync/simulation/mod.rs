//! Random histories: several devices with two tabs each, a faulty network, crashes and restores.
//!
//! `TESSERA_SEEDS=FIRST..END` picks the seeds. `TESSERA_TRACE=1` prints every step.

mod faults;
mod games;
mod memory;
mod player;
mod verdict;

use std::pin::Pin;

use tessera_engine::random::Random;
use tessera_engine::sync::client::Pace;

use crate::games::Screen;

use crate::device::Device;
use crate::network::{Network, poll};
use crate::server::{Data, MemoryServer};
use memory::Memory;
use player::{Editor, OfferedUndo};

const TEN_YEARS_MS: i64 = 315_576_000_000;

/// Which troubles one history has. Leaving some out lets the others go deeper.
#[derive(Clone, Copy, Debug)]
struct Weather {
    /// Only the first device makes changes, so nothing may ever conflict.
    one_writer: bool,
    lossy: bool,
    restores: bool,
    /// Tight limits on the server, and a proxy with its own.
    limits: bool,
    /// Browser profiles are copied.
    clones: bool,
    /// Players publish. With restores, a withdrawal that meets an old version can make a needless, harmless copy.
    publishing: bool,
    /// Some bodies are large enough to split a page.
    large_bodies: bool,
    /// Players delete earlier versions for good.
    erasures: bool,
    /// Out of a hundred things that a player does, how many are in a game.
    gaming: u64,
}

struct Tab {
    device: usize,
    round: Option<Pin<Box<dyn Future<Output = ()>>>>,
    editor: Option<Editor>,
    game: Option<Screen>,
    undo: Option<OfferedUndo>,
}

struct World {
    random: Random,
    weather: Weather,
    network: Network,
    server: MemoryServer,
    backups: Vec<Data>,
    devices: Vec<Device>,
    tabs: Vec<Tab>,
    memory: Memory,
    tracing: bool,
}

impl World {
    fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let one_writer = random.chance(25);
        let lossy = random.chance(if one_writer { 50 } else { 80 });
        // A lost answer followed by a restore can turn an edit into a needless, harmless copy.
        let restores = if one_writer { !lossy } else { random.chance(60) };
        let (limits, clones) = (!one_writer && random.chance(30), !one_writer && random.chance(15));
        let (erasures, gaming) = (random.chance(25), *random.pick(&[0, 20, 20, 90]).unwrap());
        let (publishing, large_bodies) = (!(one_writer && restores), random.chance(10));
        let mut world = Self {
            random,
            weather: Weather {
                one_writer,
                lossy,
                restores,
                limits,
                clones,
                publishing,
                large_bodies,
                erasures,
                gaming,
            },
            network: Network::default(),
            server: MemoryServer::new(),
            backups: Vec::new(),
            devices: Vec::new(),
            tabs: Vec::new(),
            memory: Memory::default(),
            tracing: std::env::var_os("TESSERA_TRACE").is_some(),
        };
        for _ in 0..2 + world.random.below(3) {
            let mut device = Device::guest(&world.network);
            device.network.skew_ms = (world.random.below(3) as i64 - 1) * TEN_YEARS_MS;
            if one_writer || world.random.chance(75) {
                device.log_in(&mut world.server).unwrap();
            }
            world.add_device(device);
        }
        world.trace(format_args!("{:?}", world.weather));
        world
    }

    fn add_device(&mut self, device: Device) {
        self.tabs.extend([(); 2].map(|()| Tab {
            device: self.devices.len(),
            round: None,
            editor: None,
            game: None,
            undo: None,
        }));
        self.devices.push(device);
    }

    fn trace(&self, step: std::fmt::Arguments) {
        if self.tracing {
            println!("{step}");
        }
    }

    fn any_tab(&mut self) -> usize {
        self.random.below(self.tabs.len() as u64) as usize
    }

    fn step(&mut self) {
        match self.random.below(100) {
            0..9 => {
                let tab = if self.weather.one_writer { self.random.below(2) as usize } else { self.any_tab() };
                if self.random.below(100) < self.weather.gaming {
                    self.play_a_game(tab)
                } else {
                    self.edit_a_record(tab)
                }
            }
            9..65 => self.advance_a_round(),
            65..97 => self.move_a_message(),
            _ => self.cause_trouble(),
        }
    }

    fn advance_a_round(&mut self) {
        let index = self.any_tab();
        let tab = &mut self.tabs[index];
        let round = tab.round.get_or_insert_with(|| {
            let device = &self.devices[tab.device];
            let (replica, network) = (device.replica(), device.network.clone());
            let mut pace = Pace::at_most(*self.random.pick(&[1, 500, 100_000, 100_000]).unwrap());
            Box::pin(async move { drop(replica.sync(&network, &mut pace).await) })
        });
        for _ in 0..=self.random.below(6) {
            if poll(round.as_mut()).is_ready() {
                tab.round = None;
                break;
            }
        }
    }
}

fn seeds() -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("TESSERA_SEEDS") else { return 0..600 };
    let (first, end) = range.split_once("..").expect("TESSERA_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

/// Says how to repeat the history that a panic ends.
struct Reminder(u64);

impl Drop for Reminder {
    fn drop(&mut self) {
        if std::thread::panicking() {
            // In one piece, since another thread may be failing too.
            let line = format!("seed {0} failed; to see its steps: cargo xtask simulate --seed {0}\n", self.0);
            eprint!("{line}");
        }
    }
}

#[test]
fn devices_converge_and_no_saved_version_is_lost() {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let failed = std::sync::atomic::AtomicBool::new(false);
    std::thread::scope(|scope| {
        for offset in 0..threads {
            let failed = &failed;
            scope.spawn(move || {
                for seed in seeds().skip(offset).step_by(threads) {
                    let outcome = std::panic::catch_unwind(|| {
                        let _reminder = Reminder(seed);
                        let mut world = World::new(seed);
                        // Most faults show in a short history, and a long one costs far more.
                        let longest = if world.random.chance(10) { 900 } else { 300 };
                        for _ in 0..100 + world.random.below(longest) {
                            world.step();
                        }
                        world.calm_down();
                        world.judge();
                    });
                    if failed.fetch_or(outcome.is_err(), std::sync::atomic::Ordering::Relaxed) {
                        break;
                    }
                }
            });
        }
    });
    assert!(!failed.into_inner(), "a history broke a rule");
}
