//! Reads a spec: a preset or a board, then options after commas.

use std::ops::RangeInclusive;
use std::path::Path;

use outflank_game::Cell;
use outflank_store::FileError;

use super::{Holes, Layout, OPTIONS, PRESETS, Plan, Rectangle, Spec};

/// Text that names no game.
#[derive(Debug, thiserror::Error)]
pub enum RulesError {
    /// The first word is no preset.
    #[error("unknown game {name:?}; {}`outflank games` lists the games", suggest(*nearest))]
    UnknownGame {
        /// The word.
        name: String,
        /// A preset that is spelt much the same.
        nearest: Option<&'static str>,
    },
    /// The game has no such option.
    #[error("{game} has no option {key:?}; {}it takes {}", suggest(*nearest), known.join(", "))]
    UnknownOption {
        /// The game so far.
        game: String,
        /// The option's name.
        key: String,
        /// An option that is spelt much the same.
        nearest: Option<&'static str>,
        /// The game's options.
        known: &'static [&'static str],
    },
    /// An option, named first, has a wrong value.
    #[error("{0}: {1}")]
    Value(String, String),
    /// The game would be over before it began.
    #[error("neither player can move at the start; a move must enclose a disc of the other colour")]
    Stuck,
    /// A board file cannot be used.
    #[error(transparent)]
    File(#[from] FileError),
}

fn suggest(nearest: Option<&str>) -> String {
    nearest.map(|word| format!("did you mean {word}? ")).unwrap_or_default()
}

/// The beginning of a user's word, for a message.
fn quoted(word: &str) -> String {
    const QUOTED_CHARS: usize = 60;
    word.chars().take(QUOTED_CHARS).collect()
}

fn nearest(word: &str, known: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    const ALIKE: f64 = 0.8;
    let word = quoted(word).to_lowercase();
    let rated = known.map(|name| (strsim::jaro_winkler(&word, name), name));
    let (likeness, name) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness >= ALIKE).then_some(name)
}

impl Spec {
    /// Reads a spec that defines a game by itself. It never opens a file.
    pub fn parse(text: &str) -> Result<Self, RulesError> {
        let (name, options) = text.split_once(',').unwrap_or((text, ""));
        Self::named(name.trim())?.with_options(options)
    }

    /// Reads a spec that may begin with the path of a board file.
    pub fn parse_or_read(text: &str) -> Result<Self, RulesError> {
        let unknown = match Self::parse(text) {
            Err(unknown @ RulesError::UnknownGame { .. }) => unknown,
            result => return result,
        };
        // A path may hold commas too, so the longest that names a file is taken.
        let mut ends = [text.len()].into_iter().chain(text.rmatch_indices(',').map(|(at, _)| at));
        match ends.find(|&end| Path::new(&text[..end]).is_file()) {
            Some(end) => {
                Self::drawn(Plan::read(Path::new(&text[..end]))?).with_options(&text[end..])
            }
            None if text.contains(['.', '/', '\\']) => {
                Err(RulesError::Value(quoted(text), "there is no such board file".to_owned()))
            }
            None => Err(unknown),
        }
    }

    /// Whether `word` begins with the name of a preset or with a board, as no move or diagram does.
    pub fn begins(word: &str) -> bool {
        let name = word.split(',').next().unwrap_or(word);
        let is_board = |(key, _)| Plan::KEYS.iter().any(|&(known, _)| known == key);
        PRESETS.iter().any(|preset| preset.name.eq_ignore_ascii_case(name))
            || name.split_once('=').is_some_and(is_board)
    }

    fn drawn(plan: Plan) -> Self {
        Self::Flipping { layout: Layout::of(plan), anti: false }
    }

