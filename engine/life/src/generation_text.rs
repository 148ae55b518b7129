//! Reads numbers of generations as people type them.

use super::MAX_GENERATION;

/// Reads `1000000`, `1,000,000`, `1e6`, `2.5e6` or `2^20`. Returns `None` unless the text is a whole number up to
/// [`MAX_GENERATION`].
pub fn parse_generation(text: &str) -> Option<u128> {
    let text = text.trim().to_lowercase();
    let whole = |text: &str| {
        let mut groups = text.trim().split([',', '_', ' ', '\u{a0}', '\u{202f}']);
        let first = groups.next()?;
        // "1,5" is not fifteen.
        groups
            .try_fold(first.to_owned(), |digits, group| (group.len() == 3).then(|| digits + group))?
            .parse::<u128>()
            .ok()
    };
    let number = if let Some((base, power)) = text.split_once('^') {
        whole(base)?.checked_pow(whole(power)?.try_into().ok()?)?
    } else if let Some((digits, power)) = text.split_once('e') {
        let (units, decimals) = digits.split_once('.').unwrap_or((digits, ""));
        let power = u32::try_from(whole(power)?).ok()?.checked_sub(decimals.len().try_into().ok()?)?;
        whole(&format!("{units}{decimals}"))?.checked_mul(10u128.checked_pow(power)?)?
    } else {
        whole(&text)?
    };
    (number <= MAX_GENERATION).then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_spellings_are_read_and_doubtful_ones_refused() {
        for text in ["1000000", " 1,000,000 ", "1 000 000", "1E6", "0.1e7", "10^6", "10 ^ 6"] {
            assert_eq!(parse_generation(text), Some(1_000_000), "{text}");
        }
        assert_eq!(parse_generation("2^120"), Some(MAX_GENERATION));
        for text in ["", "-1", "1,5", "1.5", "1.25e1", "2^121", "9^999", "ten"] {
            assert_eq!(parse_generation(text), None, "{text}");
        }
    }
}
