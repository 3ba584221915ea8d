//! Layouts of the patterns that a user names.

use outflank_game::{Cell, Shape};

use crate::Layout;

/// Why a list of patterns is no layout.
#[derive(Debug, thiserror::Error)]
pub enum PatternError {
    /// Neither a name nor cells.
    #[error(
        "the pattern {0:?} is neither cells of the board, such as \"a1 b1 b2\", nor one of: {1}"
    )]
    Unknown(String, String),
    /// Too many cells, or one twice.
    #[error("the pattern {0:?} must have 1 to {1} cells, all different")]
    Size(String, usize),
    /// Too many instances.
    #[error(
        "with {0:?} the patterns have more than {1} symmetric forms, which is all that this board \
         has room for; leave another out"
    )]
    Full(String, usize),
    /// No pattern at all.
    #[error("the list of patterns is empty")]
    Empty,
}

impl Layout {
    /// The layout of `wanted` patterns. Each is one of the [`Layout::names`] of a derived layout, or
    /// cells such as `a1 b1 b2`.
    pub fn select(shape: &Shape, wanted: &[String]) -> Result<Self, PatternError> {
        let (mut layout, network) = (Self::derive(shape), Self::for_network(shape));
        let (mut known, longest) = (layout.names(), layout.longest());
        let mut own = network.names();
        own.retain(|name| !known.contains(name));
        if own.iter().any(|name| wanted.contains(name)) {
            // A board that is full may hold other instances of the same name there.
            let others = std::mem::replace(&mut layout, network.clone()).patterns;
            layout.patterns.retain(|pattern| wanted.contains(&pattern.name));
            let is_missing =
                |name: &String| wanted.contains(name) && !network.names().contains(name);
            for pattern in others.iter().filter(|pattern| is_missing(&pattern.name)) {
                let cells = pattern.instances[0].iter().copied().map(Cell::from_byte).collect();
                if !layout.add(&pattern.name, cells, shape) {
                    return Err(PatternError::Full(pattern.name.clone(), Self::capacity(shape)));
                }
            }
        }
        layout.patterns.retain(|pattern| wanted.contains(&pattern.name));
        known.extend(own);
        for text in wanted.iter().filter(|text| !known.contains(text)) {
            let cell = |word: &str| word.parse().ok().filter(|&cell| shape.contains(cell));
            let cells: Option<Vec<Cell>> = text.split_whitespace().map(cell).collect();
            let cells =
                cells.ok_or_else(|| PatternError::Unknown(text.clone(), known.join(", ")))?;
            let repeats = (0..cells.len()).any(|place| cells[..place].contains(&cells[place]));
            if repeats || !(1..=longest).contains(&cells.len()) {
                return Err(PatternError::Size(text.clone(), longest));
            }
            if !layout.add(text, cells, shape) {
                return Err(PatternError::Full(text.clone(), Self::capacity(shape)));
            }
        }
        if layout.patterns.is_empty() { Err(PatternError::Empty) } else { Ok(layout) }
    }

    /// The names of the patterns, each once.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for pattern in &self.patterns {
            if !names.contains(&pattern.name) {
                names.push(pattern.name.clone());
            }
        }
        names
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::Rules;

    use super::*;

    #[test]
    fn all_names_select_the_derived_layout() {
        for rules in Rules::presets() {
            for layout in [Layout::derive(rules.shape()), Layout::for_network(rules.shape())] {
                assert_eq!(
                    Layout::select(rules.shape(), &layout.names()).unwrap(),
                    layout,
                    "{rules}"
                );
                assert!(
                    layout.is_valid(rules.shape()) && layout.is_symmetric(rules.shape()),
                    "{rules}"
                );
            }
        }
    }

    #[test]
    fn cells_make_a_pattern_and_mistakes_are_named() {
        let rules = Rules::othello();
        let select = |wanted: &[&str]| {
            Layout::select(rules.shape(), &Vec::from_iter(wanted.iter().map(|&text| text.into())))
        };
        let layout = select(&["edge", "A1 b1 b2"]).unwrap();
        assert!(layout.is_valid(rules.shape()) && layout.instances().count() == 4 + 8);
        assert_eq!(select(&["inner block", "edge block"]).unwrap().instances().count(), 4 + 4);
        let crowd = ["line", "a1 b1", "a1 c1", "a1 d1", "a1 e1", "a1 f1"];
        for (wanted, fault) in [
            (&["egde"][..], "corner block"),
            (&["a1 i9"], "neither cells"),
            (&["a1 a1"], "all different"),
            (&[" "], "1 to 10"),
            (&crowd, "more than 64"),
            (&[], "empty"),
        ] {
            let error = select(wanted).unwrap_err().to_string();
            assert!(error.contains(fault), "{error}");
        }
    }
}
