//! The keys of an ENGINE, and their checked values.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use outflank_engine::{Clock, Constants, MAX_DEPTH, MAX_HASH_MB, MAX_PRUNE, MAX_THREADS, Settings};
use outflank_game::Cell;
use outflank_protocol::{ProgramOptions, Protocol};

use super::{SpecError, nearest, values};

/// The cells of the largest board.
const MAX_EXACT: u64 = (Cell::MAX_SIDE as u64).pow(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Depth,
    Exact,
    Prune,
    Nodes,
    Time,
    Tc,
    Threads,
    Hash,
    Book,
    Name,
    Gtp,
    NBoard,
    Dir,
    Init,
    Timeout,
    /// `search.NAME`: one of our search's constants, by its number.
    Constant(usize),
}

impl Key {
    const NAMES: [(Self, &str); 15] = [
        (Self::Depth, "depth"),
        (Self::Exact, "exact"),
        (Self::Prune, "prune"),
        (Self::Nodes, "nodes"),
        (Self::Time, "time"),
        (Self::Tc, "tc"),
        (Self::Threads, "threads"),
        (Self::Hash, "hash"),
        (Self::Book, "book"),
        (Self::Name, "name"),
        (Self::Gtp, "gtp"),
        (Self::NBoard, "nboard"),
        (Self::Dir, "dir"),
        (Self::Init, "init"),
        (Self::Timeout, "timeout"),
    ];

    pub fn named(typed: &str) -> Result<Self, SpecError> {
        if let Some(name) = typed.strip_prefix("search.") {
            return Self::constant(name);
        }
        let found = Self::NAMES.iter().find(|(_, name)| *name == typed);
        found.map(|&(key, _)| key).ok_or_else(|| {
            let names = Self::NAMES.map(|(_, name)| name);
            let advice = match nearest(typed, names.into_iter()) {
                Some(name) => format!("did you mean `{name}`?"),
                None => format!("the keys are {}", names.join(", ")),
            };
            SpecError(format!("unknown key `{typed}`; {advice}"))
        })
    }

    fn constant(name: &str) -> Result<Self, SpecError> {
        let Some(number) = Constants::ALL.iter().position(|constant| constant.0 == name) else {
            let all = Constants::ALL.iter().map(|(name, usual, _)| format!("{name}={usual}"));
            let all = all.collect::<Vec<_>>().join(", ");
            return Err(SpecError(format!("the search has no constant `{name}`; it has {all}")));
        };
        let why =
            "this build has the search's constants compiled in; make one with `--features tunable`";
        let is_tunable = Constants::default().get_mut(name).is_some();
        is_tunable.then_some(Self::Constant(number)).ok_or_else(|| SpecError(why.into()))
    }

    /// The key that names a program of this protocol.
    pub fn of(protocol: Protocol) -> Self {
        if protocol == Protocol::Gtp { Self::Gtp } else { Self::NBoard }
    }

    /// Whether the protocol has words for this setting of a search.
    pub fn is_passed_on(self, protocol: Protocol) -> bool {
        matches!(
            (protocol, self),
            (_, Self::Tc) | (Protocol::Gtp, Self::Time) | (Protocol::NBoard, Self::Depth)
        )
    }

    /// Whether it says when a search is to end.
    pub fn ends_search(self) -> bool {
        matches!(self, Self::Depth | Self::Nodes | Self::Time | Self::Tc)
    }

    /// Whether it bounds the effort, so that ignoring it would make a match unfair.
    pub fn is_limit(self) -> bool {
        self.ends_search() || matches!(self, Self::Exact | Self::Prune)
    }

    /// Whether it says how to run an outside program.
    pub fn is_for_programs(self) -> bool {
        matches!(self, Self::Dir | Self::Init | Self::Timeout)
    }

    pub fn refusal(self, value: &str, why: &str) -> SpecError {
        SpecError(format!("{self}={value}: {why}"))
    }

