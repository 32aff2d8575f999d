//! The spread of scores, as text and as a picture.

use std::fmt;

use crate::Results;

const MOST_BARS: u64 = 16;

/// Counts of games in equal bands of score, from zero up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Histogram {
    band: u64,
    counts: Vec<usize>,
}

impl Histogram {
    /// Picks a round band width that suits the scores.
    pub fn of(results: &Results) -> Self {
        let scores = || results.records.values().map(|record| record.score);
        let highest = scores().max().unwrap_or(0);
        let mut round_widths =
            (3..=18).flat_map(|zeros| [1, 2, 5].map(|lead| lead * 10_u64.pow(zeros)));
        let band = round_widths.find(|band| highest / band < MOST_BARS).unwrap_or(u64::MAX);
        let mut counts = vec![0; (highest / band) as usize + 1];
        for score in scores() {
            counts[(score / band) as usize] += 1;
        }
        Self { band, counts }
    }

    /// Each band's lower edge in thousands, its count, and that as a part of the largest.
    fn bars(&self) -> impl Iterator<Item = (u64, usize, f64)> {
        let most = self.counts.iter().copied().max().unwrap_or(0).max(1) as f64;
        (0..)
            .zip(&self.counts)
            .map(move |(bar, &count)| (bar * (self.band / 1000), count, count as f64 / most))
    }

    /// A bar chart.
    pub fn svg(&self) -> String {
        let width = 40 + 50 * self.counts.len().max(6);
        let bar = |(place, (from, count, part)): (usize, (u64, usize, f64))| {
            let (x, height) = (20 + 50 * place, 200.0 * part);
            format!(
                r##"<rect x="{x}" y="{:.1}" width="48" height="{height:.1}" fill="#3b6fd4"/><text x="{}" y="{:.1}">{count}</text><text x="{x}" y="256">{from}</text>"##,
                240.0 - height,
                x + 24,
                235.0 - height,
            )
        };
        let bars: Vec<String> = self.bars().enumerate().map(bar).collect();
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} 290" width="{width}" font-family="sans-serif" font-size="12" text-anchor="middle">
<title>Games by score</title><rect width="100%" height="100%" fill="white"/>
{}
<text x="50%" y="280">Score, in thousands</text></svg>
"#,
            bars.join("\n")
        )
    }
}

impl fmt::Display for Histogram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bars().try_for_each(|(from, count, part)| {
            writeln!(f, "{from:>8}k+ {count:>6} {}", "#".repeat((part * 50.0).ceil() as usize))
        })
    }
}
