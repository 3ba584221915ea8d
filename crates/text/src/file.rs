//! Text files, and text from outside.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use outflank_store::{At, FileError, Problem};

use crate::{Bytes, Text, source, unpacked};

/// The largest file that [`read_text`] takes.
const MAX_TEXT_BYTES: u64 = 256 << 20;

/// Opens a text file of any size, or standard input for `-`. It may be packed with gzip.
fn open_text(path: &Path) -> Result<Text, FileError> {
    text_of(source(path).at(path)?).at(path)
}

fn text_of(source: Bytes) -> Result<Text, Problem> {
    let (head, source) = unpacked(source)?;
    let text = Text::new(source, &head)?;
    if text.rest().contains('\0') {
        return Err(Problem::Other("not a text file".to_owned()));
    }
    Ok(text)
}

/// All of a text file, or of standard input for `-`. It may be packed with gzip.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    if path.metadata().is_ok_and(|found| found.len() > MAX_TEXT_BYTES) {
        return Err(Problem::TooLarge(MAX_TEXT_BYTES).at(path));
    }
    whole(open_text(path)?).at(path)
}

fn whole(mut text: Text) -> Result<String, Problem> {
    let mut all = String::new();
    loop {
        all += text.take(text.rest().len());
        if all.len() as u64 > MAX_TEXT_BYTES {
            return Err(Problem::TooLarge(MAX_TEXT_BYTES));
        }
        if !text.more()? {
            // The stream ends with a line's end of its own.
            all.pop();
            return Ok(all);
        }
    }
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

/// The text as one line that cannot steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The beginning of another program's words, for a message.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 80;
    let shown: String = text.chars().take(SHOWN).collect();
    let more = if shown.len() < text.len() { "…" } else { "" };
    format!("`{}{more}`", printable(&shown))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8]) -> Result<String, Problem> {
        whole(text_of(Box::new(std::io::Cursor::new(bytes.to_vec())))?)
    }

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
        assert_eq!(decode(b"Jos\xC3\xA9\nJos\xE9").unwrap(), "José\nJosé");
        let japanese = "黒,白\n末國誠,高梨悠介\n";
        assert_eq!(decode(&encoding_rs::SHIFT_JIS.encode(japanese).0).unwrap(), japanese);
        for western in
            ["José,Müller,4", "Åsa;Søren;2", "Françoise – Gaël", "Niño", "Loïc", "Benoît", "Anaïs"]
        {
            assert_eq!(decode(&encoding_rs::WINDOWS_1252.encode(western).0).unwrap(), western);
        }
        assert!(decode(b"OFWEIGHT\x01\0\0\0").is_err());
    }
}
