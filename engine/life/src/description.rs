//! A description is what a pattern's file says about it in words.

use serde::{Deserialize, Serialize};

/// Each text is one line, and is safe to show. A name or an author that is not known is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    pub name: String,
    pub author: String,
    pub comments: Vec<String>,
}

impl Description {
    pub fn is_empty(&self) -> bool {
        self.name.is_empty() && self.author.is_empty() && self.comments.is_empty()
    }

    /// Returns the comment lines of an RLE or a macrocell file.
    pub fn hash_lines(&self) -> String {
        self.lines(&[("#N", &self.name), ("#O", &self.author)], "#C")
    }

    /// Returns the comment lines of a plaintext file, which also hold its rule.
    pub fn plaintext_lines(&self, rule: &str) -> String {
        self.lines(&[("!Name:", &self.name), ("!Author:", &self.author), ("!Rule:", rule)], "!")
    }

    fn lines(&self, fields: &[(&str, &str)], comment_mark: &str) -> String {
        let known = fields.iter().copied().filter(|(_, text)| !text.is_empty());
        let mut lines = String::new();
        for (mark, text) in known.chain(self.comments.iter().map(|comment| (comment_mark, comment.as_str()))) {
            lines.extend([mark, if text.is_empty() { "" } else { " " }, text, "\n"]);
        }
        lines
    }
}
