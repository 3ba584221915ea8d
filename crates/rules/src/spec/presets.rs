//! The games and options by name.

use super::{Figure, Holes, Layout, Rectangle, Spec};

/// A game that has a name of its own.
#[derive(Debug)]
pub struct Preset {
    /// What `--game` takes.
    pub name: &'static str,
    /// The board and what sets the game apart, in a line.
    pub about: &'static str,
    pub(crate) spec: fn() -> Spec,
}

/// Something that may follow a preset's name after a comma.
#[derive(Debug)]
pub struct SpecOption {
    /// The word before any `=`.
    pub key: &'static str,
    /// How it is written.
    pub usage: &'static str,
    /// What it does, in a line.
    pub about: &'static str,
}

fn square(side: u8, anti: bool) -> Spec {
    Spec::Flipping { layout: Layout::Rectangle(Rectangle::new(side, side)), anti }
}

fn figure(figure: Figure) -> Spec {
    Spec::Flipping { layout: Layout::Figure(figure), anti: false }
}

const fn preset(name: &'static str, about: &'static str, spec: fn() -> Spec) -> Preset {
    Preset { name, about, spec }
}

/// Every preset, Othello first.
#[rustfmt::skip]
pub static PRESETS: [Preset; 15] = [
    preset("othello", "the standard game, on 8×8", || square(8, false)),
    preset("mini", "Othello on 6×6", || square(6, false)),
    preset("grand", "Othello on 10×10", || square(10, false)),
    preset("anti", "fewer discs wins", || square(8, true)),
    preset("black-hole", "one cell is missing, another in each game",
        || square(8, false).with_holes(Holes::Drawn)),
    preset("eight-stars", "an octagon with eight corners", || figure(Figure::EightStars)),
    preset("annexation", "a cross", || figure(Figure::Annexation)),
    preset("nip", "a circle without corners, whose rim is a line", || figure(Figure::Nip)),
    preset("hex", "a hexagon, with six directions", || figure(Figure::Hex)),
    preset("macbeth", "a hexagon with 19 holes", || figure(Figure::Macbeth)),
    preset("reversi", "the 19th-century rules: an empty board, and 32 discs each",
        || Spec::Reversi { must_flip: false }),
    preset("revolution", "the board's panels slide, as in the 15 puzzle",
        || Spec::Revolution { gaps: 1 }),
    preset("ming-mang", "pieces move like rooks and convert what they enclose",
        || Spec::MingMang { side: 8, run: None, gundru: false }),
    preset("gundru", "ming-mang on 9×9, with captures round corners",
        || Spec::MingMang { side: 9, run: None, gundru: true }),
    preset("miracle-five", "five in a row, with 12 pieces that can move",
        || Spec::MiracleFive { hops: true }),
];

const fn option(key: &'static str, usage: &'static str, about: &'static str) -> SpecOption {
    SpecOption { key, usage, about }
}

/// Every option.
#[rustfmt::skip]
pub static OPTIONS: [SpecOption; 8] = [
    option("size", "size=N, size=WxH", "even sides from 4 to 16; in ming-mang and gundru, 5 to 16"),
    option("start", "start=parallel", "Black begins on the upper two centre cells"),
    option("hole", "hole=c3, hole=b1+f7", "fixed holes"),
    option("anti", "anti", "fewer discs wins"),
    option("must-flip", "must-flip", "in reversi, a move must flip something"),
    option("gaps", "gaps=2", "in revolution, two panels are out"),
    option("run", "run=N", "in ming-mang and gundru, runs longer than N are safe"),
    option("no-hop", "no-hop", "in miracle-five, pieces do not hop"),
];

impl Spec {
    /// The keys of the options that this game takes.
    pub(crate) fn options(&self) -> &'static [&'static str] {
        match self {
            Self::Flipping { layout: Layout::Rectangle(_), .. } => {
                &["size", "start", "hole", "anti"]
            }
            Self::Flipping { .. } => &["anti"],
            Self::Reversi { .. } => &["must-flip"],
            Self::Revolution { .. } => &["gaps"],
            Self::MingMang { .. } => &["size", "run"],
            Self::MiracleFive { .. } => &["no-hop"],
        }
    }
}
