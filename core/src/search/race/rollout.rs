//! Plays a block of rollouts, with the luck taken out.
//!
//! A rollout does not add up the points that it happens to score. It starts from the one-ply value
//! of its first drop. At each board that it reaches, it adds how far the network's estimate moves
//! when it looks one drop further, as a mean over every disc that could come. Those corrections add
//! up to the one-ply value's error, and no term depends on which disc did come.
//!
//! Rollouts that have met the same boards so far are played as one group. At each chance event a
//! group is shared out over the outcomes in proportion, so early draws are stratified and an early
//! board is valued once.

use std::ops::Range;

use crate::hash::{fraction, hash_words, mix};
use crate::kernel::Planes;
use crate::search::deepening::root::{Root, lead};
use crate::search::tree::lookahead::Successor;
use crate::search::tree::selective::typical_error;
use crate::search::tree::value::slot;
use crate::search::{
    Block, BlockSums, Budget, Decision, Drops, Goal, Lookahead, MAX_DEPTH, Searcher, StopCheck,
    Stopped, Table,
};
use crate::{Clock, Column, Disc};

/// The successors weighed for each drop that is only looked at. Half as many add more noise than
/// they save time.
const SUCCESSORS: f64 = 16.0;
/// The successors weighed for a drop that is played, for each rollout and at most.
const PLAYED_SUCCESSORS: f64 = 32.0;
const MOST_PLAYED_SUCCESSORS: f64 = 256.0;
/// The boards whose mean stands for one with unknown discs, for each rollout and at most.
const REVEALS: usize = 14;
const MOST_REVEALS: usize = 343;

/// Rollouts that have met the same boards so far.
#[derive(Clone)]
struct Group {
    /// Their numbers, among those of all the slices together.
    members: Range<u32>,
    /// The drops that they have made.
    drops: u32,
    /// Whether they may yet lose by the first rise.
    is_at_risk: bool,
}

/// What a random number is for. No two draws of a group share one.
#[derive(Clone, Copy)]
enum Draw {
    PlayedSuccessors,
    Successor,
    Reveals,
    Successors,
    Disc,
    /// The number of the unknown disc in this cell.
    Number(u64),
}

/// The best column for a disc, looking one drop ahead.
#[derive(Clone, Copy)]
struct OnePly {
    column: Column,
    points: f64,
    lead: f64,
}

/// One block under way.
struct Rollouts<'a, 'b> {
    block: &'a Block,
    searcher: &'a mut Searcher,
    goal: &'a Goal,
    table: &'a Table,
    check_stop: &'a mut StopCheck<'b>,
    sums: BlockSums,
}

impl Searcher {
    /// Plays `block`. The table changes how long that takes, and never the sums.
    pub fn roll_out(
        &mut self,
        goal: &Goal,
        block: &Block,
        table: &Table,
        check_stop: &mut StopCheck<'_>,
    ) -> Result<BlockSums, Stopped> {
        let (disc, column) = block.node.first_drop.expect("a block has a first drop");
        let decision = Decision {
            planes: block.node.planes,
            clock: block.node.clock,
            disc,
        };
        let everyone = Group {
            members: 0..Block::SLICES * block.parts.rollouts,
            drops: 0,
            is_at_risk: true,
        };
        let mut rollouts = Rollouts {
            block,
            searcher: self,
            goal,
            table,
            check_stop,
            sums: BlockSums::default(),
        };
        rollouts.drop_disc(&decision, column, &everyone)?;
        Ok(rollouts.sums)
    }
}

