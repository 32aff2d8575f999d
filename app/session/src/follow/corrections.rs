//! Learns where the app's Sequence deal differs from the recorded one.

use std::sync::Arc;

use drop7_core::{Column, Correction, OTHER_TRANSCRIPTION, Sequence};

use crate::{Chooser, Input, InputError, Observation, Session, Sighting};

impl Session {
    /// The app's Sequence deal, with all that this game has shown of it.
    pub fn deal(&self) -> Result<Arc<Sequence>, InputError> {
        if self.corrections.is_empty() {
            return Ok(Sequence::real());
        }
        let deal = Sequence::real().corrected(&self.corrections);
        deal.map(Arc::new).ok_or(InputError::NoSuchDisc)
    }

    /// Where the app was seen to differ from the recorded deal.
    pub fn corrections(&self) -> &[Correction] {
        &self.corrections
    }

    /// Whether it has anything to say of the app's deal that the player has seen or chosen.
    pub(crate) fn knows_the_deal(&self) -> bool {
        let is_from_a_link = self
            .inputs
            .iter()
            .any(|entry| entry.by == Some(Chooser::Link));
        self.real_deal && !is_from_a_link && (self.unlearned || !self.corrections.is_empty())
    }

    /// Takes over what an `earlier` game learned, unless this one has shown otherwise.
    pub(crate) fn inherit(&mut self, earlier: &Self) {
        let mut informed = self.clone();
        informed.corrections.clone_from(&earlier.corrections);
        if self.real_deal && informed.position() == self.position() {
            *self = informed;
        }
    }

    /// Corrects the real deal so that the game, as it is or after a drop in one of `columns`, shows `seen`.
    /// Nothing changes if no few numbers would do that.
    pub fn learn(
        &mut self,
        seen: &Sighting,
        columns: &[Column],
    ) -> Result<Observation, InputError> {
        let is_new = |own: &Correction| self.corrections.iter().all(|old| old.place != own.place);
        let suspected = Vec::from_iter(OTHER_TRANSCRIPTION.into_iter().filter(is_new));
        let deal = self.deal()?;
        let drops_left = self.view()?.clock.drops_left();
        let has_moved = seen.clock.map(|clock| clock.drops_left() != drops_left);
        let mut endings = Vec::new();
        if has_moved != Some(true) {
            endings.push(None);
        }
        if has_moved != Some(false) {
            endings.extend(columns.iter().copied().map(Some));
        }
        let found = deal.explain(
            &self.columns(),
            &endings,
            &|own| seen.shows(own),
            &suspected,
        );
        let Some(found) = found else {
            return Ok(Observation::Unexplained);
        };
        let mut changed = self.clone();
        for correction in found.corrections {
            changed
                .corrections
                .retain(|old| old.place != correction.place);
            if Sequence::real().number_at(correction.place) != Some(correction.number) {
                changed.corrections.push(correction);
            }
        }
        if let Some(column) = found.column {
            changed.enter(Input::Column(column))?;
        }
        *self = changed;
        Ok(Observation::Corrected)
    }
}
