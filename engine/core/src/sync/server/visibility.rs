//! Who may see a record. Only an act of its owner publishes it, and of two acts that race, private wins.

use super::check::Edit;
use super::writer::WriteResult;
use super::{AccountWriter, Ledger};
use crate::record::{Content, Key, Publication, Visibility, rank};
use crate::sync::Version;

impl Edit {
    /// Returns the publication of the version that the edit was made from. If that version is forgotten, it returns the
    /// record's current publication.
    fn publication_at_base(&self, key: &Key, head: Option<&Version>) -> Option<Publication> {
        let head = head?;
        head.at_base(key, self.base).map_or(head.publication(key), |base| base.publication)
    }

    /// Fills in the visibility and the publication, which a simple client leaves out. The edit gets the publication
    /// `new` if it turns out to publish the record.
    pub(super) fn complete_visibility(&mut self, key: &Key, head: Option<&Version>, new: Publication) {
        let at_base = self.publication_at_base(key, head);
        if let Some(content) = &mut self.content
            && (content.is_public() || !self.states_visibility && at_base.is_some())
        {
            content.visibility = Visibility::Public;
            content.publication = content.publication.or(at_base).or(Some(new));
        }
    }

    /// Whether the edit takes the record out of public view.
    pub(super) fn withdraws(&self, key: &Key, head: Option<&Version>) -> bool {
        let hides = self.states_visibility && !self.content.as_ref().is_some_and(Content::is_public);
        let is_about_base = self.base.is_some() && self.intent.moved_to.is_none();
        self.intent.withdraws || hides && is_about_base && self.publication_at_base(key, head).is_some()
    }
}

impl<L: Ledger> AccountWriter<'_, L> {
    /// Publishes a private record, as an edit that its owner's devices will pull, unless the publication has been
    /// withdrawn.
    pub fn publish(&mut self, key: &Key, publication: Publication) -> WriteResult<(), L> {
        let Some(head) = self.read(key)?.filter(|head| !head.is_public()) else { return Ok(()) };
        let Some(content) = head.content.clone() else { return Ok(()) };
        if self.ledger.is_withdrawn(publication)? {
            return Ok(());
        }
        let content = Content { visibility: Visibility::Public, publication: Some(publication), ..content };
        let public = Version::new(self.account.next_rev(self.server), Some(content));
        self.write(key, Some(&head), public.superseding(&head), false, None).map(drop)
    }

    /// Makes a public record private, as an edit that its owner's devices will pull. Returns whether it was public.
    pub fn unpublish(&mut self, key: &Key) -> WriteResult<bool, L> {
        let Some(head) = self.read(key)? else { return Ok(false) };
        let Some(publication) = head.publication(key) else { return Ok(false) };
        self.write_private(key, &head)?;
        self.withdraw(publication)?;
        Ok(true)
    }

    /// Ends a publication for good, under whichever names it has by now.
    pub fn withdraw(&mut self, publication: Publication) -> WriteResult<(), L> {
        if !self.ledger.is_withdrawn(publication)? {
            self.ledger.note_withdrawn(publication)?;
            self.account.count_withdrawal();
        }
        for key in self.ledger.published_by(publication)? {
            if let Some(head) = self.read(&key)? {
                self.write_private(&key, &head)?;
            }
        }
        Ok(())
    }

    pub(super) fn unpublish_results(&mut self) -> WriteResult<(), L> {
        for kind in self.server.kinds.ranked() {
            for name in self.ledger.public_names(kind)? {
                self.unpublish(&Key { kind: kind.into(), name })?;
            }
        }
        Ok(())
    }

    /// Carries out an edit's withdrawal, if it has one, and nothing else of it.
    pub(super) fn withdraw_for(&mut self, key: &Key, edit: &Edit) -> WriteResult<(), L> {
        let Some(head) = self.read(key)?.filter(|head| edit.withdraws(key, Some(head))) else { return Ok(()) };
        // A private or deleted record gets a new version too, so that a publication that is still on its way loses.
        self.write_private(key, &head)?;
        let ended = [edit.publication_at_base(key, Some(&head)), head.publication(key)];
        for publication in ended.into_iter().flatten() {
            self.withdraw(publication)?;
        }
        Ok(())
    }

    fn write_private(&mut self, key: &Key, head: &Version) -> WriteResult<(), L> {
        let private = Version::new(self.account.next_rev(self.server), head.content.clone().map(Content::into_private));
        self.has_withdrawn = true;
        self.write(key, Some(head), private.superseding(head), true, None).map(drop)
    }

    /// Whether a change may be public. It may not if its publication has been withdrawn, or if it is a ranked result
    /// and the player has left the leaderboards by a change that this client has not seen.
    pub(super) fn may_publish(
        &mut self,
        key: &Key,
        head: Option<&Version>,
        publication: Publication,
    ) -> WriteResult<bool, L> {
        if self.ledger.is_withdrawn(publication)? {
            return Ok(false);
        }
        if let Some(cursor) =
            self.cursor.filter(|_| self.server.kinds.is_ranked(&key.kind) && !head.is_some_and(Version::is_public))
            && let Some(consent) = self.read(&rank::opt_in_key())?
        {
            return Ok(rank::has_opted_in(consent.content.as_ref()) || consent.rev.count <= cursor.count);
        }
        Ok(true)
    }
}
