#![allow(unsafe_code, static_mut_refs)]
pub const NAMES: &[(&str, i32)] = &[
 ("BASE", 15), ("SLOPE", 8), ("BASEMAX", 24), ("DEFBASE", 6), ("FOURBASE", 4), ("RSUR", 5), ("RIDX", 4), ("RPV", 15), ("RCUT", 4),
 ("FUT0", 72), ("FUT1", 55), ("RAZ0", 177), ("RAZ1", 70), ("RAZ2", 8), ("PR0", 131), ("PR1", 74), ("CNT0", 6), ("CNT1", 32), ("KILL", 90), ("KILL2", 50), ("HIST", 64), ("TTB", 128),
 ("IIR", 8), ("ASP", 30), ("VCF", 8), ("NULLD", 999), ("NULLR", 48), ("SOFT", 60), ("SOLVE", 0), ("LEAFDEF", 0), ("SE", 999), ("SEM", 8), ("RDEP", 4),("COUNTER",0),("FUTD",0),
];
#[derive(Clone)]
pub struct Tune(pub [i32; 64]);
impl Default for Tune { fn default() -> Self { let mut t = [0; 64]; for (i, n) in NAMES.iter().enumerate() { t[i] = n.1 } Tune(t) } }
impl Tune { pub fn parse(s: &str) -> Self { let mut t = Self::default(); for kv in s.split(',').filter(|s| !s.is_empty()) { let (k, v) = kv.split_once('=').unwrap(); t.0[idx(k)] = v.parse().unwrap(); } t } }
pub const fn idx(name: &str) -> usize { let mut i = 0; loop { let (a, b) = (NAMES[i].0.as_bytes(), name.as_bytes()); if a.len() == b.len() { let mut j = 0; while j < a.len() && a[j] == b[j] { j += 1 } if j == a.len() { return i } } i += 1 } }
macro_rules! t { ($s:expr, $n:ident) => { $s.tune.0[const { $crate::gomoku::search::tune::idx(stringify!($n)) }] } }
pub(crate) use t;
