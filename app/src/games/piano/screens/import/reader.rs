//! A file on its way through a worker.

use std::rc::Rc;

use futures_util::lock::Mutex;
use tessera_app::platform::files;
use tessera_app::platform::worker::Link;
use tessera_app::storage::recordings::Recording;
use tessera_piano::{Score, notation};
use tessera_piano_import::arrange::{Choice, Keyboard};
use tessera_piano_import::job::{Arranged, Job, Outline, Report, Source};
use tessera_piano_import::readers::MAX_FILE_BYTES;
use tessera_piano_import::transcribe::{MAX_SECONDS, RATE};
use wasm_bindgen::JsValue;

use super::words;
use crate::games::piano::msg;
use crate::games::piano::screens::sound_files::{self, DecodeError};
use crate::games::piano::screens::words::{decode_error, score_error};

/// The worker ends when this is dropped, whatever it is doing.
struct Reader(Mutex<Turns>);

struct Turns {
    link: Link<Report>,
    /// Answers that are still to come. Whoever asked for the earlier ones has stopped waiting.
    unanswered: usize,
}

impl Reader {
    fn start(name: &str) -> Result<Self, String> {
        Ok(Self(Mutex::new(Turns { link: Link::start(name).ok_or(msg::music_worker_failed())?, unanswered: 0 })))
    }

    async fn ask(&self, job: Job, attachment: &JsValue) -> Result<Report, String> {
        let mut turns = self.0.lock().await;
        turns.link.send(&job, attachment);
        turns.unanswered += 1;
        loop {
            let report = turns.link.next().await.ok_or(msg::music_worker_failed())?;
            turns.unanswered -= 1;
            if turns.unanswered == 0 {
                return Ok(report);
            }
        }
    }

    async fn read(&self, file: &web_sys::File) -> Result<Report, String> {
        // One byte too many lets the reader refuse it.
        let bytes = files::read_start(file, MAX_FILE_BYTES + 1).await.ok_or(msg::file_unreadable())?;
        self.ask(Job::Read, &bytes).await
    }

    /// Also gives the recording's length in seconds.
    async fn listen(&self, file: &web_sys::File, mut progress: impl FnMut(f64)) -> Result<(Report, f64), String> {
        // A worker that has failed says so again at the finish.
        let mut take = async |samples: js_sys::Float32Array, done| {
            let _ = self.ask(Job::Listen, &samples).await;
            progress(done);
        };
        let mut seconds = sound_files::in_slices(file, RATE, MAX_SECONDS, &mut take).await;
        if seconds == Err(DecodeError::Undecodable) {
            self.ask(Job::Forget, &JsValue::NULL).await?;
            seconds = sound_files::in_pieces(file, RATE, MAX_SECONDS, take).await;
        }
        let seconds = seconds.map_err(decode_error)?;
        Ok((self.ask(Job::Finish, &JsValue::NULL).await?, seconds))
    }
}

/// A file whose notes are known.
#[derive(Clone)]
pub struct Opened {
    reader: Rc<Reader>,
    pub name: String,
    pub outline: Outline,
    pub suggested: Choice,
    pub recording: Option<Recording>,
}

impl PartialEq for Opened {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.reader, &other.reader)
    }
}

impl Opened {
    /// `progress` is told the share of a recording that has been heard.
    pub async fn of(
        file: &web_sys::File,
        source: Source,
        keyboard: Keyboard,
        progress: impl FnMut(f64),
    ) -> Result<Self, String> {
        let reader = Reader::start(if source == Source::Sound { "piano-audio" } else { "piano-files" })?;
        let (report, recording) = if source == Source::Sound {
            let (report, seconds) = reader.listen(file, progress).await?;
            (report, Some(Recording::of(file, seconds).await.ok_or(msg::file_unreadable())?))
        } else {
            (reader.read(file).await?, None)
        };
        match (report, reader.ask(Job::Suggest(keyboard), &JsValue::NULL).await?) {
            (Report::Opened(outline), Report::Suggested(suggested)) => {
                Ok(Self { reader: Rc::new(reader), name: files::stem(file), outline, suggested, recording })
            }
            (Report::Refused(error), _) => Err(words::refusal(&error)),
            (Report::NoMusic(cause), _) => Err(words::no_music(cause).into()),
            _ => Err(msg::music_worker_failed().into()),
        }
    }

    pub async fn arrange(&self, choice: Choice) -> Result<(Arranged, Rc<Score>), String> {
        let Report::Arranged(arranged) = self.reader.ask(Job::Arrange(choice), &JsValue::NULL).await? else {
            return Err(msg::music_no_track().into());
        };
        let score = notation::read(&arranged.text).map_err(|error| score_error(&error))?;
        Ok((arranged, Rc::new(score)))
    }
}
