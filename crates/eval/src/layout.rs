//! Which patterns a model has, and where their weights lie.
//!
//! A pattern's cells are the digits of its index, the first cell lowest: 0 for the other player's
//! disc, 1 for empty, 2 for an own disc and, where holes roam, 3 for a hole. The tables of all
//! patterns lie one after another, followed by one of 256 entries for each of the game's counts.

use std::collections::BTreeSet;

use outflank_game::{COUNTS, Cell, Shape};
use serde::{Deserialize, Serialize};

use crate::derive::{Candidate, candidates, network_candidates};

/// The entries in the table of one count.
pub(crate) const COUNT_ENTRIES: usize = 256;
/// An index is a `u16`.
pub(crate) const MAX_ENTRIES: usize = 1 << 16;
/// More tables than this would not stay in any cache.
const MAX_TABLES: usize = 64;

/// The symmetric forms of one pattern, which share a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pattern {
    pub name: String,
    /// The cells of each form, by [`Cell::byte`].
    pub instances: Vec<Vec<u8>>,
    /// The ways in which a symmetry shuffles a form's own cells: digit `i` moves to `mirror[i]`.
    mirrors: Vec<Vec<u8>>,
}

impl Pattern {
    fn new(name: &str, cells: &[Cell], shape: &Shape) -> Self {
        let mut pattern =
            Self { name: name.to_owned(), instances: Vec::new(), mirrors: Vec::new() };
        let mut seen = BTreeSet::new();
        for symmetry in &shape.symmetries {
            let image: Vec<_> = cells.iter().map(|&cell| symmetry.cell(cell)).collect();
            let place = |cell| cells.iter().position(|own| own == cell).map(|place| place as u8);
            if image != cells {
                pattern.mirrors.extend(image.iter().map(place).collect::<Option<Vec<_>>>());
            }
            if seen.insert(BTreeSet::from_iter(image.clone())) {
                pattern.instances.push(image.into_iter().map(Cell::byte).collect());
            }
        }
        pattern
    }

    fn digits(&self) -> usize {
        self.instances.first().map_or(0, Vec::len)
    }

    fn has_form(&self, cells: &[Cell]) -> bool {
        let same = |form: &Vec<u8>| cells.iter().all(|cell| form.contains(&cell.byte()));
        self.digits() == cells.len() && self.instances.iter().any(same)
    }
}

/// The patterns of a model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// The base of the indices: 3, or 4 with holes.
    pub(crate) radix: u16,
    pub(crate) patterns: Vec<Pattern>,
}

/// The map from table entries to parameters. Entries that are mirror images share one.
#[derive(Clone, Debug)]
pub struct Folding {
    /// The parameter of each entry.
    pub parameter: Vec<u32>,
    /// The number of parameters.
    pub parameters: usize,
}

impl Layout {
    /// The most useful patterns of a board that it has room for.
    pub fn derive(shape: &Shape) -> Self {
        Self::of(shape, candidates)
    }

    /// The patterns that suit a network.
    pub fn for_network(shape: &Shape) -> Self {
        Self::of(shape, network_candidates)
    }

    fn of(shape: &Shape, candidates: fn(&Shape, usize) -> Vec<Candidate>) -> Self {
        let mut layout = Self { radix: radix_of(shape), patterns: Vec::new() };
        for (name, cells) in candidates(shape, layout.longest()) {
            layout.add(name, cells, shape);
        }
        layout
    }

