//! The envelope of every binary file of ours.
//!
//! | Bytes | Field (numbers are little-endian) |
//! |---|---|
//! | 8 | magic |
//! | 4 | format version |
//! | 4 | length of the header |
//! | 8 | length of the payload as stored |
//! | | header: JSON |
//! | | payload: one Zstandard frame |
//! | 4 | CRC-32 of all that goes before |

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{At, FileError, Problem};

const PREFIX_BYTES: usize = 24;
const CHECKSUM_BYTES: usize = 4;

/// Higher levels save under a tenth of the size, at several times the cost.
const COMPRESSION_LEVEL: i32 = 1;

/// One kind of binary file.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// What messages call it.
    pub name: &'static str,
    /// Its first bytes.
    pub magic: [u8; 8],
    /// The version that this release writes, and the latest that it reads.
    pub version: u32,
    /// The most that such a file holds, packed or unpacked. Only damage or malice gives more.
    pub max_bytes: u64,
}

impl Format {
    /// The bytes of a file.
    pub fn pack(&self, header: &impl Serialize, payload: &[u8]) -> Vec<u8> {
        let header = serde_json::to_vec(header).expect("headers are plain data");
        let payload = zstd::bulk::compress(payload, COMPRESSION_LEVEL).expect("the level is valid");
        let mut bytes = self.magic.to_vec();
        bytes.extend(self.version.to_le_bytes());
        bytes.extend((header.len() as u32).to_le_bytes());
        bytes.extend((payload.len() as u64).to_le_bytes());
        bytes.extend(header);
        bytes.extend(payload);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The header and payload of a file's bytes, after every check.
    pub fn unpack<H: DeserializeOwned>(&self, bytes: &[u8]) -> Result<(H, Vec<u8>), Problem> {
        let (header, packed) = self.open(bytes)?;
        let mut payload = Vec::new();
        zstd::Decoder::with_buffer(packed)
            .and_then(|decoder| decoder.take(self.max_bytes + 1).read_to_end(&mut payload))
            .map_err(|error| self.damaged(error))?;
        if payload.len() as u64 > self.max_bytes {
            let (name, limit) = (self.name, self.max_bytes >> 20);
            return Err(Problem::Other(format!(
                "this {name} file unpacks to more than the limit of {limit} MB"
            )));
        }
        Ok((header, payload))
    }

    /// The header of the file at `path`, after its checksum was found right.
    pub fn verify<H: DeserializeOwned>(&self, path: &Path) -> Result<H, FileError> {
        self.open(&self.read(path)?).map(|(header, _)| header).at(path)
    }

    /// The header and the payload as it is stored.
    fn open<'a, H: DeserializeOwned>(&self, bytes: &'a [u8]) -> Result<(H, &'a [u8]), Problem> {
        let (header_bytes, total) = self.lengths(bytes)?;
        if bytes.len() < total {
            return Err(Problem::CutOff(self.name));
        }
        let (body, checksum) = bytes.split_at(total - CHECKSUM_BYTES);
        if checksum != crc32fast::hash(body).to_le_bytes() {
            return Err(self.damaged("wrong checksum"));
        }
        let (header, packed) = body[PREFIX_BYTES..].split_at(header_bytes);
        Ok((serde_json::from_slice(header).map_err(|error| self.damaged(error))?, packed))
    }

