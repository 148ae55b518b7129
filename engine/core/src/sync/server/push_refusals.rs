//! Refusals that need the server's storage, and so come after a push has been checked.

use super::check::{CheckedPush, Edit, Proposal};
use crate::record::{Content, Key};
use crate::sync::wire::Problem;

impl CheckedPush {
    /// Rejects each edit that would make a record public and with which `find_problem` finds one.
    pub fn refuse_publications<E>(
        &mut self,
        mut find_problem: impl FnMut(&Key, &Content) -> Result<Option<Problem>, E>,
    ) -> Result<(), E> {
        for change in &mut self.0.changes {
            if let Ok((key, Proposal::Edit(Edit { content: Some(content), .. }))) = &change.checked
                && content.is_public()
                && let Some(problem) = find_problem(key, content)?
            {
                change.checked = Err(problem);
            }
        }
        Ok(())
    }
}
