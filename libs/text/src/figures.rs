//! Numbers for people to read.

use std::time::Duration;

/// A number with commas between its thousands. One that rounds to zero has no sign.
pub fn grouped(number: f64, decimals: usize) -> String {
    let mut text = format!("{:.decimals$}", number.abs());
    for comma in (1..=text.find('.').unwrap_or(text.len()).saturating_sub(3))
        .rev()
        .step_by(3)
    {
        text.insert(comma, ',');
    }
    let is_negative = number < 0.0 && text.contains(|digit| ('1'..='9').contains(&digit));
    if is_negative {
        format!("-{text}")
    } else {
        text
    }
}

/// A time to two figures or so, in the unit that suits it, such as "40 s" or "3 days".
pub fn roughly(time: Duration) -> String {
    const UNITS: [(&str, f64); 4] = [
        ("years", 31_557_600.0),
        ("days", 86_400.0),
        ("hours", 3600.0),
        ("minutes", 60.0),
    ];

    let seconds = time.as_secs_f64();
    let unit = UNITS
        .into_iter()
        .find(|&(_, length)| seconds >= 2.0 * length);
    let (name, length) = unit.unwrap_or(("s", 1.0));
    format!("{} {name}", grouped((seconds / length).max(1.0), 0))
}

/// A figure with only the digits that its error supports, and that error: "17,418 ± 3", or
/// "799,900 ± 1,200". One with no error has `exact_decimals`.
pub fn with_error(figure: f64, std_error: f64, exact_decimals: usize) -> String {
    match std_error > 0.0 {
        true => format!(
            "{} ± {}",
            supported(figure, std_error),
            supported(std_error, std_error)
        ),
        false => grouped(figure, exact_decimals),
    }
}

/// A figure, rounded at the first digit of its error, or at the second if the first is under 3.
pub fn supported(figure: f64, std_error: f64) -> String {
    let place = (std_error / 3.0).log10().floor().max(-2.0);
    let unit = 10_f64.powf(place);
    grouped((figure / unit).round() * unit, -place as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_keeps_the_digits_that_its_error_supports() {
        let figures = [
            (17_418.26, 3.2),
            (799_911.0, 1_246.0),
            (41_838.0, 7_254.0),
            (2.345, 0.12),
            (7.0, 0.0),
        ];
        assert_eq!(
            figures.map(|(figure, error)| with_error(figure, error, 2)),
            [
                "17,418 ± 3",
                "799,900 ± 1,200",
                "42,000 ± 7,000",
                "2.35 ± 0.12",
                "7.00"
            ]
        );
    }

    #[test]
    fn a_time_takes_the_unit_that_suits_it() {
        let times = [0, 100, 130, 300_000].map(|seconds| roughly(Duration::from_secs(seconds)));
        assert_eq!(times, ["1 s", "100 s", "2 minutes", "3 days"]);
    }

    #[test]
    fn thousands_are_grouped_and_zero_has_no_sign() {
        let figures = [(-0.4, 0), (999.0, 0), (-1234.5, 1), (5_205_955.0, 0)];
        assert_eq!(
            figures.map(|(number, decimals)| grouped(number, decimals)),
            ["0", "999", "-1,234.5", "5,205,955"]
        );
    }
}
