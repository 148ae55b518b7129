"""This benchmark measures how well `tessera-engine piano import` finds known notes in renders of music21's corpus.

It needs fluidsynth and FluidR3_GM.sf2, and the Python packages music21, pretty_midi, mir_eval and soundfile.

A note counts as found if a note of its pitch starts within 50 ms of it. Ends are ignored. The true top line takes the
highest note at each moment when notes start, unless a higher note is held past that moment. It is compared with the
notes that the engine gives to the right hand. The exit status is 1 if a target is missed.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import mir_eval
import music21
import numpy as np
import pretty_midi
import soundfile

SOUND_FONT = "/usr/share/sounds/sf2/FluidR3_GM.sf2"
RATE = 44_100
SECONDS = 20
TOLERANCE_S = 0.05
TEMPO_TOLERANCE = 0.02
MELODY_TARGET = 0.95
TOP_LINE_TARGET = 0.80
SPEED_TARGET = 5


class Note(NamedTuple):
    start: float
    end: float
    pitch: int


class Clip(NamedTuple):
    work: str
    # The tempo is in quarter notes a minute.
    tempo: int
    # A melody clip plays only the top line of the first part.
    is_melody: bool = False
    # These are the peers' F1 scores: basic-pitch's own decoder for all notes and for the top line, and then spectral
    # flux with pYIN for the top line.
    reference: tuple[float, float, float] | None = None


# No movement is in both sets. Every clip is played on the piano, whatever it was written for.
SETS = {
    "tuning": [
        Clip("bach/bwv10.7", 112, True),
        Clip("bach/bwv153.1", 76, True),
        Clip("ryansMammoth/AcaciaReel", 84, True),
        Clip("ryansMammoth/AdmiralsHornpipe", 72, True),
        Clip("leadSheet/fosterBrownHair", 88, True),
        Clip("haydn/opus1no1/movement2", 126, True),
        Clip("mozart/k155/movement1", 116, True),
        Clip("mozart/k458/movement1", 138, True),
        Clip("handel/rinaldo/Lascia_chio_pianga", 72, True),
        Clip("beethoven/opus18no1/movement1.mxl", 132, True),
        Clip("bach/bwv101.7", 84),
        Clip("bach/bwv269", 108),
        Clip("bach/bwv347", 72),
        Clip("bach/bwv846", 72),
        Clip("schumann_clara/polonaise_op1n1", 96),
        Clip("schumann_clara/polonaise_op1n3", 88),
        Clip("schumann_clara/opus17/movement3", 80),
        Clip("schumann_robert/opus48no2", 100),
        Clip("schubert/Lindenbaum", 72),
        Clip("verdi/laDonnaEMobile", 90),
        Clip("handel/rinaldo/Lascia_chio_pianga", 76),
        Clip("johnson_j_r/lift_every_voice", 108),
        Clip("liliuokalani/aloha_oe", 92),
        Clip("haydn/opus1no1/movement1", 144),
        Clip("haydn/opus74no1/movement3", 148),
        Clip("haydn/opus74no1/movement4", 120),
        Clip("mozart/k80/movement2", 120),
        Clip("mozart/k155/movement3", 112),
        Clip("mozart/k156/movement1", 100),
        Clip("mozart/k458/movement2", 116),
        Clip("beethoven/opus18no1/movement4.mxl", 100),
        Clip("corelli/opus3no1/1grave", 70),
    ],
    "held-out": [
        Clip("bach/bwv66.6", 96, True, (0.97, 0.95, 1.00)),
        Clip("bach/bwv244.62", 80, True),
        Clip("mozart/k545/movement1_exposition", 132, True),
        Clip("leadSheet/berlinAlexandersRagtime", 140, True),
        Clip("ryansMammoth/AmazonHornpipe", 80, True),
        Clip("haydn/opus1no1/movement4", 120, True),
        Clip("bach/bwv66.6", 96, False, (0.86, 0.81, 0.03)),
        Clip("mozart/k545/movement1_exposition", 132, False, (0.78, 0.81, 0.18)),
        Clip("joplin/maple_leaf_rag", 100, False, (0.75, 0.53, 0.04)),
        Clip("chopin/mazurka06-2", 144),
        Clip("cpebach/h186", 72),
        Clip("schumann_clara/polonaise_op1n2", 92),
        Clip("schumann_clara/polonaise_op1n4", 100),
        Clip("schumann_robert/dichterliebe_no2", 70),
        Clip("bach/bwv244.62", 80),
    ],
}


def top_line(notes: list[Note]) -> list[Note]:
    def is_covered(note: Note) -> bool:
        return any(it.pitch > note.pitch and it.start - 1e-3 <= note.start < it.end - 1e-3 for it in notes)

    return [note for note in notes if not is_covered(note)]


def true_notes(clip: Clip) -> list[Note]:
    score = music21.corpus.parse(clip.work)
    lead_in, beat = random.Random(clip.work).uniform(0.0, 0.5), 60 / clip.tempo
    ends: dict[tuple[float, int], float] = {}
    for part in score.parts[:1] if clip.is_melody else score.parts:
        opening = part.measures(0, 64, indicesNotNumbers=True) if part.hasMeasures() else part
        for chord in opening.stripTies().flatten().notes:
            start = round(lead_in + float(chord.offset) * beat, 4)
            # Grace notes and chord symbols have no length.
            if chord.quarterLength > 0 and start < SECONDS - 0.2:
                for pitch in chord.pitches:
                    end = min(start + float(chord.quarterLength) * beat, SECONDS)
                    ends[start, pitch.midi] = max(end, ends.get((start, pitch.midi), 0))
    # One key cannot sound twice at once.
    notes = [
        Note(start, min([end, *(later for later, key in ends if key == pitch and later > start)]), pitch)
        for (start, pitch), end in sorted(ends.items())
    ]
    return top_line(notes) if clip.is_melody else notes


def render(notes: list[Note], wav: Path, program: int = 0) -> None:
    touch, midi, instrument = random.Random(0), pretty_midi.PrettyMIDI(resolution=960), pretty_midi.Instrument(program)
    instrument.notes = [pretty_midi.Note(touch.randint(72, 96), it.pitch, it.start, it.end - 0.002) for it in notes]
    midi.instruments.append(instrument)
    midi.write(str(wav.with_suffix(".mid")))
    command = ["fluidsynth", "-niq", "-g", "0.6", "-r", str(RATE), "-o", "synth.dynamic-sample-loading=1"]
    subprocess.run([*command, "-F", wav, SOUND_FONT, wav.with_suffix(".mid")], check=True, capture_output=True)
    soundfile.write(wav, soundfile.read(wav, frames=SECONDS * RATE)[0], RATE)


def prepare(clip: Clip, folder: Path) -> tuple[Path, list[Note]]:
    wav = folder / f"{clip.work.replace('/', '-')}-{clip.tempo}-{'melody' if clip.is_melody else 'whole'}.wav"
    listing = wav.with_suffix(".json")
    if not listing.exists():
        notes = true_notes(clip)
        render(notes, wav)
        listing.write_text(json.dumps(notes))
    return wav, [Note(*note) for note in json.loads(listing.read_text())]


def f1(truth: list[Note], found: list[Note]) -> float:
    def columns(notes: list[Note]) -> tuple[np.ndarray, np.ndarray]:
        spans = np.array([(max(note.start, 0), max(note.start, 0) + 1) for note in notes])
        return spans, mir_eval.util.midi_to_hz(np.array([note.pitch for note in notes]))

    if not found:
        return 0.0
    measure = mir_eval.transcription.precision_recall_f1_overlap
    return float(measure(*columns(truth), *columns(found), onset_tolerance=TOLERANCE_S, offset_ratio=None)[2])


def transcribe(engine: Path, wav: Path) -> tuple[list[Note], list[Note], float | None]:
    """Returns all notes, the right hand's notes, and the tempo if the engine prints one."""
    run = subprocess.run([engine, "piano", "import", wav], stdout=subprocess.PIPE, check=False)
    listing = json.loads(run.stdout) if run.returncode == 0 else {"notes": []}
    notes = [
        (Note(it["start_ms"] / 1000, (it["start_ms"] + it["duration_ms"]) / 1000, it["pitch"]), it["hand"])
        for it in listing["notes"]
    ]
    return [note for note, _ in notes], [note for note, hand in notes if hand == "right"], listing.get("tempo")


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def report(engine: Path, clips: list[Clip], folder: Path) -> bool:
    """Prints the results, and returns whether every target is met."""
    prepared = [prepare(clip, folder) for clip in clips]
    seconds_before = children_seconds()
    print("| Clip | All notes | Top line | Tempo | True | basic-pitch, all | basic-pitch, top | Flux + pYIN, top |")
    print("|---|---|---|---|---|---|---|---|")
    tops: dict[bool, list[float]] = {True: [], False: []}
    ratios: list[float] = []
    for clip, (wav, truth) in zip(clips, prepared, strict=True):
        found, melody, tempo = transcribe(engine, wav)
        tops[clip.is_melody].append(f1(top_line(truth), melody))
        ratios += [tempo / clip.tempo] if tempo else []
        cells = [
            clip.work + (", melody" if clip.is_melody else ""),
            f"{f1(truth, found):.2f}",
            f"{tops[clip.is_melody][-1]:.2f}",
            f"{tempo:.1f}" if tempo else "",
            str(clip.tempo),
            *([f"{figure:.2f}" for figure in clip.reference] if clip.reference else [""] * 3),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    speed = sum(soundfile.info(wav).duration for wav, _ in prepared) / (children_seconds() - seconds_before)
    results = [
        (f"Single melodies, mean F1 (lowest {min(tops[True]):.3f})", mean(tops[True]), MELODY_TARGET),
        (f"Top line of piano pieces, mean F1 (lowest {min(tops[False]):.3f})", mean(tops[False]), TOP_LINE_TARGET),
        ("Seconds of audio to a second of processor time", speed, SPEED_TARGET),
    ]
    print("\n| Measure | Result | Target | Verdict |\n|---|---|---|---|")
    for name, figure, target in results:
        print(f"| {name} | {figure:.3g} | {target} | {'met' if figure >= target else 'MISSED'} |")
    if ratios:
        same, octave = (
            sum(any(abs(ratio / factor - 1) < TEMPO_TOLERANCE for factor in factors) for ratio in ratios)
            for factors in ([1], [0.5, 2])
        )
        print(f"\nTempo within 2%: {same} of {len(clips)}, and {octave} more at half or double")
    return all(figure >= target for _, figure, target in results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", type=Path, help="the tessera-engine program")
    parser.add_argument("--set", choices=SETS, default="held-out", help="tune on the tuning set only")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the renders between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.cache or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        sys.exit(0 if report(arguments.engine.resolve(), SETS[arguments.set], folder) else 1)


if __name__ == "__main__":
    main()