impl Rollouts<'_, '_> {
    /// Adds the value of a drop, and follows the ways that it can end.
    fn drop_disc(
        &mut self,
        decision: &Decision,
        column: Column,
        group: &Group,
    ) -> Result<(), Stopped> {
        (self.check_stop)()?;
        let Decision {
            planes,
            clock,
            disc,
        } = *decision;
        let size = self.size(group);
        let discs = [disc];
        let drop = Drops {
            column: Some(column),
            budget: (PLAYED_SUCCESSORS * size).min(MOST_PLAYED_SUCCESSORS),
            ..self.drops(&planes, clock, &discs)
        };
        // These draws are not those that chose the column, which would flatter it.
        self.look_at(&drop, self.seed(Draw::PlayedSuccessors, group));
        let sum = self.lookahead().sums[slot(disc, column.index())];
        if self.is_valued(group) {
            self.sums.points += size * sum.points();
        }
        if group.is_at_risk {
            self.sums.losses += size * sum.game_over();
        }

        // Kernels list successors in different orders.
        let mut successors = self.lookahead().successors.clone();
        successors.sort_by(|a, b| {
            a.planes
                .0
                .cmp(&b.planes.0)
                .then(a.chance.total_cmp(&b.chance))
        });
        let ways = successors
            .into_iter()
            .map(|successor| (successor, successor.chance));
        let drops_left = clock.drops_left() - 1;
        for (successor, mut group) in self.share_out(group, Draw::Successor, ways) {
            group.drops += 1;
            group.is_at_risk &= drops_left > 0 && !successor.planes.has_room_for(drops_left);
            if self.is_valued(&group) || (group.is_at_risk && self.block.parts.plays_to_rise) {
                self.follow(&successor, clock.next_alike(self.goal.rules.mode()), &group)?;
            }
        }
        Ok(())
    }

    /// Adds what showing the successor's unknown discs does to its estimate, and shows them.
    fn follow(
        &mut self,
        successor: &Successor,
        clock: Clock,
        group: &Group,
    ) -> Result<(), Stopped> {
        let Successor {
            planes, estimate, ..
        } = *successor;
        if planes.unknown() != 0 && self.is_valued(group) {
            let size = self.size(group);
            let boards = (REVEALS * size as usize).min(MOST_REVEALS);
            let seed = self.seed(Draw::Reveals, group);
            let network = &self.goal.network;
            let mean = self
                .lookahead()
                .mean_once_revealed_with_seed(network, &planes, clock, boards, seed);
            self.sums.points += size * (mean - estimate);
        }
        self.reveal(planes, clock, group)
    }

    /// Shares the group out over the numbers of one unknown disc after another.
    fn reveal(&mut self, planes: Planes, clock: Clock, group: &Group) -> Result<(), Stopped> {
        let Some((cell, numbers)) = planes.unknown_discs().next() else {
            return self.deal(planes, clock, group);
        };
        let ways = (0..numbers).map(|number| (number, 1.0 / numbers as f64));
        for (number, group) in self.share_out(group, Draw::Number(cell), ways) {
            let mut shown = planes;
            shown.show(cell, number);
            self.reveal(shown, clock, &group)?;
        }
        Ok(())
    }

    /// Adds the board's correction, shares the group out over the next disc, and plays each.
    fn deal(&mut self, planes: Planes, clock: Clock, group: &Group) -> Result<(), Stopped> {
        let Goal { rules, network, .. } = self.goal;
        let ways = rules
            .discs()
            .iter()
            .map(|&disc| (disc, rules.chance_of(disc)));
        let dealt = self.share_out(group, Draw::Disc, ways.clone());
        let dealt_discs = Vec::from_iter(dealt.iter().map(|&(disc, _)| disc));
        let is_valued = self.is_valued(group);
        let tried = if is_valued {
            rules.discs()
        } else {
            &dealt_discs
        };
        self.look_at(
            &self.drops(&planes, clock, tried),
            self.seed(Draw::Successors, group),
        );
        let choices = Vec::from_iter(dealt_discs.iter().map(|&disc| self.one_ply(&planes, disc)));
        if is_valued {
            let lookahead = self.lookahead();
            let mean: f64 = ways
                .map(|(disc, chance)| chance * lookahead.best(&planes, disc).1)
                .sum();
            let correction = mean - lookahead.estimate(network, &planes, clock);
            self.sums.points += self.size(group) * correction;
        }
        for (choice, (disc, group)) in choices.into_iter().zip(dealt) {
            if is_valued {
                // `drop_disc` puts the value of the column played in its place.
                self.sums.points -= self.size(&group) * choice.points;
            }
            let decision = Decision {
                planes,
                clock,
                disc,
            };
            let column = self.choose(decision, choice, &group)?;
            self.drop_disc(&decision, column, &group)?;
        }
        Ok(())
    }

    fn one_ply(&mut self, planes: &Planes, disc: Disc) -> OnePly {
        let lookahead = self.lookahead();
        let (column, points) = lookahead.best(planes, disc);
        let values = planes
            .open_columns()
            .map(|column| lookahead.value(disc, column));
        let lead = lead(values, points);
        OnePly {
            column,
            points,
            lead,
        }
    }

