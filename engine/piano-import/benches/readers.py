"""This benchmark compares the notes that `tessera-engine piano import` reads with those of two other readers.

The peers are pretty_midi for MIDI files, and music21 for its own MusicXML corpus.

usage: readers.py PATH_TO_TESSERA_ENGINE [MIDI_FOLDER...]

A file agrees if both sides have the same notes at the same times. music21 takes several minutes, so its answers are
kept in the folder that TESSERA_ORACLE_CACHE names, if that is set.
"""

import bisect
import hashlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TypedDict
from xml.etree import ElementTree

import music21
import pretty_midi

MIDI_FOLDER = "/usr/share/games/openttd/baseset/openmsx"
TOLERANCE_MS = 2.0
EXPANDING_SECONDS = 120
# A tie may bridge this many quarter notes, because the notes of a spread chord are tied across those that follow them.
TIE_GAP = 4

# An onset is a pitch and its start in milliseconds.
Onset = tuple[int, float]
# A reader returns a file's notes, and any messages about the file.
Reader = Callable[[Path], tuple[list[Onset], str]]


class NoAnswer(Exception):
    """The peer has no reading of the file to compare with."""


class Bar(TypedDict):
    """This is one part's bar as music21 reads it. Places are in quarter notes from the bar line."""

    # music21 lengthens a bar for a hairpin or a word that is drawn past the bar line.
    length: float
    # The notes and rests end here. That is past `length` if music21 has cut an overfull bar back to the meter.
    filled: float
    # Each note has a place, a length, a pitch and a tie.
    notes: list[tuple[float, float, int, str]]
    # Each tempo has a place, and a number of quarter notes a minute.
    tempos: list[tuple[float, float]]


class Part(TypedDict):
    bars: list[Bar]
    # These are the bars' indices in the order of playing, or None if music21 cannot expand the repeats.
    route: list[int] | None


def read_bar(measure: music21.stream.Measure, length: float) -> Bar:
    bar: Bar = {"length": length, "filled": 0.0, "notes": [], "tempos": []}
    flat = measure.flatten()
    for item in flat:
        place = float(flat.elementOffset(item))
        if isinstance(item, music21.note.GeneralNote) and not isinstance(item, music21.harmony.Harmony):
            bar["filled"] = max(bar["filled"], place + float(item.quarterLength))
        if isinstance(item, music21.tempo.MetronomeMark) and (item.numberSounding or item.number):
            bar["tempos"].append((place, item.getQuarterBPM()))
        elif isinstance(item, music21.note.NotRest) and not isinstance(item, music21.harmony.Harmony):
            for note in getattr(item, "notes", [item]):
                if isinstance(note, music21.note.Note):
                    tie = note.tie.type if note.tie else ""
                    bar["notes"].append((place, float(item.quarterLength), note.pitch.midi, tie))
    return bar


def give_up(*_: object) -> None:
    raise TimeoutError


def expand(part: music21.stream.Part, measures: list[music21.stream.Measure]) -> list[int] | None:
    """Returns the bars' indices in the order of playing, or None if music21 fails or takes too long.

    This empties the part first, because expanding copies all that is in it. A long score still takes some seconds.
    """
    if not part.recurse().getElementsByClass(music21.repeat.RepeatMark):
        return list(range(len(measures)))
    part.remove([each for each in part.spanners if not isinstance(each, music21.spanner.RepeatBracket)])
    for index, measure in enumerate(measures):
        measure.removeByNotOfClass([music21.repeat.RepeatMark, music21.bar.Barline])
        measure.editorial.place = index
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, EXPANDING_SECONDS)
    try:
        return [measure.editorial.place for measure in part.expandRepeats().getElementsByClass("Measure")]
    except (music21.Music21Exception, TimeoutError):
        return None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def parse(path: Path) -> list[Part]:
    score = music21.converter.parse(path, forceSource=True, storePickle=False)
    score.toSoundingPitch(inPlace=True)
    parts: list[Part] = []
    for part in score.parts:
        measures = list(part.getElementsByClass("Measure"))
        starts = [float(part.elementOffset(measure)) for measure in measures]
        ends = [*starts[1:], starts[-1] + float(measures[-1].highestTime)]
        bars = [read_bar(measure, end - start) for measure, start, end in zip(measures, starts, ends, strict=True)]
        parts.append({"bars": bars, "route": expand(part, measures)})
    return parts


