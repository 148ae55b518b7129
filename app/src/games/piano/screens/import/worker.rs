//! Has a worker read a file, and then arrange it as often as the player likes.

use std::rc::Rc;

use futures_util::lock::Mutex;
use tessera_app::platform::files;
use tessera_app::platform::worker::Link;
use tessera_app::storage::recordings::Recording;
use tessera_piano::notation;
use tessera_piano_import::arrange::{Choice, Keyboard};
use tessera_piano_import::job::{Job, Outline, Report, Source};
use tessera_piano_import::readers::MAX_FILE_BYTES;
use tessera_piano_import::transcribe::{MAX_SECONDS, RATE};
use wasm_bindgen::JsValue;

use super::wording;
use crate::games::piano::model::import::Answer;
use crate::games::piano::msg;
use crate::games::piano::screens::audio::decoding::{self, DecodeError};
use crate::games::piano::screens::wording::score_error;

/// The worker ends when this is dropped, whatever it is doing.
struct ImportWorker(Mutex<Connection>);

struct Connection {
    link: Link<Report>,
    /// The number of answers that are still to come. Whoever asked for all but the last has stopped waiting.
    unanswered: usize,
}

impl ImportWorker {
    fn start(name: &str) -> Result<Self, String> {
        let link = Link::start(name).ok_or(msg::music_worker_failed())?;
        Ok(Self(Mutex::new(Connection { link, unanswered: 0 })))
    }

    async fn ask(&self, job: Job, attachment: &JsValue) -> Result<Report, String> {
        let mut connection = self.0.lock().await;
        connection.link.send(&job, attachment);
        connection.unanswered += 1;
        loop {
            let report = connection.link.next().await.ok_or(msg::music_worker_failed())?;
            connection.unanswered -= 1;
            if connection.unanswered == 0 {
                return Ok(report);
            }
        }
    }

    async fn read_score(&self, file: &web_sys::File) -> Result<Report, String> {
        // One byte over the limit is enough for the worker to refuse a file that is too large.
        let bytes = files::read_start(file, MAX_FILE_BYTES + 1).await.ok_or(msg::file_unreadable())?;
        self.ask(Job::Read, &bytes).await
    }

    /// Returns the worker's report, and the recording's length in seconds.
    async fn transcribe(&self, file: &web_sys::File, mut progress: impl FnMut(f64)) -> Result<(Report, f64), String> {
        // A failure is ignored here, because the worker reports it again at the finish.
        let mut take = async |samples: js_sys::Float32Array, done| {
            let _ = self.ask(Job::Listen, &samples).await;
            progress(done);
        };
        let mut seconds = decoding::decode_in_slices(file, RATE, MAX_SECONDS, &mut take).await;
        if seconds == Err(DecodeError::Undecodable) {
            self.ask(Job::Forget, &JsValue::NULL).await?;
            seconds = decoding::decode_whole_in_pieces(file, RATE, MAX_SECONDS, take).await;
        }
        let seconds = seconds.map_err(DecodeError::message)?;
        Ok((self.ask(Job::Finish, &JsValue::NULL).await?, seconds))
    }
}

/// A file whose notes are known.
#[derive(Clone)]
pub struct OpenedFile {
    worker: Rc<ImportWorker>,
    pub name: String,
    pub outline: Outline,
    pub suggested: Choice,
    pub recording: Option<Recording>,
}

impl PartialEq for OpenedFile {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.worker, &other.worker)
    }
}

impl OpenedFile {
    /// `progress` is told the share of a recording that has been transcribed.
    pub async fn open(
        file: &web_sys::File,
        source: Source,
        keyboard: Keyboard,
        progress: impl FnMut(f64),
    ) -> Result<Self, String> {
        let worker = ImportWorker::start(if source == Source::Sound { "piano-audio" } else { "piano-files" })?;
        let (report, recording) = if source == Source::Sound {
            let (report, seconds) = worker.transcribe(file, progress).await?;
            (report, Some(Recording::of(file, seconds).await.ok_or(msg::file_unreadable())?))
        } else {
            (worker.read_score(file).await?, None)
        };
        match (report, worker.ask(Job::Suggest(keyboard), &JsValue::NULL).await?) {
            (Report::Opened(outline), Report::Suggested(suggested)) => {
                Ok(Self { worker: Rc::new(worker), name: files::stem(file), outline, suggested, recording })
            }
            (Report::Refused(error), _) => Err(wording::refusal(&error)),
            (Report::NoMusic(cause), _) => Err(wording::no_music(cause).into()),
            _ => Err(msg::music_worker_failed().into()),
        }
    }

    pub async fn arrange(&self, choice: Choice) -> Answer {
        let Report::Arranged(arranged) = self.worker.ask(Job::Arrange(choice), &JsValue::NULL).await? else {
            return Err(msg::music_no_track().into());
        };
        let score = notation::read(&arranged.text).map_err(|error| score_error(&error))?;
        Ok((arranged, Rc::new(score)))
    }
}
