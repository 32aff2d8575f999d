//! Which boards a beam keeps.

use drop7_core::kernel::KnownBoard;
use drop7_learning::Crowd;
use hashbrown::HashTable;

use super::beam::Line;
use super::features::load;

/// Points of rank. It was tuned on shuffles of the real deal.
const CROWDING: f32 = 15_000.0;

/// Different boards, each with the best line that reached it.
#[derive(Default)]
pub(crate) struct BoardSet {
    places: HashTable<u32>,
    pub(crate) boards: Vec<KnownBoard>,
    /// For each board, its score and line.
    pub(crate) arrivals: Vec<(u32, Line)>,
}

impl BoardSet {
    /// Empties it.
    pub(crate) fn clear(&mut self) {
        self.boards.clear();
        self.places.clear();
        self.arrivals.clear();
    }

    /// Keeps `arrival` if it scores more than any other at `board`. Returns the board's place.
    #[inline]
    pub(crate) fn insert(&mut self, board: KnownBoard, arrival: (u32, Line)) -> usize {
        let Self {
            places,
            boards,
            arrivals,
        } = self;
        let entry = places.entry(
            board.hash(),
            |&place| boards[place as usize] == board,
            |&place| boards[place as usize].hash(),
        );
        let entry = entry.or_insert_with(|| {
            boards.push(board);
            arrivals.push(arrival);
            boards.len() as u32 - 1
        });
        let place = *entry.get() as usize;
        if arrival.0 > arrivals[place].0 {
            arrivals[place] = arrival;
        }
        place
    }

    /// The places of at most `width` boards, best first.
    /// Boards with the same load are one [`Crowd`].
    pub(crate) fn select(&self, width: usize) -> Vec<usize> {
        let ranks = Vec::from_iter(
            self.arrivals
                .iter()
                .map(|(score, line)| *score as f32 + line.estimate),
        );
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
            let (discs, hits) = load(&self.boards[place]);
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