@cache
def parse_once(path: Path) -> list[Part]:
    folder = os.environ.get("TESSERA_ORACLE_CACHE")
    if not folder:
        return parse(path)
    kept = Path(folder, f"{music21.__version__}-{hashlib.sha256(path.read_bytes()).hexdigest()}.json")
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(parse(path)))
    parts: list[Part] = json.loads(kept.read_text())
    return parts


def struck(placed: list[tuple[float, Bar]]) -> Iterator[tuple[int, float]]:
    """Yields the pitch and place of each struck note. A tie's end is struck only if it has nothing to continue."""
    notes = sorted((start + at, length, pitch, tie) for start, bar in placed for at, length, pitch, tie in bar["notes"])
    ends: set[tuple[int, float]] = set()
    open_until: dict[int, float] = {}
    for place, length, pitch, tie in notes:
        continues = (pitch, round(place, 3)) in ends or place <= open_until.get(pitch, -1)
        if tie not in ("stop", "continue") or not continues:
            yield pitch, place
        ends.add((pitch, round(place + length, 3)))
        if tie in ("start", "continue"):
            open_until[pitch] = place + length + TIE_GAP


def timed(parts: list[list[tuple[float, Bar]]]) -> list[Onset]:
    """Converts each part's bars, given with the places where they start, to onsets in milliseconds."""
    placed = [bar for part in parts for bar in part]
    changes = {start + place: tempo for start, bar in placed for place, tempo in bar["tempos"]}
    tempos = sorted(({0.0: 120.0} | changes).items())
    elapsed = [0.0]
    for (start, tempo), (end, _) in pairwise(tempos):
        elapsed.append(elapsed[-1] + (end - start) * 60_000 / tempo)

    def ms(place: float) -> float:
        index = max(bisect.bisect_right(tempos, place, key=lambda change: change[0]) - 1, 0)
        start, tempo = tempos[index]
        return elapsed[index] + (place - start) * 60_000 / tempo

    return [(pitch, ms(place)) for part in parts for pitch, place in struck(part)]


def lay_out(parts: list[Part], route: Sequence[int]) -> list[list[tuple[float, Bar]]]:
    """Starts each bar in all parts at once, and makes it as long as the longest part that has notes in it."""
    starts = [0.0]
    for index in route:
        bars = [part["bars"][index] for part in parts if index < len(part["bars"])]
        sounding = [bar for bar in bars if bar["notes"]] or bars
        starts.append(starts[-1] + max(min(bar["filled"], bar["length"]) for bar in sounding))
    return [
        [(at, part["bars"][i]) for at, i in zip(starts, route, strict=False) if i < len(part["bars"])] for part in parts
    ]


def written_order(parts: list[Part]) -> range:
    return range(max(len(part["bars"]) for part in parts))


def by_music21_as_written(path: Path) -> tuple[list[Onset], str]:
    parts = parse_once(path)
    return timed(lay_out(parts, written_order(parts))), ""


def played_order(part: Part) -> list[int]:
    if part["route"] is None:
        raise NoAnswer("it cannot expand the repeats")
    return part["route"]


def by_music21_with_repeats(path: Path) -> tuple[list[Onset], str]:
    """Uses the top part's order of bars for all parts, because jumps are often written only there."""
    parts = parse_once(path)
    return timed(lay_out(parts, played_order(parts[0]))), ""


def by_music21_unaligned(path: Path) -> tuple[list[Onset], str]:
    """Lets each part keep its own bar lengths and repeats, as music21's own streams do."""
    played = [[part["bars"][i] for i in played_order(part)] for part in parse_once(path)]
    starts = [accumulate((bar["length"] for bar in bars[:-1]), initial=0.0) for bars in played]
    return timed([list(zip(places, bars, strict=False)) for places, bars in zip(starts, played, strict=True)]), ""


