//! These tests cover the terrain, the staff, the keyboards and the campaign.

use tessera_piano::hero::{self, Action};
use tessera_piano::notation::read;
use tessera_piano::staff::{self, Symbol};
use tessera_piano::terrain::{self, Tile};
use tessera_piano::{Hand, Hands, Hazard, Key, Level, Run, Setup, StaffPosition, Voice, campaign, replay};

use crate::{built_in, level, score, strokes};

#[test]
fn heights_go_by_the_number_from_the_tonic_without_wrapping() {
    for key in ["C", "G", "Eb"] {
        let blocks = terrain::blocks(&read(&format!("1={key}\n7,, 7, 1 2 #2 3 4 5 6 7 1' 3'' [1 5]")).unwrap());
        assert_eq!(
            blocks.iter().map(|block| block.height).collect::<Vec<_>>(),
            [0, 0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 3, 2]
        );
    }
}

#[test]
fn lengths_make_the_six_kinds_of_block() {
    use Tile::*;
    let blocks = terrain::blocks(&read("2\n10 123 100 10000 12").unwrap());
    let tiles: Vec<Tile> =
        blocks.iter().flat_map(|block| (0..block.tile_count()).map(|index| block.tile(index))).collect();
    let platforms = [LeftCap, Middle, RightCap, LeftCap, Middle, Middle, Middle, RightCap];
    assert_eq!(tiles, [&[Single, StoneA, StoneB, StoneA][..], &platforms, &[StoneA, StoneB]].concat());
}

#[test]
fn the_bass_line_places_obstacles_unless_the_score_does() {
    use Hazard::*;
    let kinds = |level: &Level| level.hazards.iter().map(|it| (it.at, it.what)).collect::<Vec<_>>();
    let both = level("R: 1 2 3 4 5 6 {volley} 7\nL: 1, 5, 3, {monster} 1, 5, -");
    assert_eq!(
        kinds(&both),
        [(0, Monster), (500, Monster), (1000, Beam), (1500, Monster), (2000, Volley), (3000, Volley)]
    );
    assert_eq!(both.chart.cues[both.hazards[5].cue.unwrap()].note.pitch.number(), 48);
    assert_eq!(kinds(&level("L: 5, - 1,")), [(0, Volley), (1000, Beam)]);
    assert_eq!(kinds(&Level::new(&both.score, Setup::new(Hands::Right))), []);
}

#[test]
fn a_lone_melody_is_accompanied_with_its_chords() {
    let level = level("5, | 1 3 2 7, | 4 6 1 - |");
    let pitch = |sound: &tessera_piano::Sound| match sound.voice {
        Voice::Piano { pitch, .. } => (sound.at, pitch.number() % 12),
        Voice::Click { .. } => unreachable!(),
    };
    let heard: Vec<_> = level.backing.iter().map(pitch).collect();
    assert_eq!(
        heard[..9],
        [(500, 0), (1000, 4), (1000, 7), (1500, 7), (2000, 11), (2000, 2), (2500, 5), (3000, 9), (3000, 0)]
    );
    assert_eq!(level.chart.cues.len(), 8);
}

