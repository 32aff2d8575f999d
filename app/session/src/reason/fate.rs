//! How long each disc stays after two columns, from rollouts that play both with the same draws.

use drop7_arena::Estimate;
use drop7_core::network::Network;
use drop7_core::{Column, Position};

use super::rollout::{Rollout, RolloutPlayer};
use super::tracker::{Subject, Tracker};

/// The drops that a rollout plays after the first.
const HORIZON: usize = 24;
/// Rollouts are doubled from the first number to the second, until some disc's fate differs.
const FEWEST_PAIRS: usize = 48;
const MOST_PAIRS: usize = 192;
/// Some thirty discs are tested at once, so two standard errors would pick some by luck.
const SURE_ERRORS: f64 = 3.5;
/// Median stays that differ by fewer drops are not worth a word.
const LEAST_DROPS: usize = 3;

/// A smaller difference in the share of games that are lost is not worth a word.
const LEAST_RISK: f64 = 0.2;

/// How many drops after the first a disc stays for, before it bursts or opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stay {
    Drops(usize),
    /// The game was lost after that many, with the disc still there.
    UntilLost(usize),
    PastTheHorizon,
}

impl Stay {
    fn drops(self) -> usize {
        match self {
            Self::Drops(drops) | Self::UntilLost(drops) => drops,
            Self::PastTheHorizon => HORIZON + 1,
        }
    }
}

/// A disc that stays longer after the worse column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fate {
    pub(super) subject: Subject,
    /// Its median stay after the better column, and after the worse.
    stays: [Stay; 2],
    /// How many drops longer it stays on average.
    delay: f64,
}

impl Fate {
    /// Whether the better drop itself bursts or opens it.
    pub(super) fn leaves_at_once(&self) -> bool {
        self.stays[0] == Stay::Drops(0)
    }

    /// Such as "stays for 14 more drops, against 3".
    pub(super) fn predicate(&self) -> String {
        let (stays, leaves) = match self.subject.is_gray() {
            true => ("stays gray", "opening"),
            false => ("stays", "bursting"),
        };
        let worse = match self.stays[1] {
            Stay::PastTheHorizon => format!("for over {HORIZON} more drops"),
            stay => format!("for {} more drops", stay.drops()),
        };
        let better = match self.stays[0] {
            Stay::Drops(0) => format!("{leaves} at once"),
            stay => stay.drops().to_string(),
        };
        format!("{stays} {worse}, against {better}")
    }
}

/// A rollout, and how long each subject stayed in it.
pub(super) struct TrackedRollout {
    pub(super) rollout: Rollout,
    departures: Vec<(Subject, usize)>,
}

impl TrackedRollout {
    fn new(position: &Position, rollout: Rollout) -> Self {
        let mut tracker = Tracker::new(position);
        let mut departures = Vec::new();
        for (at, drop) in rollout.drops.iter().enumerate() {
            for step in &drop.turn.steps {
                tracker.follow(step, |subject| departures.push((subject, at)));
            }
        }
        Self {
            rollout,
            departures,
        }
    }

    fn stay(&self, subject: Subject) -> Stay {
        match self.departures.iter().find(|(own, _)| *own == subject) {
            Some(&(_, drops)) => Stay::Drops(drops),
            None if self.rollout.end.is_some() => Stay::PastTheHorizon,
            None => Stay::UntilLost(self.rollout.drops.len() - 1),
        }
    }
}

/// Pairs of rollouts, after a better column and a worse one.
pub struct PairedRollouts {
    position: Position,
    columns: [Column; 2],
    player: RolloutPlayer,
    first_seed: u64,
    pairs: Vec<[TrackedRollout; 2]>,
}

impl PairedRollouts {
    /// Has no pairs yet. Both `columns` are open, and the pairs' seeds count from `first_seed`.
    pub fn new(
        position: &Position,
        columns: [Column; 2],
        network: Option<&Network>,
        first_seed: u64,
    ) -> Self {
        Self {
            position: *position,
            columns,
            player: RolloutPlayer::new(position, network),
            first_seed,
            pairs: Vec::new(),
        }
    }

    /// Plays until there are that many pairs.
    pub fn play(&mut self, pairs: usize) {
        for at in self.pairs.len()..pairs {
            let seed = self.first_seed + at as u64;
            self.pairs.push(self.columns.map(|column| {
                let rollout = self
                    .player
                    .roll_out(&self.position, column, seed, HORIZON + 1);
                TrackedRollout::new(&self.position, rollout)
            }));
        }
    }