def by_pretty_midi(path: Path) -> tuple[list[Onset], str]:
    pitched = [each for each in pretty_midi.PrettyMIDI(str(path)).instruments if not each.is_drum]
    return [(note.pitch, note.start * 1000) for each in pitched for note in each.notes], ""


def by_tessera(engine: str, path: Path) -> tuple[list[Onset], str]:
    done = subprocess.run([engine, "piano", "import", path], capture_output=True, text=True, check=False)
    notes = json.loads(done.stdout)["notes"] if done.returncode == 0 else []
    return [(note["pitch"], note["start_ms"]) for note in notes], " ".join(done.stderr.replace(f"{path}: ", "").split())


def by_tessera_as_written(engine: str, path: Path) -> tuple[list[Onset], str]:
    """Reads a copy of the score that has no repeats and no jumps."""
    data = path.read_bytes()
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            data = archive.read(max(archive.infolist(), key=lambda entry: entry.file_size))
    root = ElementTree.fromstring(data)
    for element in root.iter():
        if element.tag in ("repeat", "ending", "words"):
            element.clear()
        for jump in ("dacapo", "dalsegno"):
            element.attrib.pop(jump, None)
    with tempfile.NamedTemporaryFile() as copy:
        Path(copy.name).write_bytes(ElementTree.tostring(root))
        return by_tessera(engine, Path(copy.name))


def unmatched(these: list[Onset], those: list[Onset]) -> list[Onset]:
    """Returns the notes of the first list that have no partner in the second, in order of time."""
    waiting: dict[int, list[float]] = defaultdict(list)
    for pitch, start in sorted(those, reverse=True):
        waiting[pitch].append(start)
    alone = []
    for pitch, start in sorted(these, key=lambda onset: onset[1]):
        starts = waiting[pitch]
        while starts and starts[-1] < start - TOLERANCE_MS:
            starts.pop()
        if starts and starts[-1] <= start + TOLERANCE_MS:
            starts.pop()
        else:
            alone.append((pitch, start))
    return alone


def compare(peer: str, reader: Reader, oracle: Reader, root: Path, kinds: str) -> None:
    paths = sorted(path for path in root.rglob("*") if path.suffix.lower() in kinds.split())
    agreeing = unanswered = 0
    for path in paths:
        ours, said = reader(path)
        try:
            theirs, remark = oracle(path)
        except NoAnswer as reason:
            unanswered += 1
            print(f"  {path.relative_to(root)}: no answer from {peer}: {reason}")
            continue
        except Exception as error:  # Whatever stops the peer, the file counts as one that differs.
            print(f"  {path.relative_to(root)}: {peer} fails with {error!r}; we read {len(ours)} notes")
            continue
        extra, missing = unmatched(ours, theirs), unmatched(theirs, ours)
        if not extra and not missing:
            agreeing += 1
            continue
        first = min(start for _, start in extra + missing) / 1000
        counts = f"{len(extra)} of our {len(ours)} notes and {len(missing)} of its {len(theirs)} differ"
        print(f"  {path.relative_to(root)}: {counts}, from {first:.2f} s. {remark} {said}".rstrip())
    print(f"{peer}, {root.name}: {agreeing} of {len(paths)} files agree ({agreeing / max(len(paths), 1):.1%})")
    if unanswered:
        answered = len(paths) - unanswered
        share = agreeing / max(answered, 1)
        print(f"  no answer for {unanswered}; {agreeing} of the other {answered} agree ({share:.1%})")


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    ours, as_written = partial(by_tessera, sys.argv[1]), partial(by_tessera_as_written, sys.argv[1])
    for folder in sys.argv[2:] or [MIDI_FOLDER]:
        compare("pretty_midi", ours, by_pretty_midi, Path(folder), ".mid .midi .kar")
    corpus, kinds = Path(music21.common.getCorpusFilePath()), ".mxl .xml .musicxml"
    compare("music21 as written", as_written, by_music21_as_written, corpus, kinds)
    compare("music21 with repeats", ours, by_music21_with_repeats, corpus, kinds)
    compare("music21 with repeats, parts unaligned", ours, by_music21_unaligned, corpus, kinds)


if __name__ == "__main__":
    main()
