//! The shipped weights of the presets other than Othello, which `scripts/train-presets` makes.
//!
//! They have a crate of their own because a package holds at most 10 MB, and Othello's take most of that.

macro_rules! files {
    ($($name:literal),*) => {
        &[$(($name, include_bytes!(concat!("../weights/", $name, ".weights")))),*]
    };
}

/// The name of each preset, and its weights file.
pub static FILES: &[(&str, &[u8])] = files![
    "mini",
    "grand",
    "anti",
    "black-hole",
    "eight-stars",
    "annexation",
    "nip",
    "hex",
    "macbeth",
    "reversi",
    "revolution",
    "ming-mang",
    "gundru",
    "miracle-five"
];