    /// The column that a rollout plays. Its first moves are searched until they are clear.
    fn choose(
        &mut self,
        decision: Decision,
        one_ply: OnePly,
        group: &Group,
    ) -> Result<Column, Stopped> {
        let goal = self.goal;
        let last = self
            .block
            .node
            .budget
            .doublings()
            .saturating_sub(group.drops - 1);
        let is_clear = |lead: f64, doublings: u32| {
            lead >= 4.0 * typical_error(goal.rules.mode()) / f64::from(2 + doublings)
        };
        if last == 0 || is_clear(one_ply.lead, 0) {
            return Ok(one_ply.column);
        }
        let mut root = Root::new(decision, goal.rules.mode());
        for doublings in fourfold_budgets(last) {
            let budget = Budget::doublings_of(doublings as u8);
            for (column, node) in root.selective_round(MAX_DEPTH, budget) {
                let value = self
                    .searcher
                    .evaluate(goal, &node, self.table, self.check_stop)?;
                root.record(budget, column, node, value);
            }
            if doublings > 0 && is_clear(root.lead(), doublings) {
                break;
            }
        }
        Ok(root.best().map_or(one_ply.column, |(column, _)| column))
    }

    /// Gives each way its part of the group, rounded up or down at random so that the mean is
    /// right. Ways that get none of this block's rollouts are left out, and so are the rollouts
    /// that no way takes: their game is over.
    fn share_out<T>(
        &self,
        group: &Group,
        draw: Draw,
        ways: impl Iterator<Item = (T, f64)>,
    ) -> Vec<(T, Group)> {
        let Range {
            start: first,
            end: last,
        } = group.members;
        let offset = fraction(self.seed(draw, group));
        let mut start = first;
        let mut chance_so_far = 0.0;
        let parts = ways.map(|(way, chance)| {
            chance_so_far += chance;
            let end = last.min(first + (chance_so_far * f64::from(last - first) + offset) as u32);
            let members = std::mem::replace(&mut start, end)..end;
            (way, Group { members, ..*group })
        });
        parts.filter(|(_, part)| self.size(part) > 0.0).collect()
    }

    /// How many of the group's rollouts are in this block's slice.
    fn size(&self, group: &Group) -> f64 {
        let start = self.block.parts.slice * self.block.parts.rollouts;
        let end = start + self.block.parts.rollouts;
        group
            .members
            .end
            .min(end)
            .saturating_sub(group.members.start.max(start))
            .into()
    }

    /// Whether the group's next drop is within the horizon.
    fn is_valued(&self, group: &Group) -> bool {
        group.drops < self.block.node.depth.into()
    }

    /// It does not depend on the board, so each column's rollouts get the same draws.
    fn seed(&self, draw: Draw, group: &Group) -> u64 {
        let draw = match draw {
            Draw::PlayedSuccessors => 0,
            Draw::Successor => 1,
            Draw::Reveals => 2,
            Draw::Successors => 3,
            Draw::Disc => 4,
            Draw::Number(cell) => cell << 8,
        };
        let place = group.drops << 8 | self.block.parts.slice;
        mix(hash_words([
            self.block.parts.seed,
            draw,
            group.members.start.into(),
            place.into(),
        ]))
    }

    fn drops<'a>(&self, planes: &'a Planes, clock: Clock, discs: &'a [Disc]) -> Drops<'a> {
        Drops {
            planes,
            clock,
            mode: self.goal.rules.mode(),
            discs,
            column: None,
            budget: SUCCESSORS,
        }
    }

    fn look_at(&mut self, drops: &Drops<'_>, seed: u64) {
        let network = &self.goal.network;
        self.lookahead()
            .evaluate_drops_with_seed(network, drops, seed);
    }

    fn lookahead(&mut self) -> &mut Lookahead {
        &mut self.searcher.selective.lookahead
    }
}

/// The doublings of a move's budgets: one drop, and then a budget that grows fourfold up to `last`.
fn fourfold_budgets(last: u32) -> impl Iterator<Item = u32> {
    let first = if last.is_multiple_of(2) { 2 } else { 1 };
    std::iter::once(0).chain((first..=last).step_by(2))
}
