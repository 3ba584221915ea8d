//! Positions as one line of text, as in OBF: the cells in reading order, then the side to move.

use outflank_game::{Cell, Color};

use crate::drawing::side_to_move;
use crate::spec::{Holes, Spec, grid};
use crate::state::Setup;
use crate::transcript::{is_separator, narrowed, split_spec};
use crate::{Board, Content, Drawing, Rules};

/// Text that is not a position of the game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DiagramError {
    /// A character that stands for nothing.
    #[error("{0:?} cannot be in a position: write X for Black, O for White and - for empty")]
    Symbol(char),
    /// Too few or too many cells.
    #[error(
        "a position of {game} has {cells} cells and then X or O for the side to move, \
         but this has {found} symbols in all"
    )]
    Length {
        /// The game's name.
        game: String,
        /// The number of its cells.
        cells: usize,
        /// The number of symbols in the text.
        found: usize,
    },
    /// The last symbol is not a colour.
    #[error("a position ends with X or O for the side to move")]
    Side,
    /// The game, named first, cannot stand so.
    #[error("this is not a possible position of {0}: {1}")]
    Impossible(String, &'static str),
    /// The text begins with the spec of another game.
    #[error("this is a game of {found}, not {wanted}")]
    OtherGame {
        /// The game that the text names.
        found: String,
        /// The game that it was read for.
        wanted: String,
    },
    /// The text begins with a spec that is wrong.
    #[error("{0}")]
    Spec(String),
    /// The game draws a hole, and the text does not say where.
    #[error("say where the hole is: begin with the game and its hole, as in `{0},hole=a1`")]
    NoHole(String),
}

/// The symbols of Black's and White's marked pieces.
const MARKED: [char; 2] = ['Y', 'Q'];

/// What a symbol stands for, and whether that is marked.
fn read(symbol: char) -> Result<(Content, bool), DiagramError> {
    let upper = symbol.to_ascii_uppercase();
    let content = match upper {
        'X' | '*' | 'B' | 'Y' => Content::Disc(Color::Black),
        'O' | 'W' | 'Q' => Content::Disc(Color::White),
        '-' | '.' => Content::Empty,
        '#' => Content::Hole,
        _ => return Err(DiagramError::Symbol(symbol)),
    };
    Ok((content, MARKED.contains(&upper)))
}

/// Whether a character can stand for a cell.
pub(crate) fn is_symbol(symbol: char) -> bool {
    read(symbol).is_ok()
}

/// `text` with a side to move that is given in words, as in `… Black to move`, as its symbol.
fn with_side_as_symbol(text: &str) -> Option<String> {
    let lower = text.to_ascii_lowercase();
    let at = ["black", "white", "x to ", "o to "].iter().find_map(|word| lower.find(word))?;
    Some(format!("{} {}", text[..at].trim_end_matches('('), side_to_move(&text[at..])?.symbol()))
}

impl Rules {
    /// The game whose spec begins a transcript or diagram, if one does. For a single hole that is
    /// the game which draws its hole, so that lines with different holes are of one game.
    pub fn named_in(text: &str) -> Option<Self> {
        let spec = Spec::parse(split_spec(text).0?).ok()?;
        Self::playable(spec.as_drawn().map_or(spec, |(drawn, _)| drawn)).ok()
    }

    /// Takes any spec off the front of `text`, and gives the hole that it names for this game.
    pub(crate) fn take_hole(&self, text: &mut &str) -> Result<Option<Cell>, DiagramError> {
        let (Some(word), rest) = split_spec(text) else { return Ok(None) };
        let spec = Spec::parse(word).map_err(|error| DiagramError::Spec(error.to_string()))?;
        *text = rest;
        match spec.as_drawn() {
            _ if spec == *self.spec() => Ok(None),
            Some((drawn, hole)) if drawn == *self.spec() => Ok(Some(hole)),
            _ => Err(DiagramError::OtherGame { found: spec.to_string(), wanted: self.to_string() }),
        }
    }

    /// A game that begins at a diagram such as `---…--- X`. In it `#` is a hole or a gap, and `Y`
    /// and `Q` are marked pieces. Cells that the board never has may be left out.
    /// It may also be a [`Drawing`] of several lines.
    pub fn parse_diagram(&self, text: &str) -> Result<Board, DiagramError> {
        let text = narrowed(text);
        if text.trim().contains('\n') {
            let mut drawing = Drawing::default();
            if text.lines().all(|line| line.trim().is_empty() || drawing.add(line)) {
                return self.parse_diagram(&drawing.diagram());
            }
        }
        let mut text = &*text;
        let hole = self.take_hole(&mut text)?;
        self.diagram_with(hole, text)
    }

