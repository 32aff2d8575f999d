//! A review in words.

use std::cmp::Reverse;

use drop7_session::{Grade, Rating, Review, ReviewedMove};

use crate::output::grouped;
use crate::table::table;

const WORST: usize = 10;

pub(super) fn summary(review: &Review) -> [String; 3] {
    let [score, expected, loss, each, luck] = [
        review.score as f64,
        review.expected,
        review.loss,
        review.loss_per_move,
        review.luck.abs(),
    ]
    .map(|points| grouped(points, 0));
    [
        format!(
            "{score} points in {} moves, from a start that was worth {expected}.",
            review.moves.len()
        ),
        format!("Skill: {loss} points given away, or {each} a move."),
        format!(
            "Luck: the discs {} {luck} points.",
            if review.luck < 0.0 { "took" } else { "gave" }
        ),
    ]
}

pub(super) fn describe(review: &Review) -> String {
    let mut mistakes = Vec::from_iter(
        (1..)
            .zip(&review.moves)
            .filter(|(_, own)| own.grade >= Some(Grade::Inaccuracy)),
    );
    mistakes.sort_by_key(|(_, own)| Reverse(own.loss as u64));
    let mut text = [
        summary(review).join("\n"),
        tally(review),
        rating(review.skill),
    ]
    .join("\n");
    let uncertain = review
        .moves
        .iter()
        .filter(|reviewed| reviewed.own.uncertain)
        .count();
    if uncertain > 0 {
        text += &format!(
            "\nNot graded, since the screen did not show which column was played: {uncertain}."
        );
    }
    if !mistakes.is_empty() {
        let row = |&(number, reviewed): &(u32, &ReviewedMove)| {
            [
                number.to_string(),
                reviewed.own.disc.to_string(),
                reviewed.own.played.to_string(),
                reviewed.advice.best_column.to_string(),
                grouped(reviewed.loss, 0),
                reviewed
                    .grade
                    .map(|grade| grade.to_string())
                    .unwrap_or_default(),
            ]
        };
        let headings = ["Move", "Disc", "Played", "Best", "Given away", "Grade"];
        text += "\n\n";
        mistakes.truncate(WORST);
        text += &table(&headings, &[], mistakes.iter().map(row));
        for (number, reviewed) in mistakes {
            if let Some(why) = &reviewed.why {
                text += &format!("\nMove {number}: {why}");
            }
        }
    }
    text
}

fn tally(review: &Review) -> String {
    let grades = [
        Grade::Best,
        Grade::Fine,
        Grade::Inaccuracy,
        Grade::Mistake,
        Grade::Blunder,
    ];
    let count = |grade| {
        review
            .moves
            .iter()
            .filter(|own| own.grade == Some(grade))
            .count()
    };
    format!(
        "Grades: {}.",
        grades
            .map(|grade| format!("{grade} {}", count(grade)))
            .join(", ")
    )
}

pub(super) fn rating(skill: Rating) -> String {
    let error_rate = skill.error_rate.map(|rate| {
        format!(
            "Error rate: {:.1}% of the points to come, at each move of your own.",
            100.0 * rate
        )
    });
    let rating = skill.rating.map(|rating| {
        let rating = grouped((rating / 1e3).round() * 1e3, 0);
        format!("Rating: a player who errs as much averages about {rating}.")
    });
    let lines = [error_rate, rating, skill.why_unrated.map(String::from)];
    Vec::from_iter(lines.into_iter().flatten()).join("\n")
}