    fn named(name: &str) -> Result<Self, RulesError> {
        for (key, lattice) in Plan::KEYS {
            if let Some(rows) = name.strip_prefix(key).and_then(|rest| rest.strip_prefix('=')) {
                let plan = Plan::parse(lattice, rows);
                return plan.map(Self::drawn).map_err(|why| RulesError::Value(key.to_owned(), why));
            }
        }
        let preset = PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name));
        preset.map(|preset| (preset.spec)()).ok_or_else(|| RulesError::UnknownGame {
            name: quoted(name),
            nearest: nearest(name, PRESETS.iter().map(|preset| preset.name)),
        })
    }

    fn with_options(mut self, options: &str) -> Result<Self, RulesError> {
        let (game, known) = (self.to_string(), self.options());
        let mut seen = Vec::new();
        for option in options.to_lowercase().split(',').map(str::trim).filter(|o| !o.is_empty()) {
            let (key, value) = match option.split_once('=') {
                Some((key, value)) => (key.trim(), Some(value.trim())),
                None => (option, None),
            };
            let Some(&key) = known.iter().find(|&&name| name == key) else {
                let nearest = nearest(key, known.iter().copied());
                return Err(RulesError::UnknownOption { game, key: quoted(key), nearest, known });
            };
            let result = if seen.contains(&key) {
                Err(format!("give {key} only once"))
            } else {
                self.set(key, value)
            };
            result.map_err(|why| RulesError::Value(quoted(option), why))?;
            seen.push(key);
        }
        self.settled()
    }

    fn set(&mut self, key: &str, value: Option<&str>) -> Result<(), String> {
        match (self, key, value) {
            (Self::Flipping { anti, .. }, "anti", None) => *anti = true,
            (Self::Flipping { layout: Layout::Rectangle(board), .. }, _, Some(value))
                if key != "anti" =>
            {
                board.set(key, value)?;
            }
            (Self::Reversi { must_flip }, "must-flip", None) => *must_flip = true,
            (Self::Revolution { gaps }, "gaps", Some(value)) => *gaps = number(value, 1..=2)?,
            (Self::MingMang { side, .. }, "size", Some(value)) => *side = number(value, 5..=16)?,
            (Self::MingMang { run, .. }, "run", Some(value)) => *run = Some(number(value, 1..=64)?),
            (Self::MiracleFive { hops }, "no-hop", None) => *hops = false,
            _ => {
                let option = OPTIONS.iter().find(|option| option.key == key);
                return Err(format!("write {}", option.map_or(key, |option| option.usage)));
            }
        }
        Ok(())
    }

    /// Checks and tidies what depends on more than one option.
    fn settled(mut self) -> Result<Self, RulesError> {
        if let Self::MingMang { side, run, gundru } = &mut self {
            let longest_possible = if *gundru { 4 * (*side - 1) } else { *side } - 2;
            *run = run.filter(|&run| run < longest_possible);
        }
        let Some(board) = self.rectangle() else { return Ok(self) };
        for &hole in board.holes.fixed() {
            let why = if board.centre().contains(&hole) {
                "the four centre cells hold the first discs".to_owned()
            } else if !board.grid().any(|cell| cell == hole) {
                format!("that cell is off the {}×{} board", board.width, board.height)
            } else {
                continue;
            };
            return Err(RulesError::Value(format!("hole={hole}"), why));
        }
        Ok(self)
    }
}

impl Rectangle {
    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match (key, value) {
            ("size", _) => {
                let (width, height) = value.split_once(['x', '×']).unwrap_or((value, value));
                let side = |text| number(text, 4..=16).ok().filter(|side| side % 2 == 0);
                let sides = side(width).zip(side(height));
                (self.width, self.height) =
                    sides.ok_or("sides are even, from 4 to 16, as in size=6 or size=4x6")?;
            }
            ("start", "parallel") => self.parallel = true,
            ("start", _) => {
                return Err("write start=parallel, or leave it out for the usual start".into());
            }
            _ => {
                let holes: Result<Vec<Cell>, _> =
                    value.split('+').map(|name| name.trim().parse()).collect();
                let mut holes = holes.map_err(|_| "name cells, as in hole=c3 or hole=b1+f7")?;
                holes.sort_unstable();
                holes.dedup();
                self.holes = Holes::Fixed(holes);
            }
        }
        Ok(())
    }
}

fn number(text: &str, range: RangeInclusive<u8>) -> Result<u8, String> {
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
}
