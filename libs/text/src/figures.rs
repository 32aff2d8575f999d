//! Numbers for people to read.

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

#[cfg(test)]
mod tests {
    use super::grouped;

    #[test]
    fn thousands_are_grouped_and_zero_has_no_sign() {
        let figures = [(-0.4, 0), (999.0, 0), (-1234.5, 1), (5_205_955.0, 0)];
        assert_eq!(
            figures.map(|(number, decimals)| grouped(number, decimals)),
            ["0", "999", "-1,234.5", "5,205,955"]
        );
    }
}