    fn read(self, text: &str) -> Result<Value, String> {
        let number = |least, most| values::number(text, least..=most).map(Value::Number);
        match self {
            _ if text.is_empty() => Err("the value is missing".into()),
            Self::Depth => number(1, MAX_DEPTH.into()),
            Self::Exact => number(0, MAX_EXACT),
            Self::Prune if text == "off" => Ok(Value::Number(0)),
            Self::Prune => number(0, MAX_PRUNE.into())
                .map_err(|_| format!("write off, or a level from 1 to {MAX_PRUNE}")),
            Self::Nodes => number(1, i64::MAX as u64),
            Self::Threads => number(1, MAX_THREADS as u64),
            Self::Hash => number(1, MAX_HASH_MB as u64),
            Self::Time | Self::Timeout => values::parse_duration(text).map(Value::Duration),
            Self::Constant(which) => {
                let range = &Constants::ALL[which].2;
                number(*range.start() as u64, *range.end() as u64)
            }
            Self::Tc => values::clock(text).map(Value::Clock),
            Self::Book | Self::Name | Self::Gtp | Self::NBoard | Self::Dir | Self::Init => {
                Ok(Value::Text)
            }
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let &Self::Constant(number) = self {
            return write!(f, "search.{}", Constants::ALL[number].0);
        }
        f.pad(Self::NAMES.iter().find(|(key, _)| key == self).expect("all keys are listed").1)
    }
}

#[derive(Clone, Copy, Debug)]
enum Value {
    Number(u64),
    Duration(Duration),
    Clock(Clock),
    Text,
}

#[derive(Clone, Debug)]
struct Item {
    key: Key,
    typed: String,
    value: Value,
}

/// The `KEY=VALUE` items of an ENGINE, in the order in which they were given.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options(Vec<Item>);

impl Options {
    pub fn set(&mut self, key: Key, text: &str) -> Result<(), SpecError> {
        if key != Key::Init && self.value(key).is_some() {
            return Err(SpecError(format!("`{key}=` is given twice")));
        }
        let value = key.read(text).map_err(|why| key.refusal(text, &why))?;
        self.0.push(Item { key, typed: text.to_owned(), value });
        Ok(())
    }

    /// Takes from `defaults` those `wanted` keys that are not set here.
    pub fn fill_from(&mut self, defaults: &Self, wanted: impl Fn(Key) -> bool) {
        let is_missing = |item: &&Item| wanted(item.key) && self.value(item.key).is_none();
        let missing: Vec<_> = defaults.0.iter().filter(is_missing).cloned().collect();
        self.0.extend(missing);
    }

    pub fn remove(&mut self, key: Key) {
        self.0.retain(|item| item.key != key);
    }

    /// These options for the program of a `command`.
    pub fn for_program(&self, command: &[String]) -> ProgramOptions {
        ProgramOptions {
            command: command.to_vec(),
            folder: self.texts(Key::Dir).next().unwrap_or(".").into(),
            init: self.texts(Key::Init).map(str::to_owned).collect(),
            timeout: self.duration(Key::Timeout),
            limits: self.settings(),
            written: self.written(|key| !matches!(key, Key::Name | Key::Timeout)),
            files: BTreeMap::new(),
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.0.iter().map(|item| item.key)
    }

    /// The values of a key as they were typed. Only `init` has more than one.
    pub fn texts(&self, key: Key) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |item| item.key == key).map(|item| item.typed.as_str())
    }

    /// The `wanted` items as they were typed, each after a comma.
    pub fn written(&self, wanted: impl Fn(Key) -> bool) -> String {
        let items = self.0.iter().filter(|item| wanted(item.key));
        items.map(|item| format!(",{}={}", item.key, item.typed)).collect()
    }

    /// The items as an ENGINE has them, each after a comma.
    pub fn escaped(&self) -> String {
        self.0.iter().map(|it| format!(",{}={}", it.key, it.typed.replace(',', "\\,"))).collect()
    }

    pub fn duration(&self, key: Key) -> Option<Duration> {
        let Value::Duration(duration) = self.value(key)? else { return None };
        Some(duration)
    }

    pub fn settings(&self) -> Settings {
        let mut constants = Constants::USUAL;
        for (number, (name, ..)) in Constants::ALL.iter().enumerate() {
            if let Some((slot, value)) =
                constants.get_mut(name).zip(self.number(Key::Constant(number)))
            {
                *slot = value;
            }
        }
        Settings {
            constants,
            depth: self.number(Key::Depth),
            exact: self.number(Key::Exact),
            prune: self.number(Key::Prune),
            nodes: self.number(Key::Nodes),
            time: self.duration(Key::Time),
            clock: self.clock(),
            threads: self.number(Key::Threads),
            hash_mb: self.number(Key::Hash),
        }
    }

    fn number<T: TryFrom<u64>>(&self, key: Key) -> Option<T> {
        let Value::Number(number) = self.value(key)? else { return None };
        number.try_into().ok()
    }

    fn clock(&self) -> Option<Clock> {
        let Value::Clock(clock) = self.value(Key::Tc)? else { return None };
        Some(clock)
    }

    fn value(&self, key: Key) -> Option<Value> {
        self.0.iter().find(|item| item.key == key).map(|item| item.value)
    }
}
