//! WTHOR's files of players and tournaments.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::WINDOWS_1252;
use outflank_store::{At, FileError, Problem, fingerprint, folder_of, visible_entries};
use outflank_text::unpacked;

use super::{HEADER_BYTES, Header, recognise};
use crate::Kind;
use crate::entry::detail;

/// A kind of name file.
#[derive(Clone, Copy)]
pub(super) struct List {
    extension: &'static str,
    /// The bytes of a name, its closing zero included.
    width: usize,
    noun: &'static str,
}

pub(super) const PLAYERS: List = List { extension: "jou", width: 20, noun: "player" };
pub(super) const TOURNAMENTS: List = List { extension: "trn", width: 26, noun: "tournament" };

/// The extensions of WTHOR's files of players and of tournaments.
pub const NAME_FILES: [&str; 2] = [PLAYERS.extension, TOURNAMENTS.extension];

/// The number of names at `path`, if that is one of WTHOR's files of players or tournaments.
pub fn count_names(path: &Path) -> Result<Option<u16>, FileError> {
    if !path.is_file() {
        return Ok(None);
    }
    let (head, _) = unpacked(Box::new(File::open(path).at(path)?)).at(path)?;
    let header = Header::parse(&head).filter(|_| recognise(&head) == Some(Kind::WthorNames));
    Ok(header.map(|header| header.names))
}

/// The names in the `bytes` of a file with this `extension`, each after what games that were read
/// without the file have in its place. There are none if it is no such file.
pub fn numbered_names(extension: &str, bytes: &[u8]) -> Option<Vec<(String, Option<String>)>> {
    let list = [PLAYERS, TOURNAMENTS].into_iter().find(|it| it.extension == extension)?;
    let names = (0..=u16::MAX).zip(list.parse(bytes)?);
    Some(names.map(|(number, name)| (list.by_number(number), name)).collect())
}

impl List {
    fn by_number(self, number: u16) -> String {
        format!("{} {number}", self.noun)
    }

    fn parse(self, bytes: &[u8]) -> Option<Vec<Option<String>>> {
        let (head, records) = bytes.split_at_checked(HEADER_BYTES)?;
        let name = |record: &[u8]| {
            let name = record.split(|&byte| byte == 0).next().unwrap_or_default();
            // The base is in Latin-1. We write UTF-8 for the names that this cannot spell.
            let latin = || WINDOWS_1252.decode_without_bom_handling(name).0;
            detail(&str::from_utf8(name).map_or_else(|_| latin(), Into::into))
        };
        Header::parse(head).map(|_| records.chunks_exact(self.width).map(name).collect())
    }
}

/// Names by their numbers.
pub(super) struct Names {
    list: List,
    names: Vec<Option<String>>,
}

impl Names {
    /// The names for the games in `path`: those of a file with the same stem, else the base's.
    pub fn beside(path: Option<&Path>, list: List) -> Result<Self, Problem> {
        let mut names = Vec::new();
        if let Some(file) = path.and_then(|path| find(path, list)) {
            let read = || {
                let (mut bytes, most) = (Vec::new(), HEADER_BYTES + (list.width << u16::BITS));
                unpacked(Box::new(File::open(&file)?))?
                    .1
                    .take(most as u64)
                    .read_to_end(&mut bytes)?;
                std::io::Result::Ok(bytes)
            };
            let wrong =
                |why: String| Problem::Other(format!("its names in {}: {why}", file.display()));
            let bytes = read().map_err(|why| wrong(why.to_string()))?;
            names = list
                .parse(&bytes)
                .ok_or_else(|| wrong("not a WTHOR file; copy it again, or remove it".into()))?;
        }
        Ok(Self { list, names })
    }

    /// The name, or its number if the file is missing or older than the games. 0 is nobody.
    pub fn get(&self, number: u16) -> Option<String> {
        let by_number = || (number > 0).then(|| self.list.by_number(number));
        self.names.get(usize::from(number)).map_or_else(by_number, Clone::clone)
    }
}

/// The name file, in either case and perhaps packed.
fn find(games: &Path, list: List) -> Option<PathBuf> {
    let plain = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        PathBuf::from(name.strip_suffix(".gz").unwrap_or(&name))
    };
    let files = visible_entries(folder_of(games)).ok()?;
    let wanted = [plain(games), "wthor".into(), "wth".into()]
        .map(|name| name.with_extension(list.extension));
    wanted.iter().find_map(|wanted| files.iter().find(|file| plain(file) == *wanted)).cloned()
}

/// One of WTHOR's files of names.
#[derive(Debug)]
pub struct NameFile {
    /// Its contents.
    pub bytes: Vec<u8>,
    /// The names that were too long for it, each with what it holds instead.
    pub shortened: Vec<[String; 2]>,
}

/// A name file in the making.
pub(super) struct Register {
    list: List,
    numbers: HashMap<String, u16>,
    records: Vec<u8>,
    shortened: Vec<[String; 2]>,
}

impl Register {
    pub fn new(list: List) -> Self {
        let mut register =
            Self { list, numbers: HashMap::new(), records: Vec::new(), shortened: Vec::new() };
        register.append("???");
        register
    }

    /// The number of a name, unless the file is full.
    pub fn number(&mut self, name: Option<&str>) -> Option<u16> {
        let Some(name) = name else { return Some(0) };
        if !self.numbers.contains_key(name) {
            // The header's count of names must fit too.
            let number = u16::try_from(self.numbers.len() + 2).ok()? - 1;
            self.numbers.insert(name.to_owned(), number);
            self.append(name);
        }
        self.numbers.get(name).copied()
    }

    fn append(&mut self, name: &str) {
        let encode = |text: &str| match WINDOWS_1252.encode(text) {
            (latin, _, false) => latin.into_owned(),
            _ => text.as_bytes().to_vec(),
        };
        let (mut kept, mut bytes) = (name.to_owned(), encode(name));
        if bytes.len() >= self.list.width {
            // The mark keeps apart names that begin alike, also those of different files.
            let mark = format!("~{:.4}", fingerprint(name.as_bytes()));
            while bytes.len() >= self.list.width {
                kept.pop();
                bytes = encode(&format!("{kept}{mark}"));
            }
            self.shortened.push([name.to_owned(), kept + &mark]);
        }
        bytes.resize(self.list.width, 0);
        self.records.extend(bytes);
    }

    /// The file, if there are any names.
    pub fn file(self) -> Option<NameFile> {
        let header = Header { names: self.numbers.len() as u16 + 1, ..Header::default() };
        let bytes = [header.bytes(), self.records].concat();
        (!self.numbers.is_empty()).then_some(NameFile { bytes, shortened: self.shortened })
    }
}
