//! Room for what must wait until a header can count it.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use tempfile::SpooledTempFile;

/// More than this goes to a temporary file.
const IN_MEMORY_BYTES: usize = 4 << 20;

/// Bytes that are written, and then read once.
pub(crate) struct Spool(BufWriter<SpooledTempFile>);

impl Spool {
    pub fn new() -> Self {
        Self(BufWriter::new(SpooledTempFile::new(IN_MEMORY_BYTES)))
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes).map_err(explained)
    }

    pub fn into_reader(self) -> io::Result<impl Read> {
        let mut file = self.0.into_inner().map_err(|why| explained(why.into_error()))?;
        file.rewind()?;
        Ok(BufReader::new(file))
    }
}

fn explained(why: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    let remedy = format!("make room there, or name another folder in {variable}");
    io::Error::other(format!("the output waits in {}: {why}; {remedy}", folder.display()))
}
