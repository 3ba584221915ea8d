//! Files as people save them.

use std::io::Write;

use encoding_rs::WINDOWS_1252;
use flate2::write::GzEncoder;

use crate::{read, text_samples, transcripts};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(text.as_bytes()).unwrap();
    packed.finish().unwrap()
}

fn facts(bytes: impl Into<Vec<u8>>) -> Result<Vec<String>, String> {
    let games = read(bytes)?;
    let details = games.iter().map(|game| format!("{:?} {:?}", game.details, game.outcome()));
    Ok(details.chain(transcripts(&games)).collect())
}

#[test]
fn encodings_line_ends_and_titles_change_nothing() {
    for text in text_samples() {
        let (expected, windows) =
            (facts(&*text).unwrap(), format!("\u{FEFF}{}", text.replace('\n', "\r\n")));
        for (way, bytes) in [
            ("for Windows", windows.clone().into()),
            ("for old Macs", text.replace('\n', "\r").into()),
            ("in UTF-16", utf16(&windows, u16::to_le_bytes)),
            ("in UTF-16 without a mark", utf16(&text, u16::to_be_bytes)),
            ("in Latin-1", WINDOWS_1252.encode(&text).0.into()),
            ("with blank lines", format!("\n\n{}", text.replace('\n', "\n\n")).into()),
            ("without a last line end", text.trim_end().into()),
            ("under a title", format!("Games of our club, 2026\n\n{text}").into()),
            ("packed", gzip(&text)),
        ] {
            assert_eq!(facts(bytes).as_ref(), Ok(&expected), "{way}: {text}");
        }
    }
}

#[test]
fn case_changes_no_move() {
    for text in text_samples() {
        for changed in [text.to_uppercase(), text.to_lowercase()] {
            let back = read(&*changed).map(|games| transcripts(&games));
            assert_eq!(back, Ok(transcripts(&read(&*text).unwrap())), "{changed}");
        }
    }
}

#[test]
fn joined_files_are_read_through_however_the_pieces_fall() {
    const COPIES: usize = 200;
    for text in text_samples() {
        let (games, text) =
            (read(&*text).unwrap(), format!("\u{FEFF}{}", text.replace('\n', "\r\n")));
        for one in [text.clone().into_bytes(), utf16(&text, u16::to_le_bytes), gzip(&text)] {
            let all = read(one.repeat(COPIES)).unwrap();
            assert_eq!(all.len(), COPIES * games.len());
            assert!(all.iter().all(|game| game.details == games[0].details));
        }
    }
}

#[test]
fn damaged_gzip_is_called_that() {
    let packed = gzip(&"f5d6\n".repeat(100));
    assert!(read(&packed[..packed.len() - 4]).unwrap_err().contains("gzip file is cut off"));
}
