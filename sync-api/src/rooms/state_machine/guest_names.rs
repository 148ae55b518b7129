//! Gives each guest a name that no other guest has, in a time that does not grow with their number.

use std::collections::HashSet;

/// The numbers up to this one are given again once they are free. Higher ones are given only once.
const LAST_REUSED_NUMBER: u64 = 9;

#[derive(Default)]
pub struct GuestNames {
    taken: HashSet<String>,
    high_numbers_used: u64,
}

impl GuestNames {
    /// Reserves a name, with a number after it if another guest already has it.
    pub fn reserve(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut number = 1;
        while !self.taken.insert(name.clone()) {
            if number < LAST_REUSED_NUMBER {
                number += 1;
            } else {
                self.high_numbers_used += 1;
                number = LAST_REUSED_NUMBER + self.high_numbers_used;
            }
            name = format!("{wanted} #{number}");
        }
        name
    }

    pub fn release(&mut self, name: &str) {
        self.taken.remove(name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_with_one_nickname_is_numbered_without_searching_for_gaps() {
        let mut names = GuestNames::default();
        names.reserve("kit #12");
        let given: HashSet<String> = (0..4_500).map(|_| names.reserve("kit")).collect();
        assert!(given.len() == 4_500 && !given.contains("kit #12"));
        for name in ["kit #3", "kit #2000"] {
            names.release(name);
        }
        assert_eq!([(); 2].map(|()| names.reserve("kit")), ["kit #3", "kit #4502"]);
    }
}
