//! This test reads Jazz-Soft's test-midi-files from the folder that `TESSERA_MIDI_SET` names. Each file's text says
//! what should be heard.

use tessera_piano_import::readers::ImportError;

use crate::{SCALE, pitches, read};

#[test]
#[ignore = "needs the files"]
fn each_file_gives_what_it_describes() {
    let paths = std::fs::read_dir(std::env::var("TESSERA_MIDI_SET").unwrap()).unwrap().map(|it| it.unwrap().path());
    let mut scales = 0;
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "mid")) {
        let bytes = std::fs::read(&path).unwrap();
        let says = |words| String::from_utf8_lossy(&bytes).contains(words);
        // One file promises the scale but plays only a single key.
        if says("You must hear a C-Major scale") && !says("Playing C5") {
            assert_eq!(pitches(&read(&bytes).unwrap()), SCALE, "{path:?}");
            scales += 1;
        } else if let Err(error) = read(&bytes) {
            assert!(matches!(error, ImportError::NoNotes | ImportError::OnlyDrums) || !says("MThd"), "{path:?}");
        }
    }
    assert!(scales >= 20);
}
