//! Tests how the Lab shows a pattern: hexagons, ages, scripts, animations and links, and its progress on a long file.

use tessera_core::random::Random;
use tessera_life::format::{ReadError, Warning};
use tessera_life::lab::protocol::{Command, Density, OpenAs, Problem, Report, Tool};
use tessera_life::raster::{Colours, Shading};

use crate::screen::{Screen, at};

#[test]
fn a_tap_draws_the_hexagon_that_is_shown_there_and_its_neighbours_surround_it() {
    let mut screen = Screen::new(crate::MEMORY);
    screen.send([
        Command::Rule("B1/SH".into()),
        Command::Appearance(Colours::default(), false),
        Command::Zoom(3.0, None),
    ]);
    let mut random = Random::new(1);
    for _ in 0..60 {
        let place = (random.below(640) as f64 + 0.5, random.below(480) as f64 + 0.5);
        screen.drag(Tool::Draw, place, place);
        let near = [(0.0, 0.0), (-1.0, 0.0), (1.0, 0.0), (0.0, -1.0), (0.0, 1.0)];
        let inside = |(x, y): (f64, f64)| ((place.0 + x).clamp(0.0, 639.0), (place.1 + y).clamp(0.0, 479.0));
        assert!(near.into_iter().any(|by| screen.colour(inside(by)) == Colours::default().alive), "{place:?}");
        screen.send([Command::Undo]);
    }
    screen.drag(Tool::Draw, (320.0, 240.0), (320.0, 240.0));
    screen.send([Command::Step, Command::Fit, Command::Zoom(42.0 / 24.0, None)]);
    for turn in 0..6 {
        let (down, across) = (f64::from(turn) * std::f64::consts::FRAC_PI_3).sin_cos();
        let colours = [0.0, 42.0, 84.0].map(|far| screen.colour((320.0 + far * across, 240.0 + far * down)));
        assert_eq!(colours, [Colours::default().dead, Colours::default().alive, Colours::default().dead]);
    }
}

#[test]
fn cells_show_their_age_and_leave_a_trail_until_time_goes_back() {
    let Colours { dead, alive, dying } = Colours::default();
    let mut screen = Screen::new(crate::MEMORY);
    screen.send([Command::Shading(Shading { by_age: true, has_trail: true })]);
    screen.drag(Tool::Draw, at(-1, 0), at(1, 0));
    screen.drag(Tool::Draw, at(9, 9), at(9, 9));
    screen.drag(Tool::Erase, at(9, 9), at(9, 9));
    screen.send(vec![Command::Step; 41]);
    screen.send([Command::Pan((14.0, 0.0))]);
    assert_eq!([at(1, 0), at(1, 1), at(10, 9)].map(|place| screen.colour(place)), [alive, dying, dead]);
    assert!(![dead, alive, dying].contains(&screen.colour(at(2, 0))));
    screen.send([Command::Reset]);
    assert_eq!([at(1, 0), at(1, 1)].map(|place| screen.colour(place)), [dying, dead]);
    screen.send([Command::Shading(Shading::default())]);
    assert_eq!(screen.colour(at(1, 0)), alive);
}

#[test]
fn a_script_sets_the_first_view_the_speed_and_the_labels() {
    let mut screen = Screen::with(concat!(
        "#C [[ THEME Book ZOOM 10 X 3 Y -2 GPS 8 LABELT 0 1 0\n#C LABEL 1 1 12 \"PASTE ]]\\nhere\" ]] ZOOM 3\n",
        "#C [[ LABEL 0 0 -50 \"far\" T 100 ZOOM 2 STEP 64 ]]\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
    ));
    assert_eq!((screen.lab.figures().scale.as_str(), screen.controls.speed), ("10:1", -3));
    let labels: Vec<_> = screen.lab.scene().labels.into_iter().map(|it| (it.text, it.centre)).collect();
    assert_eq!(labels, [("PASTE ]]\nhere".into(), (290.0, 260.0))]);
    assert!(!screen.reports.iter().any(|report| matches!(report.0, Report::Warnings(_))));
    screen.send([Command::Step, Command::Step]);
    assert_eq!(screen.lab.scene().labels, []);

    let screen = Screen::with("x = 1, y = 1\no!\n[[ Z -4 STEP 16 AUTOFIT PASTE 2o! 3 4 ]]");
    assert_eq!((screen.controls.speed, screen.controls.follows), (4, true));
    assert!(screen.reports.contains(&(Report::Warnings(vec![Warning::NotFollowed("PASTE".into())]), vec![])));
}

