//! Bytes as people hand them over: in a file or a pipe, plain or packed with gzip.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use outflank_store::Problem;

/// The first bytes of what gzip has packed.
pub const GZIP_MAGIC: &[u8] = b"\x1F\x8B";
/// Enough to tell any format by its first bytes.
const HEAD_BYTES: u64 = 16;

/// A stream from anywhere.
pub type Bytes = Box<dyn Read + Send>;

/// Opens a file, or standard input for `-`.
pub fn source(path: &Path) -> io::Result<Bytes> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// The first 16 bytes of `source`, and all of it, after taking off any gzip.
pub fn unpacked(source: Bytes) -> io::Result<(Vec<u8>, Bytes)> {
    let (head, source) = peek(source)?;
    if head.starts_with(GZIP_MAGIC) {
        peek(Box::new(Gzip(MultiGzDecoder::new(source))))
    } else {
        Ok((head, source))
    }
}

fn peek(mut source: Bytes) -> io::Result<(Vec<u8>, Bytes)> {
    let mut head = Vec::new();
    source.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(source))))
}

/// A decoder whose errors say what they are about.
struct Gzip(MultiGzDecoder<Bytes>);

impl Read for Gzip {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.0.read(into).map_err(|why| match why.kind() {
            io::ErrorKind::Interrupted => why,
            io::ErrorKind::UnexpectedEof => io::Error::other(Problem::CutOff("gzip")),
            _ => io::Error::other(Problem::Damaged("gzip", why.to_string())),
        })
    }
}
