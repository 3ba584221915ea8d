//! The rules, checked from outside. The modules are one program because each would compile every
//! game again.

mod board_files;
mod conformance;
mod known_values;
mod moving;
mod notation;
mod plain_rule;
mod specs;

use outflank_game::simd::Kernel;
use outflank_game::{Cell, Color};
use outflank_rules::{Board, PRESETS, Rules};

/// Beyond the presets: each option, and the largest board of each representation.
const VARIANTS: [&str; 21] = [
    "othello,size=4",
    "anti,size=4x6",
    "mini,start=parallel",
    "othello,size=16x4",
    "othello,size=16",
    "black-hole,hole=b1+f7",
    "black-hole,size=10,anti",
    "black-hole,size=12",
    "nip,anti",
    "macbeth,anti",
    "board=_4/6/2OX2/2XO1/6/__4",
    "board=11/11/11/11/4OX5/4XO5/11/11/11/11/11",
    "board=7OX7",
    "hex-board=3/1XO1/1O1X1/_1XO1/__3",
    "hex-board=13/13/5XO6/5OX6/13",
    "reversi,must-flip",
    "revolution,gaps=2",
    "ming-mang,size=5,run=1",
    "ming-mang,size=16",
    "gundru,size=5,run=2",
    "miracle-five,no-hop",
];

/// Every preset and variant, on each kernel.
fn every_game() -> impl Iterator<Item = Rules> {
    PRESETS.iter().map(|preset| preset.name).chain(VARIANTS).flat_map(on_every_kernel)
}

fn cell(name: &str) -> Cell {
    name.parse().unwrap()
}

/// The position with a symbol of a diagram on each cell.
fn drawn(rules: &Rules, side: Color, symbol: impl FnMut(Cell) -> char) -> Board {
    let cells: String = rules.shape().cells.iter().copied().map(symbol).collect();
    rules.parse_diagram(&format!("{cells} {}", side.symbol())).unwrap()
}

fn rules(spec: &str) -> Rules {
    spec.parse().unwrap_or_else(|error| panic!("{spec}: {error}"))
}

/// A game on each kernel that this processor runs.
fn on_every_kernel(spec: &str) -> Vec<Rules> {
    Kernel::available().into_iter().map(|kernel| rules(spec).with_kernel(kernel)).collect()
}