    /// Plays until some `wanted` discs surely stay longer, and gives them, most delayed first.
    pub(super) fn find_fates(&mut self, wanted: impl Fn(&Fate) -> bool) -> Vec<Fate> {
        loop {
            self.play(FEWEST_PAIRS.max(2 * self.pairs.len()));
            let fates = Subject::all(&self.position).filter_map(|subject| self.fate(subject));
            let mut fates = Vec::from_iter(fates.filter(&wanted));
            if !fates.is_empty() || self.pairs.len() >= MOST_PAIRS {
                fates.sort_by(|a, b| b.delay.total_cmp(&a.delay));
                return fates;
            }
        }
    }

    /// How many drops longer `subject` stays after the worse column.
    pub fn delay(&self, subject: Subject) -> Estimate {
        let delays = self.pairs.iter().map(|[better, worse]| {
            worse.stay(subject).drops() as f64 - better.stay(subject).drops() as f64
        });
        Estimate::of(&Vec::from_iter(delays))
    }

    fn fate(&self, subject: Subject) -> Option<Fate> {
        let stays = [0, 1].map(|side| {
            let mut stays = Vec::from_iter(self.pairs.iter().map(|pair| pair[side].stay(subject)));
            stays.sort_by_key(|stay| stay.drops());
            stays[stays.len() / 2]
        });
        let delay = self.delay(subject);
        let is_telling = stays[0].drops() + LEAST_DROPS <= stays[1].drops();
        (is_telling && delay.mean > SURE_ERRORS * delay.std_error).then_some(Fate {
            subject,
            stays,
            delay: delay.mean,
        })
    }

    /// A sentence on the drops within which the worse column loses the most games more, if that is sure.
    pub(super) fn risk(&self) -> Option<String> {
        let share = |drops: usize, of: fn([f64; 2]) -> f64| {
            let is_lost = |own: &TrackedRollout| {
                own.rollout.end.is_none() && own.rollout.drops.len() <= drops
            };
            let pairs = self
                .pairs
                .iter()
                .map(|pair| of(pair.each_ref().map(|own| f64::from(is_lost(own)))));
            Estimate::of(&Vec::from_iter(pairs))
        };
        let gaps = (1..=HORIZON)
            .rev()
            .map(|drops| (drops, share(drops, |[better, worse]| worse - better)));
        let (drops, gap) = gaps.max_by(|(_, a), (_, b)| a.mean.total_cmp(&b.mean))?;
        let better = 100.0 * share(drops, |pair| pair[0]).mean;
        let worse = 100.0 * share(drops, |pair| pair[1]).mean;
        let when = match drops {
            1 => "at once".into(),
            _ => format!("within {drops} drops"),
        };
        (gap.mean >= LEAST_RISK && gap.mean > SURE_ERRORS * gap.std_error).then(|| {
            format!("The game is lost {when} in {worse:.0}% of rollouts, against {better:.0}%.")
        })
    }

    /// The mean points that the worse column gives away, with the network's view of each rollout's end.
    pub fn points_lost(&mut self) -> f64 {
        let mut worth = |tracked: &TrackedRollout| {
            let Rollout { drops, end } = &tracked.rollout;
            let points: u32 = drops.iter().map(|drop| drop.turn.points()).sum();
            f64::from(points) + end.map_or(0.0, |end| self.player.choose(&end).1)
        };
        let losses = self
            .pairs
            .iter()
            .map(|[better, worse]| worth(better) - worth(worse));
        Estimate::of(&Vec::from_iter(losses)).mean
    }

    /// The pair in which `fates` come nearest to their medians.
    pub(super) fn typical(&self, fates: &[Fate]) -> &[TrackedRollout; 2] {
        let distance = |pair: &&[TrackedRollout; 2]| -> usize {
            let miss = |fate: &Fate, side: usize| {
                let stay = pair[side].stay(fate.subject);
                stay.drops().abs_diff(fate.stays[side].drops())
            };
            fates.iter().map(|fate| miss(fate, 0) + miss(fate, 1)).sum()
        };
        self.pairs
            .iter()
            .min_by_key(distance)
            .expect("some were played")
    }
}
