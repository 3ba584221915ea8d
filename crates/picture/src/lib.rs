//! Boards as they really look, in SVG and in a terminal.

mod backdrop;
mod geometry;
mod heat;
mod svg;
mod svg_board;
mod text;

pub use geometry::Point;
pub use heat::heat_map;
pub use svg::svg;
pub use svg_board::SvgBoard;
pub use text::sketch;