#[test]
fn an_animation_shows_each_generation_and_one_period_of_an_oscillator() {
    let frames = |pattern: &str| {
        let mut screen = Screen::with(pattern);
        let file = screen.answer(Command::ExportAnimation(false)).1;
        assert_eq!(screen.lab.figures().generation, "0");
        let frames = gif::Decoder::new(file.as_slice()).unwrap().into_iter().map(Result::unwrap);
        frames
            .map(|frame| (frame.delay, frame.buffer.iter().filter(|&&shade| shade == 1).count() / (31 * 31)))
            .collect::<Vec<_>>()
    };
    assert_eq!(frames("2o$o$3bo$2b2o!"), [(7, 6), (7, 8)]);
    assert_eq!(frames("bo$2bo$3o!").len(), 150);
}

#[test]
fn a_link_that_is_too_long_or_cut_short_is_refused() {
    let mut screen = Screen::with("#N Glider\nbo$2bo$3o!");
    let (Report::Copied(link), _) = screen.answer(Command::CopyLink("http://localhost/life/lab".into())) else {
        panic!()
    };
    assert_eq!(Screen::with(&link).rle(), screen.rle());
    for cut in [3, 4, 40] {
        assert_eq!(Screen::with(&link[..link.len() - cut]).problem(), Some(Problem::Unreadable(ReadError::Link)));
    }
    screen.send([Command::Rule("Life:T400,400".into()), Command::Fill(Density::Dense, 1)]);
    assert_eq!(screen.answer(Command::CopyLink(String::new())).0, Report::NothingCopied);
    assert_eq!(screen.problem(), Some(Problem::TooLargeForLink));
}

#[test]
fn a_long_file_shows_its_progress_and_can_be_cancelled() {
    let rle = format!("x = 0, y = 0\n{}!", format!("{}$\n", "ob".repeat(30)).repeat(30_000));
    let list = format!("#Life 1.06\n{}", (0..200_000).map(|x| format!("{x} 0\n")).collect::<String>());
    for (file, population) in [(rle, "900000"), (list, "200000")] {
        let mut screen = Screen::with("3o!");
        screen.lab.apply(Command::Open(OpenAs::Board), file.as_bytes());
        screen.lab.work();
        screen.lab.apply(Command::Zoom(0.5, None), &[]);
        let figures = screen.lab.figures();
        assert!(screen.lab.is_busy() && matches!(figures.progress, Some(1..100)), "{figures:?}");
        assert_eq!((figures.population.as_str(), figures.scale.as_str()), ("3", "12:1"));
        screen.send([Command::Escape]);
        assert_eq!((screen.rle().as_str(), screen.controls.is_busy), ("Pos=0,0 3o!", false));
        screen.give(Command::Open(OpenAs::Board), file.as_bytes());
        assert_eq!(screen.lab.figures().population, population);

        // The turn that builds the tree is the one in which the store grows.
        let mut screen = Screen::with("3o!");
        let used = screen.lab.used_slots();
        screen.lab.apply(Command::Open(OpenAs::Board), file.as_bytes());
        while screen.lab.used_slots() == used {
            screen.lab.work();
        }
        screen.send([Command::Escape]);
        assert_eq!(screen.rle(), "Pos=0,0 3o!");
    }
}
