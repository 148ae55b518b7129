//! These tests read WAV files.

use std::f64::consts::TAU;
use std::io::Cursor;

use hound::SampleFormat::{self, Float, Int};
use hound::{WavSpec, WavWriter};
use tessera_core::random::Random;
use tessera_piano_import::transcribe::RATE;
use tessera_piano_import::wav::{self, LengthWarning};

use crate::{TUNE, assert_heard, line, play_at};

fn encode(samples: &[f32], (sample_rate, channels, bits, sample_format): (u32, u16, u16, SampleFormat)) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let spec = WavSpec { channels, sample_rate, bits_per_sample: bits, sample_format };
    let mut writer = WavWriter::new(&mut file, spec).unwrap();
    for &sample in samples.iter().flat_map(|sample| std::iter::repeat_n(sample, channels.into())) {
        match sample_format {
            Float => writer.write_sample(sample).unwrap(),
            Int => writer.write_sample((sample * 2f32.powi(i32::from(bits) - 1)).round() as i32).unwrap(),
        }
    }
    writer.finalize().unwrap();
    file.into_inner()
}

fn decode_with_warning(file: &[u8]) -> Result<(Vec<f32>, Option<LengthWarning>), String> {
    let mut samples = Vec::new();
    let warning = wav::decode(file, None, |more| samples.extend(more)).map_err(|error| error.to_string())?;
    Ok((samples, warning))
}

fn decode(file: &[u8]) -> Result<Vec<f32>, String> {
    decode_with_warning(file).map(|(samples, warning)| {
        assert_eq!(warning, None);
        samples
    })
}

fn chunk(name: &str, stated_length: usize, body: &[u8]) -> Vec<u8> {
    [name.as_bytes(), &(stated_length as u32).to_le_bytes(), body].concat()
}

/// Makes the format chunk of one channel at 8,000 Hz.
fn format(tag: u16, bits: u16, extra: &[u8]) -> Vec<u8> {
    let fields = [tag, 1, 8000, 0, 1000 * bits, 0, bits / 8, bits].map(u16::to_le_bytes).concat();
    chunk("fmt ", 16 + extra.len(), &[&fields, extra].concat())
}

fn riff(chunks: &[&[u8]]) -> Vec<u8> {
    [b"RIFF\xff\xff\xff\xffWAVE", &chunks.concat()[..]].concat()
}

/// Makes a tenth of a second of a sine wave.
fn sine(hertz: f64, rate: u32) -> Vec<f32> {
    (0..rate / 10).map(|index| 0.5 * (TAU * hertz * f64::from(index) / f64::from(rate)).sin() as f32).collect()
}

#[test]
fn every_format_keeps_its_pitch_level_and_time() {
    let formats =
        [(8_000, 1, 8, Int), (22_050, 1, 32, Int), (44_100, 2, 16, Int), (48_000, 6, 24, Int), (96_000, 2, 32, Float)];
    for format in formats {
        let heard = decode(&encode(&sine(1234.0, format.0), format)).unwrap();
        assert_eq!(heard.len(), RATE as usize / 10, "{format:?}");
        // The resampler may shift the sound by a little, here up to a fifth of a millisecond.
        let fits = |shift_us: i32| {
            let time = |index: usize| index as f64 / f64::from(RATE) + f64::from(shift_us) / 1e6;
            (100..2100).all(|index| (f64::from(heard[index]) - 0.5 * (TAU * 1234.0 * time(index)).sin()).abs() < 0.01)
        };
        assert!((-200..=200).any(fits), "{format:?}");
    }
}

#[test]
fn what_is_too_high_to_keep_does_not_fold_down() {
    let heard = decode(&encode(&sine(13_000.0, 48_000), (48_000, 1, 32, Float))).unwrap();
    assert!(heard[100..2100].iter().all(|sample| sample.abs() < 1e-3));
}

#[test]
fn a_file_is_transcribed() {
    let tune = line(200, 300, &TUNE);
    let file = encode(&play_at(32_000, &tune), (32_000, 2, 16, Int));
    assert!(wav::is_wav(&file[..12]) && !wav::is_wav(b"RIFF\0\0\0\0RMID") && !wav::is_wav(b"RIFF"));
    assert_heard(&wav::transcribe(&file[..], None).unwrap().0, "Melody", &tune);
}