    pub(crate) fn diagram_with(
        &self,
        mut hole: Option<Cell>,
        text: &str,
    ) -> Result<Board, DiagramError> {
        let read_all = |text: &str| -> Result<Vec<_>, _> {
            text.chars().filter(|&c| !is_separator(c)).map(read).collect()
        };
        let mut contents =
            read_all(text).or_else(|why| read_all(&with_side_as_symbol(text).ok_or(why)?))?;
        // A drawing shows the holes inside a board, and leaves out those around it.
        if self.cells_of_diagram(contents.len()).is_err()
            && contents.len() == self.places().len() + 1
        {
            contents.retain(|&(content, _)| content != Content::Hole);
        }
        // The game in which this hole is fixed has no such cell.
        let place = self.shape().cells.iter().position(|&cell| Some(cell) == hole);
        if let Some(place) = place.filter(|_| contents.len() == self.shape().cells.len()) {
            contents.insert(place, (Content::Hole, false));
        }
        let cells = self.cells_of_diagram(contents.len())?;
        let (Content::Disc(side), false) = contents[cells.len()] else {
            return Err(DiagramError::Side);
        };
        let impossible = || DiagramError::Impossible(self.to_string(), self.requirement());
        let mut setup = Setup::default();
        for (cell, (content, marked)) in cells.into_iter().zip(contents) {
            let exists = self.shape().contains(cell) && hole != Some(cell);
            match content {
                Content::Disc(_) if !exists => return Err(impossible()),
                Content::Disc(color) => setup.discs[usize::from(color != side)].push(cell),
                Content::Hole
                    if exists && hole.is_none() && self.hole_choices().contains(&cell) =>
                {
                    hole = Some(cell)
                }
                Content::Hole if exists => setup.gaps.push(cell),
                _ => {}
            }
            setup.marks.extend(marked.then_some(cell));
        }
        if hole.is_none() && !self.hole_choices().is_empty() {
            return Err(impossible());
        }
        self.start(hole).set_up(side, &setup).ok_or_else(impossible)
    }

    /// The cells that a diagram of so many symbols shows: the board's, or its whole grid.
    fn cells_of_diagram(&self, found: usize) -> Result<Vec<Cell>, DiagramError> {
        let shape = self.shape();
        if found == shape.cells.len() + 1 {
            return Ok(shape.cells.clone());
        }
        let all: Vec<_> = grid(shape.width(), shape.height()).collect();
        if found == all.len() + 1 {
            return Ok(all);
        }
        Err(DiagramError::Length { game: self.to_string(), cells: shape.cells.len(), found })
    }

    /// What a diagram of this game must keep to.
    fn requirement(&self) -> &'static str {
        match self.spec() {
            _ if !self.hole_choices().is_empty() => "one cell off the centre must be #, the hole",
            Spec::Flipping { .. } => "each of its cells is X, O or -, and no disc is on a hole",
            Spec::Reversi { .. } => "each cell is X, O or -, and the centre is filled first",
            Spec::Revolution { .. } => {
                "each missing panel is four #, and other cells are X, O or -"
            }
            Spec::MingMang { .. } => "each cell is X, O or -, and whoever just moved has a piece",
            Spec::MiracleFive { .. } => {
                "each side has up to 12 pieces, and the side to move no row of five"
            }
        }
    }
}

impl Board {
    /// The cells in reading order, one symbol each.
    pub fn cell_symbols(&self) -> String {
        self.rules().shape().cells.iter().map(|&cell| self.symbol(cell)).collect()
    }

    /// What stands for a cell in a diagram.
    pub fn symbol(&self, cell: Cell) -> char {
        match self.at(cell) {
            Content::Empty => '-',
            Content::Disc(color) if self.is_marked(cell) => {
                MARKED[usize::from(color == Color::White)]
            }
            Content::Disc(color) => color.symbol(),
            Content::Hole => '#',
        }
    }

    /// The position as [`Rules::parse_diagram`] reads it.
    pub fn diagram(&self) -> String {
        format!("{} {}", self.cell_symbols(), self.side().symbol())
    }

    /// The game's spec, with the hole that was drawn for it.
    pub fn resolved_spec(&self) -> String {
        match self.hole() {
            Some(hole) => self.rules().spec().with_holes(Holes::Fixed(vec![hole])).to_string(),
            None => self.rules().to_string(),
        }
    }
}
