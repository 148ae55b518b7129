//! Opening a file and setting a rule may take a while, because the file is long or the page must look for a rule among
//! the player's records. Such requests wait in a queue, and the Lab goes on answering meanwhile.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::pin::Pin;
use std::rc::Rc;

use super::Lab;
use super::protocol::{OpenAs, Problem, Report};
use crate::format::{self, ParsedPattern, Pattern, Progress, ReadError};
use crate::rule::{Rule, RuleFiles};

pub enum Request {
    Open(Rc<[u8]>, OpenAs),
    Rule(String),
}

/// This is how far the search for the first request's rule has come.
#[derive(Default)]
enum RuleSearch {
    #[default]
    NotNeeded,
    Needed(String),
    Asked(String),
    Answered(Option<String>),
}

type Parsing = Pin<Box<dyn Future<Output = Result<ParsedPattern, ReadError>>>>;

#[derive(Default)]
pub struct Requests {
    queue: VecDeque<Request>,
    /// The other fields belong to the first request.
    parsing: Option<Parsing>,
    /// A long file waits here for one turn, so that a Cancel that was pressed while its tree was built still counts.
    built: Option<Pattern>,
    progress: Progress,
    search: Rc<RefCell<RuleSearch>>,
}

impl Requests {
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn has_work(&self) -> bool {
        !self.is_empty() && !matches!(*self.search.borrow(), RuleSearch::Asked(_))
    }

    pub fn percent(&self) -> Option<u8> {
        self.progress.percent()
    }

    /// Returns the name of the rule to ask the page for, if the last attempt has missed one. That attempt is void.
    fn take_needed_rule(&mut self) -> Option<String> {
        let mut search = self.search.borrow_mut();
        let RuleSearch::Needed(name) = &*search else { return None };
        let name = name.clone();
        *search = RuleSearch::Asked(name.clone());
        self.parsing = None;
        Some(name)
    }

    fn finish_first(&mut self) {
        self.queue.pop_front();
        *self = Self { queue: std::mem::take(&mut self.queue), ..Self::default() };
    }
}

impl Lab {
    /// A short request that need not wait is done at once.
    pub(super) fn request(&mut self, request: Request) {
        self.requests.queue.push_back(request);
        if self.requests.queue.len() == 1 {
            self.work_on_request();
        }
    }

    pub(super) fn supply_rule(&mut self, name: &str, text: &[u8]) {
        let is_awaited = matches!(&*self.requests.search.borrow(), RuleSearch::Asked(asked) if asked == name);
        if is_awaited {
            self.requests
                .search
                .replace(RuleSearch::Answered((!text.is_empty()).then(|| String::from_utf8_lossy(text).into())));
            self.work_on_request();
        }
    }

    /// The board's own rule file keeps its name while the player changes the grid or pastes. For a file that is opened,
    /// it counts only if the player has none of that name.
    fn rule_files(&self, prefers_board: bool) -> RuleFiles {
        let search = self.requests.search.clone();
        let of_board = self.universe.runner.rule().file().cloned();
        let attached = of_board.clone().filter(|_| prefers_board);
        let find = move |name: &str| {
            let mut search = search.borrow_mut();
            let RuleSearch::Answered(text) = &*search else {
                *search = RuleSearch::Needed(name.into());
                return None;
            };
            text.clone().or_else(|| Some(of_board.as_ref().filter(|file| file.name() == name)?.text().into()))
        };
        RuleFiles { attached, finder: Some(Rc::new(find)) }
    }

    pub(super) fn work_on_request(&mut self) {
        let result = match self.requests.queue.front() {
            None => return,
            Some(Request::Rule(text)) => self.try_rule(&text.clone()),
            Some(Request::Open(bytes, open_as)) => self.try_file(bytes.clone(), *open_as),
        };
        if let Some(result) = result {
            self.requests.finish_first();
            self.finish_command(result);
        }
    }

    /// Tells whether the request must wait for a rule, and then asks for that.
    fn asks_for_rule(&mut self) -> bool {
        let needed = self.requests.take_needed_rule();
        needed.map(|name| self.report(Report::RuleNeeded(name))).is_some()
    }

    fn try_rule(&mut self, text: &str) -> Option<Result<(), Problem>> {
        let rule = Rule::parse_with(&self.with_grid_size(text), &self.rule_files(true));
        (!self.asks_for_rule()).then(|| self.set_rule(rule.map_err(Problem::BadRule)?))
    }

    fn try_file(&mut self, bytes: Rc<[u8]>, open_as: OpenAs) -> Option<Result<(), Problem>> {
        if let Some(pattern) = self.requests.built.take().filter(|built| built.board.tree == self.kept.incoming) {
            return Some(self.open(pattern, open_as));
        }
        let mut parsing = self.requests.parsing.take().unwrap_or_else(|| {
            let forced = self.forced_rule(open_as);
            let files = self.rule_files(forced.is_some());
            Box::pin(format::parse(bytes.clone(), forced, files, self.requests.progress.clone()))
        });
        let parsed = format::resume(parsing.as_mut());
        self.requests.parsing = parsed.is_none().then_some(parsing);
        if self.asks_for_rule() {
            return None;
        }
        Some(match parsed? {
            Ok(parsed) => match self.build(&parsed) {
                Ok(pattern) if self.requests.percent().is_some() => {
                    self.requests.built = Some(pattern);
                    return None;
                }
                built => built.and_then(|pattern| self.open(pattern, open_as)),
            },
            Err(ReadError::OnlyRule) => self.open_rule_file(&bytes, open_as),
            Err(error) => Err(Problem::Unreadable(error)),
        })
    }
}
