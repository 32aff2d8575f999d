//! Which boards a beam keeps.

use drop7_core::kernel::KnownBoard;
use drop7_learning::Crowd;
use hashbrown::HashTable;

use crate::planner::features::load;

/// Points of rank. It was tuned on shuffles of the real deal.
const CROWDING: f32 = 15_000.0;

/// Finds equal boards.
#[derive(Default)]
pub(crate) struct BoardSet {
    places: HashTable<u32>,
    pub(crate) boards: Vec<KnownBoard>,
}

impl BoardSet {
    /// Empties it.
    pub(crate) fn clear(&mut self) {
        self.boards.clear();
        self.places.clear();
    }

    /// The board's place, which is the next one if it is new.
    pub(crate) fn insert(&mut self, board: KnownBoard) -> usize {
        let Self { places, boards } = self;
        let entry = places.entry(
            board.hash(),
            |&place| boards[place as usize] == board,
            |&place| boards[place as usize].hash(),
        );
        let place = entry.or_insert_with(|| {
            boards.push(board);
            boards.len() as u32 - 1
        });
        *place.get() as usize
    }
}

/// Sorts a place by its rank, best first, and then by the place itself.
fn key(rank: f32, place: usize) -> u64 {
    let bits = rank.to_bits();
    let descending = if rank.is_sign_negative() {
        bits
    } else {
        !bits & u32::MAX >> 1
    };
    u64::from(descending) << 32 | place as u64
}

/// The places of at most `width` boards, best first.
/// Boards with the same load are one [`Crowd`].
pub(crate) fn select(boards: &[KnownBoard], ranks: &[f32], width: usize) -> Vec<usize> {
    let mut keys = Vec::from_iter(
        ranks
            .iter()
            .enumerate()
            .map(|(place, &rank)| key(rank, place)),
    );
    keys.sort_unstable();
    let mut crowds = [Crowd::default(); 100];
    for own in &mut keys {
        let place = *own as u32 as usize;
        let (discs, hits) = load(&boards[place]);
        let doublings = crowds[discs + hits / 2].join();
        *own = key(ranks[place] - CROWDING * doublings, place);
    }
    if keys.len() > width {
        keys.select_nth_unstable(width);
        keys.truncate(width);
    }
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32 as usize).collect()
}