    /// The layout of some `patterns`, each with its name and the cells of its first instance in the
    /// order of their digits, if that makes sense on this board.
    pub fn of_patterns<'a>(
        shape: &Shape,
        patterns: impl Iterator<Item = (&'a str, &'a [Cell])>,
    ) -> Option<Self> {
        let pattern = |(name, cells): (_, &[Cell])| {
            cells.iter().all(|&cell| shape.contains(cell)).then(|| Pattern::new(name, cells, shape))
        };
        let patterns = patterns.map(pattern).collect::<Option<_>>()?;
        Some(Self { radix: radix_of(shape), patterns }).filter(|it| it.is_valid(shape))
    }

    /// Adds a pattern unless it is there already, and says `false` if there is no room.
    pub(crate) fn add(&mut self, name: &str, mut cells: Vec<Cell>, shape: &Shape) -> bool {
        if cells.is_empty() || self.patterns.iter().any(|known| known.has_form(&cells)) {
            return true;
        }
        // Central cells vary the most. As the lowest digits, they put the entries that a search
        // needs together into the same cache lines.
        cells.sort_by_key(|&cell| remoteness(shape, cell));
        self.patterns.push(Pattern::new(name, &cells, shape));
        let fits = self.fits(shape);
        self.patterns.pop_if(|_| !fits);
        fits
    }

    /// The most cells of a pattern.
    pub(crate) fn longest(&self) -> usize {
        MAX_ENTRIES.ilog(self.radix.into()) as usize
    }

    /// The most instances that a board may have: as many as its smallest bitboard has bits.
    pub(crate) fn capacity(shape: &Shape) -> usize {
        shape.cells.len().next_power_of_two().max(64)
    }

    fn fits(&self, shape: &Shape) -> bool {
        self.instances().count() <= Self::capacity(shape) && self.patterns.len() <= MAX_TABLES
    }

    /// Whether a layout from a file makes sense on this board.
    pub(crate) fn is_valid(&self, shape: &Shape) -> bool {
        let is_valid = |pattern: &Pattern| {
            let digits = pattern.digits();
            let distinct =
                |list: &Vec<u8>| list.len() == digits && BTreeSet::from_iter(list).len() == digits;
            let on_board = |&byte: &u8| shape.contains(Cell::from_byte(byte));
            let is_digit = |&place: &u8| usize::from(place) < digits;
            (1..=self.longest()).contains(&digits)
                && pattern.instances.iter().all(|form| distinct(form) && form.iter().all(on_board))
                && pattern.mirrors.len() < shape.symmetries.len()
                && pattern.mirrors.iter().all(|order| distinct(order) && order.iter().all(is_digit))
        };
        matches!(self.radix, 3 | 4) && self.fits(shape) && self.patterns.iter().all(is_valid)
    }

    /// Whether the instances of each valid pattern are just the images of its first.
    pub(crate) fn is_symmetric(&self, shape: &Shape) -> bool {
        self.patterns.iter().all(|pattern| {
            let cells = Vec::from_iter(pattern.instances[0].iter().copied().map(Cell::from_byte));
            Pattern::new(&pattern.name, &cells, shape) == *pattern
        })
    }

    fn table_entries(&self, pattern: &Pattern) -> usize {
        usize::from(self.radix).pow(pattern.digits() as u32)
    }

    /// The base of the indices.
    pub fn radix(&self) -> u16 {
        self.radix
    }

    /// The name of every instance's pattern.
    pub fn instance_names(&self) -> impl Iterator<Item = &str> {
        self.patterns.iter().flat_map(|pattern| pattern.instances.iter().map(|_| &*pattern.name))
    }

    /// The cells of every instance, with the entry at which its table begins.
    pub fn instances(&self) -> impl Iterator<Item = (&[u8], usize)> {
        let mut next = 0;
        self.patterns.iter().flat_map(move |pattern| {
            let first = next;
            next += self.table_entries(pattern);
            pattern.instances.iter().map(move |cells| (&cells[..], first))
        })
    }

    /// The entry at which each instance's table begins.
    pub(crate) fn firsts(&self) -> Vec<u32> {
        self.instances().map(|(_, first)| first as u32).collect()
    }

    /// The entries of each table in turn, those of the counts last.
    pub fn table_sizes(&self) -> impl Iterator<Item = usize> {
        let patterns = self.patterns.iter().map(|pattern| self.table_entries(pattern));
        patterns.chain([COUNT_ENTRIES; COUNTS])
    }

    /// How many features each table has in a position, those of the counts last.
    pub fn table_features(&self) -> impl Iterator<Item = usize> {
        self.patterns.iter().map(|pattern| pattern.instances.len()).chain([1; COUNTS])
    }

    /// The entry at which each count's table begins.
    pub fn count_tables(&self) -> [usize; COUNTS] {
        let first: usize = self.patterns.iter().map(|pattern| self.table_entries(pattern)).sum();
        std::array::from_fn(|count| first + count * COUNT_ENTRIES)
    }

    /// The number of features of a position: one for each instance, and the counts.
    pub fn active_features(&self) -> usize {
        self.instances().count() + COUNTS
    }

    /// How far a position's evaluation can move when each of its weights moves by 1 for each use.
    /// That is furthest when all instances of each pattern look alike, as on an empty board.
    pub fn leverage(&self) -> usize {
        self.patterns.iter().map(|pattern| pattern.instances.len().pow(2)).sum::<usize>() + COUNTS
    }

    /// Numbers the entries in order, giving each the number of its lowest mirror image.
    pub fn folding(&self) -> Folding {
        let (mut parameter, mut parameters) = (Vec::new(), 0);
        for pattern in &self.patterns {
            let first = parameter.len();
            let images: Vec<_> = pattern.mirrors.iter().map(|order| self.images(order)).collect();
            for index in 0..self.table_entries(pattern) {
                match images.iter().map(|images| images[index]).filter(|&image| image < index).min()
                {
                    Some(image) => parameter.push(parameter[first + image]),
                    None => {
                        parameter.push(parameters as u32);
                        parameters += 1;
                    }
                }
            }
        }
        parameter.extend((parameters as u32..).take(COUNTS * COUNT_ENTRIES));
        Folding { parameter, parameters: parameters + COUNTS * COUNT_ENTRIES }
    }

    /// For each index, the index with its digits moved as `mirror` says.
    pub(crate) fn images(&self, mirror: &[u8]) -> Vec<usize> {
        let radix = usize::from(self.radix);
        mirror.iter().fold(vec![0], |lower, &place| {
            let power = radix.pow(place.into());
            (0..radix)
                .flat_map(|digit| lower.iter().map(move |rest| rest + digit * power))
                .collect()
        })
    }
}

