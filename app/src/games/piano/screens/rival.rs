//! An earlier performance to race against, as a ghost.

use std::rc::Rc;

use tessera_piano::record::{self as piano, RESULT};
use tessera_piano::{Hands, Input};

use super::tune::Tune;
use super::words;
use crate::games::piano::msg;
use crate::kit::records::lookup;

#[derive(Clone, PartialEq)]
pub struct Rival {
    /// `None` for one's own.
    owner: Option<String>,
    pub hands: Hands,
    pub inputs: Rc<[Input]>,
    accuracy: u32,
}

impl Rival {
    pub async fn find(tune: &Tune, owner: Option<String>, name: String) -> Result<Self, String> {
        let found = lookup::find(RESULT.id, owner.clone(), name).await?;
        let piano::Recording { heading, inputs, .. } =
            piano::verify(&found.body).map_err(|error| lookup::unreadable(&error))?;
        let (hands, accuracy) = (heading.setup.hands, heading.summary.accuracy);
        if heading.board != tune.board(hands, 100) {
            return Err(msg::piano_other_version().into());
        }
        Ok(Self { owner: owner.filter(|_| found.own.is_none()), hands, inputs: inputs.into(), accuracy })
    }

    pub fn title(&self) -> String {
        self.owner.as_ref().map_or(msg::piano_own_ghost().into(), |owner| msg::piano_ghost_of(owner))
    }

    /// How a race has come out.
    pub fn verdict(&self, accuracy: u32) -> String {
        let say = if accuracy > self.accuracy {
            msg::piano_race_won
        } else if accuracy < self.accuracy {
            msg::piano_race_lost
        } else {
            msg::piano_race_tied
        };
        say(&words::percent(self.accuracy))
    }
}
