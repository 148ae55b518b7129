//! This test compares the model's output with onnxruntime's. `network.py` writes the expected values.

use tessera_piano_import::transcribe::model::{KEYS, Model, WINDOW};

/// This step reaches both the first frame and the last.
const FRAME_STEP: usize = 9;

/// The test signal is three sawtooth waves that come in one by one, over a chirp that leaves no bin empty.
fn sample(index: usize) -> f32 {
    let ramp = |count: usize, period: usize| (count % period) as f64 / period as f64 - 0.5;
    let saw = |(start, period)| if index >= start { ramp(index, period) } else { 0.0 };
    let saws: f64 = [(0, 200), (9_000, 67), (27_500, 21)].map(saw).iter().sum();
    (0.2 * saws + 0.02 * ramp(index * index, 10_007)) as f32
}

#[test]
fn the_model_agrees_with_onnxruntime() {
    let model = Model::default();
    let heard = model.activations(&model.spectrum(&(0..WINDOW).map(sample).collect::<Vec<_>>()));
    let rows = [&heard.starting, &heard.sounding].into_iter().flat_map(|all| all.chunks(KEYS).step_by(FRAME_STEP));
    let (ours, theirs): (Vec<_>, _) = (rows.flatten().collect(), include_bytes!("network.bin").as_chunks().0);
    assert_eq!(ours.len(), theirs.len());
    for (index, (ours, &theirs)) in ours.into_iter().zip(theirs).enumerate() {
        let theirs = f32::from(u16::from_le_bytes(theirs)) / 65_535.0;
        assert!((ours - theirs).abs() < 5e-4, "value {index} is {ours}, not {theirs}");
    }
}
