//! Text as people save it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{At, FileError, Problem};

/// The largest file that [`read_text`] takes.
pub const MAX_TEXT_BYTES: u64 = 256 << 20;

/// Reads a text file, or standard input for `-`, in UTF-8, UTF-16 or Latin-1. The result has no
/// byte-order mark, and its lines end in `\n` however they ended.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).at(path)?;
        if file.metadata().at(path)?.len() > MAX_TEXT_BYTES {
            return Err(Problem::TooLarge(MAX_TEXT_BYTES).at(path));
        }
        Box::new(file)
    };
    let mut bytes = Vec::new();
    source.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes).at(path)?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(Problem::TooLarge(MAX_TEXT_BYTES).at(path));
    }
    decode(&bytes).at(path)
}

/// The whole lines in a file of any size that we wrote.
pub fn count_lines(path: &Path) -> Result<u64, FileError> {
    let (mut file, mut buffer, mut lines) = (File::open(path).at(path)?, vec![0; 1 << 16], 0);
    loop {
        match file.read(&mut buffer).at(path)? {
            0 => return Ok(lines),
            read => lines += buffer[..read].iter().filter(|&&byte| byte == b'\n').count() as u64,
        }
    }
}

fn decode(bytes: &[u8]) -> Result<String, Problem> {
    let guess: &'static Encoding = match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    // A byte-order mark overrides the guess.
    let (text, _, _) = guess.decode(bytes);
    if text.contains('\0') {
        return Err(Problem::Other("not a text file".to_owned()));
    }
    // Files that were joined have marks in the middle, and DOS ends a file with Ctrl-Z.
    let text = text.trim_end_matches('\u{1A}').replace('\u{FEFF}', "");
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        for bytes in [
            "Suède\nb\n".into(),
            "\u{FEFF}Suède\r\nb\r\n".into(),
            b"Su\xE8de\rb\r".to_vec(),
            utf16("\u{FEFF}Suède\r\nb\r\n", u16::to_le_bytes),
            utf16("Suède\nb\n", u16::to_le_bytes),
            utf16("Suède\nb\n", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes).unwrap(), "Suède\nb\n");
        }
        assert!(decode(b"OFWEIGHT\x01\0\0\0").is_err());
    }
}
