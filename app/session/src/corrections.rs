//! Learns where the app's Sequence deal differs from the recorded one.

use std::sync::Arc;

use drop7_core::{Column, Correction, OTHER_TRANSCRIPTION, Sequence};

use crate::{Input, InputError, Observation, Session, Sighting};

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

    /// Takes over what an `earlier` game learned, unless this one is under way.
    pub fn inherit(&mut self, earlier: &Self) {
        if self.real_deal && self.inputs.is_empty() {
            self.corrections.clone_from(&earlier.corrections);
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
        let found = deal.explain(&self.columns(), columns, &|own| seen.shows(own), &suspected);
        let Some(found) = found else {
            return Ok(Observation::Unexplained);
        };
        let mut changed = self.clone();
        for correction in found.corrections {
            changed
                .corrections
                .retain(|old| old.place != correction.place);
            changed.corrections.push(correction);
        }
        found
            .column
            .map(|column| changed.enter(Input::Column(column)))
            .transpose()?;
        *self = changed;
        Ok(Observation::Corrected)
    }
}
