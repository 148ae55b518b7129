//! A rule such as `B3/S23:T100,60` has a part for the cells and one for the grid. The form changes each by itself.

/// The form offers these shapes. Others, such as a Klein bottle, can only be typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GridShape {
    Endless,
    Torus,
    DeadEdges,
}

impl GridShape {
    pub const ALL: [Self; 3] = [Self::Endless, Self::Torus, Self::DeadEdges];

    fn letter(self) -> &'static str {
        match self {
            Self::Endless => "",
            Self::Torus => "T",
            Self::DeadEdges => "P",
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct RuleText {
    pub cells: String,
    grid_letter: String,
    grid_size: String,
}

impl RuleText {
    /// `rule` is spelled as the engine spells it.
    pub fn new(rule: &str) -> Self {
        let (cells, grid) = rule.split_once(':').unwrap_or((rule, ""));
        let (letter, size) = grid.split_at_checked(1).unwrap_or_default();
        Self { cells: cells.into(), grid_letter: letter.into(), grid_size: size.into() }
    }

    pub fn shape(&self) -> Option<GridShape> {
        GridShape::ALL.into_iter().find(|shape| shape.letter() == self.grid_letter)
    }

    /// Returns the size as the form shows it, if the form can resize this grid.
    pub fn shown_size(&self) -> Option<String> {
        matches!(self.shape(), Some(GridShape::Torus | GridShape::DeadEdges))
            .then(|| self.grid_size.replace(',', " × "))
    }

    pub fn with_cells(&self, cells: &str) -> String {
        format!("{cells}:{}{}", self.grid_letter, self.grid_size)
    }

    /// The size stays unless it has a shift or a twist. Without one, the engine picks a size that holds the cells.
    pub fn with_shape(&self, shape: GridShape) -> String {
        if shape == GridShape::Endless {
            return self.cells.clone();
        }
        let keeps_size = self.shape().is_some() && !self.grid_size.contains(['+', '-']);
        format!("{}:{}{}", self.cells, shape.letter(), if keeps_size { &self.grid_size } else { "" })
    }

    pub fn with_typed_size(&self, size: &str) -> String {
        let sides: Vec<_> = size.split(['×', '*', 'x', 'X', ',', ' ']).filter(|side| !side.is_empty()).collect();
        format!("{}:{}{}", self.cells, self.grid_letter, sides.join(","))
    }
}

#[cfg(test)]
mod tests {
    use tessera_life::rule::Rule;

    use super::*;

    #[test]
    fn a_named_rule_keeps_the_grid() {
        assert_eq!(RuleText::new("B3/S23:K30*,20").with_cells("/2/3"), "/2/3:K30*,20");
        let on_the_plane: Rule = RuleText::new("B3/S23").with_cells("/2/3").parse().unwrap();
        assert_eq!(on_the_plane.to_string(), "/2/3");
    }

    #[test]
    fn another_shape_keeps_only_a_plain_size() {
        for (rule, shape, expected) in [
            ("B3/S23", GridShape::Torus, "B3/S23:T"),
            ("B3/S23:T100,60", GridShape::DeadEdges, "B3/S23:P100,60"),
            ("B3/S23:T100+5,60", GridShape::DeadEdges, "B3/S23:P"),
            ("B3/S23:K30*,20", GridShape::Torus, "B3/S23:T"),
            ("B3/S23:T100,60", GridShape::Endless, "B3/S23"),
        ] {
            assert_eq!(RuleText::new(rule).with_shape(shape), expected);
        }
    }

    #[test]
    fn a_size_is_read_however_its_sides_are_separated() {
        for size in ["100 x 60", "100×60", " 100, 60 ", "100*60", "100 60"] {
            assert_eq!(RuleText::new("/2/3:T200,200").with_typed_size(size), "/2/3:T100,60");
        }
    }

    #[test]
    fn the_form_shows_only_the_shapes_and_sizes_that_it_can_set() {
        let shown = |rule| (RuleText::new(rule).shape(), RuleText::new(rule).shown_size());
        assert_eq!(shown(""), (Some(GridShape::Endless), None));
        assert_eq!(shown("B3/S23:P100,60"), (Some(GridShape::DeadEdges), Some("100 × 60".into())));
        assert_eq!(shown("B3/S23:S30"), (None, None));
    }
}