fn radix_of(shape: &Shape) -> u16 {
    if shape.roaming_holes { 4 } else { 3 }
}

/// The square of twice a cell's distance from the middle of the board.
fn remoteness(shape: &Shape, cell: Cell) -> i32 {
    (2 * cell.column() + 1 - shape.width()).pow(2) + (2 * cell.row() + 1 - shape.height()).pow(2)
}

#[cfg(test)]
mod tests {
    use outflank_rules::Rules;

    use super::*;

    #[test]
    fn othello_gets_the_classic_patterns() {
        let layout = Layout::derive(Rules::othello().shape());
        let forms = |name| -> usize {
            layout
                .patterns
                .iter()
                .filter(|p| p.name.starts_with(name))
                .map(|p| p.instances.len())
                .sum()
        };
        assert_eq!((forms("edge"), forms("line"), forms("corner")), (12, 30, 20));
        assert!(layout.is_valid(Rules::othello().shape()));
        assert_eq!(Layout::for_network(Rules::othello().shape()).instances().count(), 42);
    }

    #[test]
    fn mirror_images_share_a_parameter() {
        let rules = Rules::othello();
        let diagonal = ["a3", "b2", "c1"].map(|cell| cell.parse().unwrap());
        let patterns = vec![Pattern::new("line", &diagonal, rules.shape())];
        let folding = Layout { radix: 3, patterns }.folding();
        assert_eq!(folding.parameters, 18 + COUNTS * COUNT_ENTRIES);
        assert_eq!(folding.parameter[2 + 3], folding.parameter[3 + 2 * 9]);
    }
}
