//! Makes text from other people safe to show.

/// Tells whether a character is an invisible mark that changes the direction of writing.
fn sets_direction(letter: char) -> bool {
    matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{206f}')
}

fn is_tab_or_line_break(letter: char) -> bool {
    matches!(letter, '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}')
}

/// Tells whether a character could move a terminal's cursor, break the line or reverse the direction of writing.
fn is_unsafe(letter: char) -> bool {
    letter.is_control() || is_tab_or_line_break(letter) || sets_direction(letter)
}

/// Shortens untrusted text and escapes its control characters, so that an error message can quote it.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 120;
    let mut shown = String::new();
    for (index, letter) in text.chars().enumerate() {
        if index == MAX_CHARS {
            shown.push('…');
            break;
        } else if is_unsafe(letter) {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// Makes untrusted text safe to show on one line. Any character that could move a terminal's cursor, break the line or
/// reverse the direction of writing becomes a space or a replacement character.
pub fn safe_line(text: &str) -> String {
    let harmless = |letter: char| match letter {
        _ if is_tab_or_line_break(letter) => ' ',
        _ if is_unsafe(letter) => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(harmless).collect()
}

/// Is like [`safe_line`], but leaves no trace of what it takes out. It suits names and comments that are kept.
pub fn plain_line(text: &str) -> String {
    let spaced = text.chars().map(|letter| if is_tab_or_line_break(letter) { ' ' } else { letter });
    spaced.filter(|&letter| !is_unsafe(letter)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn excerpts_are_short_and_inert() {
        assert_eq!(excerpt("a\u{1b}[2J\n"), "a\\u{1b}[2J\\n");
        assert_eq!(excerpt(&"x".repeat(999)).chars().count(), 121);
        assert_eq!(excerpt("a\u{202e}b\u{2028}"), "a\\u{202e}b\\u{2028}");
    }

    #[test]
    fn a_line_keeps_every_script_and_loses_what_steers_the_display() {
        let text = "שלום\t👩\u{200d}🚀\u{202e}\u{9b}棋";
        assert_eq!(safe_line(text), "שלום 👩\u{200d}🚀\u{fffd}\u{fffd}棋");
        assert_eq!(plain_line(text), "שלום 👩\u{200d}🚀棋");
    }
}