/// Writes each symbol as its accidental, height, stem and value. For example, `#-3u4` is a sharp quarter note three
/// positions below the middle line, with its stem up.
fn engraved(text: &str, hand: Hand) -> String {
    let shown = |symbol: &Symbol| {
        let head = |head: &staff::Head| {
            let sign = head.accidental.map_or("", |alter| ["b", "n", "#"][(alter + 1) as usize]);
            format!("{sign}{}{}", head.height, if head.is_displaced { ">" } else { "" })
        };
        let heads = symbol.heads.iter().map(head).collect::<Vec<_>>().join(",");
        let stem = if heads.is_empty() {
            "r"
        } else if symbol.is_stem_up {
            "u"
        } else {
            "d"
        };
        let is_tied = symbol.heads.iter().any(|head| head.note.end() > symbol.end);
        let signs =
            [(symbol.value.is_dotted, "."), (symbol.value.is_triplet, "t"), (is_tied, "~"), (symbol.beamed[1], "=")];
        format!("{heads}{stem}{}{}", 1 << symbol.value.halvings, signs.map(|it| if it.0 { it.1 } else { "" }).concat())
    };
    staff::engrave(&read(text).unwrap(), hand).iter().map(shown).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_staff_has_the_right_heads_stems_and_accidentals() {
    let cases = [
        ("1=C\n1 6 7 1' | 3 - 5. 0_ | 5' - - - |", "-6u4 -1u4 0d4 1d4 -4u2 -2u4. r8 5d1"),
        ("1=C\n#4 #4 4 #4~ | #4 #4 b7 4' |", "#-3u4 -3u4 n-3u4 #-3u4~ -3u4 #-3u4 b0d4 4d4"),
        ("1=C\n1 -~ (3: 1 2 3)_ 0 |", "-6u2~ -6u8t= -5u8t= -4u8t r4"),
        ("1=D\n3 b3 3 7 |", "-3u4 n-3u4 #-3u4 1d4"),
        ("1=F\n4 #4 0 0 | 0 0 0 0 | 1", "0d4 n0d4 r2 r1 -3u4"),
        ("1=C\n(5 3')_ (3: 1 2 3)_ 1_ 0_ [1 2 3] |", "-2d8= 3d8 -6u8t= -5u8t= -4u8t -6u8 r8 -6,-5>,-4u4"),
    ];
    for (text, symbols) in cases {
        assert_eq!(engraved(text, Hand::Right), symbols, "{text}");
    }
    assert_eq!(engraved("1=C\nL: 1 2, 5,, -", Hand::Left), "6d4 0d4 -4u2");
    let signature =
        |letter, alter, hand| staff::signature(Key::new(letter, alter, 4).unwrap(), hand).collect::<Vec<_>>();
    assert_eq!(signature('D', 0, Hand::Right), [(4, 1), (1, 1)]);
    assert_eq!(signature('B', -1, Hand::Left), [(-2, -1), (1, -1)]);
}

#[test]
fn the_hero_jumps_lands_stumbles_and_acts_as_the_keys_say() {
    use Action::*;
    let level = level("R: 1 5 7 - | - - - - |\nL: 0 0 0 0 | 1, {beam} 5, 1, - |");
    let keys = strokes(&[(0, 60, 9), (500, 67, 9), (2000, 48, 9), (2500, 55, 9), (3000, 48, 900)]);
    let at = |now: i32| {
        let mut run = tessera_piano::Run::new(level.chart.clone());
        for &key in keys.iter().filter(|key| key.at <= now) {
            run.input(key);
        }
        run.advance(now);
        hero::stance(&level, run.judge(), now.into())
    };
    let times = [490, 630, 800, 1100, 1200, 1900, 2100, 2700, 3700, 4100];
    assert_eq!(times.map(|now| at(now).action), [Run, Jump, Land, Run, Stumble, Run, Attack, Slide, Shield, Cheer]);
    assert_eq!([490, 800, 1100, 1900].map(|now| at(now).height), [0.0, 2.0, 2.0, 3.0]);
    assert!(at(700).height > 2.0);
}

#[test]
fn a_keyboard_starts_on_c_or_on_the_lowest_note() {
    let stretch = |music| level(music).key_ranges.iter().map(|it| (it.low, it.shown)).collect::<Vec<_>>();
    assert_eq!(stretch("R: 3 5 3'\nL: 5,, 1,"), [(StaffPosition::MIDDLE_C, 10), (StaffPosition(18), 8)]);
    assert_eq!(stretch("#4 7'"), [(StaffPosition(31), 11)]);
}

#[test]
fn every_built_in_note_has_a_key_of_its_own() {
    for (name, level) in built_in() {
        for cue in &level.chart.cues {
            let key_range = level.key_range(cue.note.hand).unwrap();
            assert!(
                key_range
                    .slot(cue.note.pitch)
                    .is_some_and(|slot| key_range.is_used(slot) && slot < 2 * key_range.shown as usize),
                "{name}"
            );
        }
    }
}

#[test]
fn three_worlds_grow_denser_and_each_ends_in_a_boss() {
    let pace = |song: &campaign::Song| {
        let score = read(song.text).unwrap();
        let chart = Level::new(&score, Setup::new(score.hand_choices()[0])).chart;
        (chart.cues.len() as f64 / f64::from(chart.span.end), chart.fights.len())
    };
    let worlds: Vec<Vec<(f64, usize)>> = campaign::worlds().map(|songs| songs.iter().map(pace).collect()).collect();
    let paces: Vec<f64> = worlds.iter().map(|world| world.iter().map(|song| song.0).sum()).collect();
    assert!(paces.len() == 3 && paces.is_sorted(), "{paces:?}");
    for world in &worlds {
        assert_eq!(world.iter().map(|song| song.1).collect::<Vec<_>>(), [0, 0, 0, 0, 1]);
    }
    assert_eq!(campaign::after(campaign::LESSON.id).unwrap().id, "ode-to-joy");
}

#[test]
fn a_score_of_50_000_notes_becomes_a_level_and_is_played() {
    let long = score(&format!("R: {}\nL: {}", "(1 2 3 4 5 6 7 1')_ |".repeat(5000), "1, - 5, - |".repeat(5000)));
    let level = Level::new(&long, Setup::new(Hands::Both));
    assert_eq!((level.blocks.len(), level.hazards.len()), (40_000, 10_000));
    assert_eq!(Run::of(level.chart.clone(), &replay::perfect(&level.chart)).judge().summary().combo, 50_000);
}
