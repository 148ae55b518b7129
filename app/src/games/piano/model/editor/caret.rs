//! Positions in the score's text field. The field counts in UTF-16 units, and the notation counts in bytes.

pub fn byte_offset(text: &str, units: u32) -> usize {
    let mut units_before = 0;
    for (offset, letter) in text.char_indices() {
        if units_before >= units as usize {
            return offset;
        }
        units_before += letter.len_utf16();
    }
    text.len()
}

pub fn unit_offset(text: &str, bytes: usize) -> u32 {
    text.get(..bytes).unwrap_or(text).encode_utf16().count() as u32
}

/// When the text is replaced, as by Undo, the caret goes to the end of the part that has changed.
pub fn after_replacement(old: &str, new: &str) -> u32 {
    fn common_units(pairs: impl Iterator<Item = (char, char)>) -> usize {
        pairs.take_while(|(old, new)| old == new).map(|(letter, _)| letter.len_utf16()).sum()
    }
    let common_start = common_units(old.chars().zip(new.chars()));
    let common_end = common_units(old.chars().rev().zip(new.chars().rev()));
    (new.encode_utf16().count() - common_end).max(common_start) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_convert_both_ways_across_wide_letters() {
        for (units, bytes) in [(0, 0), (1, 3), (3, 7), (4, 8)] {
            assert_eq!((byte_offset("茉🎹1", units), unit_offset("茉🎹1", bytes)), (bytes, units));
        }
    }

    #[test]
    fn the_caret_follows_an_insertion_and_stays_at_a_deletion() {
        assert_eq!(after_replacement("🎹1 4", "🎹1 23 4"), 6);
        assert_eq!(after_replacement("1 1 1", "1 1"), 3);
    }
}
