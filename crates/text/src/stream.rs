//! Text as people save it, a piece at a time.

use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE};
use outflank_store::Problem;

use crate::Bytes;

/// The longest line, row or game of a text file.
pub const MAX_RECORD_BYTES: usize = 1 << 20;

/// So much is read at a time, and the first piece tells the format.
const PIECE_BYTES: u64 = 64 << 10;

/// A stream in any usual encoding, as UTF-8 without byte-order marks and with `\n` at the end of
/// every line.
pub struct Text {
    source: Bytes,
    utf16: Option<Decoder>,
    /// The encoding of the lines that are not UTF-8, once there has been one.
    legacy: Option<&'static Encoding>,
    /// The end of the last piece, which may have cut a character in two.
    cut: Vec<u8>,
    after_return: bool,
    ended: bool,
    buffer: String,
    /// How much of the buffer has been taken.
    taken: usize,
    /// The number of the line with which the rest begins.
    line: usize,
}

impl Text {
    /// The text of `source`, which begins with `head`.
    pub fn new(source: Bytes, head: &[u8]) -> Result<Self, Problem> {
        let utf16 = match head {
            [0xFF, 0xFE, ..] | [1..=255, 0, ..] => Some(UTF_16LE),
            [0xFE, 0xFF, ..] | [0, 1..=255, ..] => Some(UTF_16BE),
            _ => None,
        };
        let mut text = Self {
            source,
            utf16: utf16.map(Encoding::new_decoder),
            legacy: None,
            cut: Vec::new(),
            after_return: false,
            ended: false,
            buffer: String::new(),
            taken: 0,
            line: 1,
        };
        text.more()?;
        Ok(text)
    }

    /// What has been read and not yet taken.
    pub fn rest(&self) -> &str {
        &self.buffer[self.taken..]
    }

    /// The number of the line with which [`Text::rest`] begins.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Takes the first `length` bytes of the rest.
    pub fn take(&mut self, length: usize) -> &str {
        let taken = &self.buffer[self.taken..][..length];
        self.line += memchr::memchr_iter(b'\n', taken.as_bytes()).count();
        self.taken += length;
        taken
    }

    /// The next line without its end, which stays in the rest.
    pub fn peek_line(&mut self) -> Result<Option<&str>, Problem> {
        loop {
            if let Some(end) = memchr::memchr(b'\n', self.rest().as_bytes()) {
                return Ok(Some(&self.rest()[..end]));
            }
            if !self.more()? {
                return Ok(None);
            }
        }
    }

    /// Takes the next line, and gives it with its number and without its end.
    pub fn next_line(&mut self) -> Result<Option<(usize, &str)>, Problem> {
        let Some(length) = self.peek_line()?.map(str::len) else { return Ok(None) };
        Ok(Some((self.line, &self.take(length + 1)[..length])))
    }

    /// Makes the rest longer, unless the text has ended.
    pub fn more(&mut self) -> Result<bool, Problem> {
        if self.ended {
            return Ok(false);
        }
        if self.rest().len() + self.cut.len() > MAX_RECORD_BYTES {
            return Err(too_long(self.line));
        }
        self.buffer.drain(..std::mem::take(&mut self.taken));
        let mut bytes = std::mem::take(&mut self.cut);
        bytes.reserve(PIECE_BYTES as usize);
        let read = self.source.by_ref().take(PIECE_BYTES).read_to_end(&mut bytes)?;
        self.ended = (read as u64) < PIECE_BYTES;
        let piece = self.decode(bytes);
        self.append(piece);
        if self.ended {
            self.buffer.push('\n');
        }
        Ok(true)
    }

    fn decode(&mut self, mut bytes: Vec<u8>) -> String {
        if let Some(decoder) = &mut self.utf16 {
            let room = decoder.max_utf8_buffer_length(bytes.len()).expect("a piece is small");
            let mut piece = String::with_capacity(room);
            _ = decoder.decode_to_string(&bytes, &mut piece, self.ended);
            return piece;
        }
        if !self.ended {
            // In no encoding is a space, a comma or a line's end part of a longer character.
            self.cut =
                bytes.split_off(bytes.iter().rposition(|&byte| byte < b'0').map_or(0, |at| at + 1));
        }
        String::from_utf8(bytes).unwrap_or_else(|error| {
            // Files of two encodings may have been joined.
            let lines = error.as_bytes().split_inclusive(|&byte| byte == b'\n');
            let foreign = lines.clone().filter(|line| str::from_utf8(line).is_err());
            let legacy = *self.legacy.get_or_insert_with(|| guess_encoding(foreign));
            lines
                .map(|line| str::from_utf8(line).map_or_else(|_| legacy.decode(line).0, Into::into))
                .collect()
        })
    }

    fn append(&mut self, mut piece: String) {
        // Files that were joined have marks in the middle, and DOS ends a file with Ctrl-Z.
        if memchr::memchr2(0x1A, "\u{FEFF}".as_bytes()[0], piece.as_bytes()).is_some() {
            piece = piece.replace(['\u{1A}', '\u{FEFF}'], "");
        }
        for (number, part) in piece.split('\r').enumerate() {
            if number > 0 {
                self.buffer.push('\n');
            }
            let follows_return = number > 0 || self.after_return;
            self.buffer += part.strip_prefix('\n').filter(|_| follows_return).unwrap_or(part);
        }
        self.after_return = piece.ends_with('\r');
    }
}

fn guess_encoding<'a>(lines: impl Iterator<Item = &'a [u8]>) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    lines.for_each(|line| _ = detector.feed(line, false));
    // A few accents fit many code pages, of which the western one is by far the likeliest.
    let guess = |domain| detector.guess(domain, Utf8Detection::Deny);
    guess(guess(None).is_single_byte().then_some(b"fr"))
}

/// The problem of a line or game that begins on `line` and is past the limit.
pub fn too_long(line: usize) -> Problem {
    let limit = MAX_RECORD_BYTES >> 20;
    let why = format!("a line or game is longer than the limit of {limit} MB; is its end missing?");
    Problem::Line(line, why)
}

/// What begins a comment.
pub const COMMENT_MARKS: [&str; 4] = ["#", "%", "//", "```"];

/// Whether the line is a comment and no more.
pub fn is_comment(line: &str) -> bool {
    COMMENT_MARKS.iter().any(|mark| line.trim_start().starts_with(mark))
}
