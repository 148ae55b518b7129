//! These tests cover skins and the limits on their images.

use tessera_core::random::Random;
use tessera_core::record::Body;
use tessera_piano::hero::Action;
use tessera_piano::record::{decode_skin, encode_skin};
use tessera_piano::skin::{self, Colour, ImageError, Skin, Sprite, Style, Tint};

const HERO: Sprite = Sprite::Hero(Action::Run);

fn png(width: u32, height: u32, remark: Option<&str>) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    if let Some(remark) = remark {
        encoder.add_text_chunk("Comment".into(), remark.into()).unwrap();
    }
    encoder.write_header().unwrap().write_image_data(&vec![9; (width * height) as usize]).unwrap();
    file
}

fn with_boss(png: Vec<u8>) -> Skin {
    let colours = [(Tint::Sky, Colour::parse("#123456").unwrap())].into();
    Skin { style: Style::Neon, colours, images: [(Sprite::Boss, png.into())].into() }
}

fn refusal(body: &Body) -> String {
    decode_skin(body).unwrap_err().to_string()
}

#[test]
fn a_skin_is_stored_whole_and_holds_only_plain_bounded_images() {
    let skin = with_boss(png(256, 10, None));
    let body = encode_skin(&skin, &[]);
    assert_eq!(decode_skin(&body).unwrap().0, skin);
    let sketch = decode_skin(&tessera_piano::record::SKIN.card.unwrap()(&body).unwrap().sketch).unwrap().0;
    assert_eq!((sketch.colours, sketch.images.len()), (skin.colours, 0));

    for image in [png(257, 10, None), png(8, 8, Some("where it was taken")), b"<svg onload=''/>".to_vec()] {
        assert!(refusal(&encode_skin(&with_boss(image), &[])).contains("not a plain PNG of at most 256 x 256"));
    }
    for (from, to, cause) in
        [("neon", "glass", "not a style"), ("#123456", "url(x)", "not a colour"), ("boss", "moon", "has no image")]
    {
        assert!(refusal(&Body::from_json(body.json().replace(from, to)).unwrap()).contains(cause), "{to}");
    }
    assert_eq!(skin::plain_png(&png(8, 8, Some("where it was taken"))), Some(png(8, 8, None)));
}

#[test]
fn a_huge_picture_is_refused_by_its_header() {
    let mut file = png(8, 8, None);
    assert_eq!(skin::size_of(&file), Ok((8, 8)));
    file[16..24].copy_from_slice(&[0, 0, 80, 0, 0, 0, 80, 0]);
    assert_eq!(skin::size_of(&file), Err(ImageError::TooManyPixels));
    assert_eq!(skin::size_of(b"plain words, and no picture"), Err(ImageError::NotAnImage));
}

#[test]
fn files_become_frames_that_stand_on_one_line() {
    assert_eq!(HERO.fit(&[(1200, 300)]).unwrap().size, (512, 128));
    assert_eq!(HERO.fit(&[(20, 40), (40, 10)]).unwrap().places, [((10, 0), (20, 40)), ((40, 30), (40, 10))]);
    assert_eq!(HERO.fit(&[(90, 10)]), Err(ImageError::TooManyFrames));
    assert_eq!(Sprite::Layer(0).fit(&[(4000, 3000)]).unwrap().size, (533, 400));
}

#[test]
fn any_files_are_fitted_within_bounds_and_any_bytes_are_judged() {
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let files: Vec<_> =
            (0..=random.below(8)).map(|_| [0; 2].map(|_| 1 + random.below(8000) as u32).into()).collect();
        for (sprite, fitting) in Sprite::all().filter_map(|sprite| Some((sprite, sprite.fit(&files).ok()?))) {
            let room = sprite.largest();
            let size = fitting.size;
            assert!(size.0 <= room.0 && size.1 <= room.1, "seed {seed}");
            assert!(
                fitting.places.iter().all(|(at, it)| at.0 + it.0 <= size.0 && at.1 + it.1 <= size.1),
                "seed {seed}"
            );
        }
        let whole = png(8, 8, None);
        assert!(!Sprite::Boss.admits(&whole[..seed as usize % whole.len()]), "seed {seed}");
    }
}