    /// The bytes of the file at `path`. Another kind of file is refused without reading it all.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        let file = File::open(path).at(path)?;
        let mut bytes = Vec::new();
        (&file).take(PREFIX_BYTES as u64).read_to_end(&mut bytes).at(path)?;
        let (_, total) = self.lengths(&bytes).at(path)?;
        // One byte too many is enough to notice that something was appended.
        file.take((total - PREFIX_BYTES) as u64 + 1).read_to_end(&mut bytes).at(path)?;
        Ok(bytes)
    }

    /// The header of the file at `path`. Its length is checked, but not its checksum.
    pub fn read_header<H: DeserializeOwned>(&self, path: &Path) -> Result<H, FileError> {
        let file = File::open(path).at(path)?;
        let mut bytes = Vec::new();
        (&file).take(PREFIX_BYTES as u64).read_to_end(&mut bytes).at(path)?;
        let (header_bytes, total) = self.lengths(&bytes).at(path)?;
        if file.metadata().at(path)?.len() < total as u64 {
            return Err(Problem::CutOff(self.name).at(path));
        }
        file.take(header_bytes as u64).read_to_end(&mut bytes).at(path)?;
        serde_json::from_slice(&bytes[PREFIX_BYTES..]).map_err(|error| self.damaged(error).at(path))
    }

    /// Whether a file has this kind's magic, or its ending, so that a lost magic is called that.
    pub fn claims(&self, path: &Path) -> bool {
        path.extension().is_some_and(|end| end == self.name) || self.recognises(path)
    }

    /// Whether the file at `path` begins as this kind does. A pipe never does, as a look into it
    /// would use it up.
    pub fn recognises(&self, path: &Path) -> bool {
        let mut magic = [0; 8];
        path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
            && magic == self.magic
    }

    /// The problem of a file of this kind whose contents make no sense.
    pub fn damaged(&self, why: impl ToString) -> Problem {
        Problem::Damaged(self.name, why.to_string())
    }

    /// The lengths of the header and of the whole file, by the prefix.
    fn lengths(&self, bytes: &[u8]) -> Result<(usize, usize), Problem> {
        if !bytes.starts_with(&self.magic) && !self.magic.starts_with(bytes) {
            return Err(Problem::Foreign(self.name));
        }
        let prefix = bytes.get(..PREFIX_BYTES).ok_or(Problem::CutOff(self.name))?;
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte));
        let found = number(&prefix[8..12]) as u32;
        if found > self.version {
            return Err(Problem::Newer { kind: self.name, found, known: self.version });
        }
        let (header, payload) = (number(&prefix[12..16]), number(&prefix[16..]));
        if header.saturating_add(payload) > self.max_bytes {
            return Err(self.damaged("impossible length"));
        }
        Ok((header as usize, PREFIX_BYTES + (header + payload) as usize + CHECKSUM_BYTES))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: Format =
        Format { name: "sample", magic: *b"OFSAMPLE", version: 1, max_bytes: 1 << 20 };

    fn message(bytes: &[u8]) -> String {
        SAMPLE.unpack::<u32>(bytes).unwrap_err().to_string()
    }

    #[test]
    fn a_file_reads_back() {
        assert_eq!(SAMPLE.unpack(&SAMPLE.pack(&7, b"abc")).unwrap(), (7, b"abc".to_vec()));
    }

    #[test]
    fn a_payload_past_the_limit_is_refused_and_never_cut() {
        assert!(message(&SAMPLE.pack(&7, &vec![0; (1 << 20) + 1])).contains("limit of 1 MB"));
    }

    #[test]
    fn every_cut_and_every_changed_bit_is_noticed() {
        let bytes = SAMPLE.pack(&7, b"abc");
        for length in 0..bytes.len() {
            assert!(message(&bytes[..length]).contains("cut off"), "{length} bytes");
        }
        for bit in 0..8 * bytes.len() {
            let mut changed = bytes.clone();
            changed[bit / 8] ^= 1 << (bit % 8);
            assert!(SAMPLE.unpack::<u32>(&changed).is_err(), "bit {bit}");
        }
        assert!(message(&[bytes, vec![0]].concat()).contains("damaged"));
    }

    #[test]
    fn foreign_and_newer_files_are_called_so() {
        assert_eq!(message(b"f5d6c3"), "not an Outflank sample file");
        assert!(message(&Format { version: 2, ..SAMPLE }.pack(&7, b"")).contains("version 2"));
    }
}
