//! Text and CSV as people save them: in any encoding, with any line ends, packed or not.

mod cells;
mod csv_reader;
mod file;
mod source;
mod stream;

pub use cells::{guarded, parse_number, unguarded};
pub use csv_reader::{CsvReader, PREAMBLE_LINES, Row};
pub use file::{count_lines, excerpt, printable, read_text};
pub use source::{Bytes, GZIP_MAGIC, source, unpacked};
pub use stream::{COMMENT_MARKS, MAX_RECORD_BYTES, Text, is_comment, too_long};