#[test]
fn every_layout_of_the_chunks_gives_the_same_sound() {
    let numbers: Vec<i16> = sine(500.0, 8000).iter().map(|sample| (sample * 32_768.0) as i16).collect();
    let each = |bytes: fn(i16) -> Vec<u8>| numbers.iter().copied().flat_map(bytes).collect::<Vec<u8>>();
    let data = |bytes: &[u8]| chunk("data", bytes.len(), bytes);
    let sound = each(|number| number.to_le_bytes().into());
    let plain = format(1, 16, &[]);
    let whole = data(&sound);
    let streamed = |length| riff(&[&plain, &chunk("data", length, &sound)]);
    let tags = chunk("LIST", 20_000, &[b'x'; 20_000]);
    let lengths = chunk("ds64", 28, &[[0; 8], (sound.len() as u64).to_le_bytes(), [0; 8], [0; 8]].concat()[..28]);
    let long = riff(&[&lengths, &plain, &chunk("data", 0xffff_ffff, &sound), &tags]);
    let extensible = [&[22, 0, 20, 0, 4, 0, 0, 0, 1][..], &[0; 15]].concat();
    let big = b"RIFX\0\0\0\0WAVEfmt \0\0\0\x10\0\x01\0\x01\0\0\x1f\x40\0\0\x3e\x80\0\x02\0\x10data\0\0\x06\x40";
    let files = [
        streamed(0),
        streamed(0x7fff_f000),
        streamed(0xffff_ffff),
        [b"RF64", &long[4..]].concat(),
        [b"BW64", &long[4..]].concat(),
        [&big[..], &each(|number| number.to_be_bytes().into())].concat(),
        riff(&[&format(1, 16, &[0; 34]), &whole, &tags]),
        riff(&[&chunk("bext", 61, &[7; 62]), &plain, &chunk("iXML", 1, b"x\0"), &whole]),
        riff(&[&plain, &chunk("LIST", 3, b"odd"), &whole]),
        riff(&[&format(0xfffe, 32, &extensible), &data(&each(|it| (i32::from(it) << 16).to_le_bytes().into()))]),
        riff(&[&format(3, 64, &[0; 2]), &data(&each(|it| (f64::from(it) / 32_768.0).to_le_bytes().into()))]),
    ];
    let expected = decode(&riff(&[&plain, &whole])).unwrap();
    assert_eq!(expected.len(), RATE as usize / 10);
    for (index, file) in files.iter().enumerate() {
        assert!(wav::is_wav(file) && decode(file).as_ref() == Ok(&expected), "{index}");
    }
}

#[test]
fn telephone_codings_are_expanded() {
    for (tag, byte, level) in [(6, 0xaa, 32_256.0), (6, 0x55, -8.0), (7, 0x00, -32_124.0), (7, 0xef, 132.0)] {
        let heard = decode(&riff(&[&format(tag, 8, &[0; 2]), &chunk("data", 800, &[byte; 800])])).unwrap();
        assert!((heard[1000] * 32_768.0 / level - 1.0).abs() < 0.01, "{tag} {byte}");
    }
}

#[test]
fn a_wrong_length_is_named() {
    let warning = |stated, bytes| {
        decode_with_warning(&riff(&[&format(1, 8, &[]), &chunk("data", stated, &vec![200; bytes])])).unwrap().1
    };
    assert_eq!(warning(8000, 4000), Some(LengthWarning::CutShort { found: 0.5, stated: 1.0 }));
    assert_eq!(warning(4000, 16_000), Some(LengthWarning::Surplus { stated: 0.5 }));
}

#[test]
fn a_bad_file_is_refused_with_the_cause() {
    let sound = chunk("data", 2, &[0; 2]);
    for (file, cause) in [
        (riff(&[&format(1, 16, &[])[..12]]), "header is cut short"),
        (riff(&[&sound]), "no whole format chunk"),
        (riff(&[&format(0x11, 4, &[0; 4]), &sound]), "format IMA ADPCM is not supported"),
        (riff(&[&format(0x1234, 16, &[]), &sound]), "format 0x1234 is not supported"),
        (riff(&[&format(3, 16, &[]), &sound]), "16-bit floats are not supported"),
        (encode(&[0.0], (1, 1, 16, Int)), "1 Hz, is outside the limits of 3,000 to 768,000 Hz"),
        (encode(&[0.0], (8000, 300, 16, Int)), "300, is outside the limits of 1 to 256"),
    ] {
        assert!(decode(&file).unwrap_err().contains(cause), "{cause}");
    }
    let streamed = riff(&[&format(1, 8, &[]), &chunk("data", 0, &[])]);
    let error = wav::decode(&streamed[..], Some(8000 * 901), |_| ()).unwrap_err();
    assert_eq!(error.to_string(), "the recording is longer than 15 minutes");
}

#[test]
fn a_damaged_header_gives_finite_samples_or_a_refusal() {
    let whole = encode(&[0.25; 20], (8_000, 2, 32, Float));
    let refused = (0..150).filter(|&seed| {
        let mut random = Random::new(seed);
        let mut file = whole.clone();
        for _ in 0..3 {
            file[random.below(80) as usize] = [0, 1, 255, random.next_u64() as u8][random.below(4) as usize];
        }
        let outcome = decode_with_warning(&file);
        assert!(outcome.iter().flat_map(|it| &it.0).all(|sample| sample.is_finite()), "seed {seed}");
        outcome.is_err()
    });
    assert!((1..150).contains(&refused.count()));
}
