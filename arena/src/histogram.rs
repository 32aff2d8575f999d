//! The spread of scores, as text and as a picture.

use std::fmt;

use maud::html;

use crate::Results;

const MOST_BARS: u64 = 16;

/// Counts of games in equal bands of score, from zero up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Histogram {
    band: u64,
    counts: Vec<usize>,
    /// A second player's counts, in the same bands.
    versus: Option<Vec<usize>>,
}

impl Histogram {
    /// Picks a round band width that suits the scores.
    pub fn of(results: &Results) -> Self {
        let players = [Some(results), results.versus()].into_iter().flatten();
        let highest = players
            .flat_map(Results::games)
            .map(|(score, _)| score)
            .max()
            .unwrap_or(0);
        let mut round_widths =
            (3..=18).flat_map(|zeros| [1, 2, 5].map(|lead| lead * 10_u64.pow(zeros)));
        let band = round_widths
            .find(|band| highest / band < MOST_BARS)
            .unwrap_or(u64::MAX);
        let count = |results: &Results| {
            let mut counts = vec![0; (highest / band) as usize + 1];
            for (score, _) in results.games() {
                counts[(score / band) as usize] += 1;
            }
            counts
        };
        Self {
            band,
            counts: count(results),
            versus: results.versus().map(count),
        }
    }

    /// Each band's lower edge in thousands, its count, and that as a part of the largest.
    fn bars(&self, counts: &[usize]) -> impl Iterator<Item = (u64, usize, f64)> {
        let most = self
            .counts
            .iter()
            .chain(self.versus.iter().flatten())
            .copied()
            .fold(1, usize::max) as f64;
        (0..)
            .zip(counts)
            .map(move |(bar, &count)| (bar * (self.band / 1000), count, count as f64 / most))
    }

    /// A bar chart.
    pub fn svg(&self) -> String {
        const PLAYERS: [(&str, &str); 2] = [("First", "#3b6fd4"), ("Second", "#d9822b")];
        let players = Vec::from_iter(std::iter::once(&self.counts).chain(&self.versus));
        let bar_width = 48 / players.len();
        let content = html! {
            @for (player, (counts, (name, colour))) in players.iter().zip(PLAYERS).enumerate() {
                @for (place, (from, count, part)) in self.bars(counts).enumerate() {
                    @let x = 20 + 50 * place + bar_width * player;
                    @let height = (200.0 * part).round();
                    rect x=(x) y=(240.0 - height) width=(bar_width) height=(height) fill=(colour) {}
                    text x=(x + bar_width / 2) y=(235.0 - height) { (count) }
                    @if player == 0 { text x=(x) y="256" { (from) } }
                }
                @if players.len() > 1 {
                    text x={ (35 + 30 * player) "%" } y="16" fill=(colour) { (name) " player" }
                }
            }
            text x="50%" y="280" { "Score, in thousands" }
        };
        drop7_text::svg::document(
            "Games by score",
            [40 + 50 * self.counts.len().max(6), 290],
            content,
        )
    }
}

impl fmt::Display for Histogram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bars(&self.counts).try_for_each(|(from, count, part)| {
            writeln!(
                f,
                "{from:>8}k+ {count:>6} {}",
                "#".repeat((part * 50.0).ceil() as usize)
            )
        })
    }
}
