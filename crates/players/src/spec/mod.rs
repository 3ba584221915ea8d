//! The ENGINE of the command line: a comma-separated list that says who plays, and how.

mod options;
mod values;

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use options::{Key, Options};
use outflank_engine::Baseline;
use outflank_eval::{Model, WEIGHTS, Weights};
use outflank_job::RunFolder;
use outflank_onnx::Onnx;
use outflank_protocol::Protocol;
pub use values::parse_duration;

use crate::known::Known;

/// An ENGINE that is wrongly written, or asks for what cannot be done.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SpecError(pub(crate) String);

/// What chooses the moves.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    /// Our search with the shipped weights.
    Shipped,
    /// Our search with all-zero weights.
    Untrained,
    /// Our search with a weights file, or with the best weights of a run folder.
    Path(PathBuf),
    Baseline(Baseline),
    /// An outside program, with its command line in words.
    Program(Protocol, Vec<String>),
    /// An outside program that a recipe says how to start.
    Known(Box<Known>),
}

/// The engines that a bare word stands for.
pub(crate) const WORDS: [(&str, Source); 4] = [
    ("default", Source::Shipped),
    ("untrained", Source::Untrained),
    ("random", Source::Baseline(Baseline::Random)),
    ("greedy", Source::Baseline(Baseline::Greedy)),
];

impl Source {
    pub fn is_program(&self) -> bool {
        matches!(self, Self::Program(..) | Self::Known(_))
    }

    /// One of the [`WORDS`], or else a path.
    pub fn named(name: &Path) -> Self {
        let word = WORDS.into_iter().find(|(word, _)| name.as_os_str() == *word);
        word.map_or_else(|| Self::Path(name.into()), |(_, source)| source)
    }
}

/// A parsed ENGINE. The default is the shipped weights, with nothing set.
///
/// ```
/// # use outflank_players::Spec;
/// assert!("default,depth=6,exact=14".parse::<Spec>().is_ok());
/// let error = "default,dpeth=6".parse::<Spec>().unwrap_err();
/// assert!(error.to_string().contains("did you mean `depth`?"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Spec {
    pub(crate) source: Option<Source>,
    pub(crate) options: Options,
    /// Weights in memory, which stand in for those that the source names.
    pub(crate) weights: Option<Arc<Weights>>,
    /// The same for a user's model.
    pub(crate) model: Option<Arc<dyn Model>>,
}

impl Spec {
    /// The same engine with the keys of `limits`, unless it has a limit of its own or is not our
    /// search.
    pub fn or_limits(mut self, limits: &Self) -> Self {
        let searches = !matches!(self.source, Some(Source::Baseline(_))) && !self.is_program();
        if searches && !self.options.keys().any(Key::ends_search) {
            self.options.fill_from(&limits.options, |_| true);
        }
        self
    }

    /// The same search with these weights. If it names none, it is called `weights`.
    pub fn with_weights(self, weights: Arc<Weights>) -> Self {
        let source = self.source.or_else(|| Some(Source::Path("weights".into())));
        Self { source, weights: Some(weights), ..self }
    }

    /// The same search with a user's model. If it names no weights, it is called `model`.
    pub fn with_model(self, model: Arc<dyn Model>) -> Self {
        let source = self.source.or_else(|| Some(Source::Path("model".into())));
        Self { source, model: Some(model), ..self }
    }

    /// The same engine without any `name=`.
    pub fn unnamed(mut self) -> Self {
        self.options.remove(Key::Name);
        self
    }

    /// The same engine under another `name`, which is not empty.
    pub fn named(self, name: &str) -> Self {
        let mut spec = self.unnamed();
        spec.options.set(Key::Name, name).expect("any text is a name");
        spec
    }

    /// Whether it says which game it is for, by its weights.
    pub fn names_game(&self) -> bool {
        self.weights.is_some()
            || self.model.is_none() && self.path().is_some_and(|path| !Onnx::claims(path))
    }

    /// Whether it names an outside program.
    pub fn is_program(&self) -> bool {
        self.source.as_ref().is_some_and(Source::is_program)
    }

    /// The file or folder that holds its weights.
    pub fn path(&self) -> Option<&Path> {
        match &self.source {
            Some(Source::Path(path)) => Some(path),
            _ => None,
        }
    }

    fn add(&mut self, item: &str, is_first: bool) -> Result<(), SpecError> {
        let Some((key, value)) = item.split_once('=') else {
            return self.add_bare(item, is_first);
        };
        let (key, value) = (key.trim(), value.trim());
        if is_first
            && Key::named(key).is_err()
            && let Some(known) = Known::named(key, Some(value))?
        {
            self.source = Some(Source::Known(known.into()));
            return Ok(());
        }
        let key = Key::named(key)?;
        let protocol = match key {
            Key::Gtp => Protocol::Gtp,
            Key::NBoard => Protocol::NBoard,
            _ => return self.options.set(key, value),
        };
        let words = values::command(value).map_err(|why| key.refusal(value, &why))?;
        match self.source.replace(Source::Program(protocol, words)) {
            None => Ok(()),
            Some(_) => Err(SpecError(format!("`{key}=` names a second engine; give only one"))),
        }
    }

    fn add_bare(&mut self, item: &str, is_first: bool) -> Result<(), SpecError> {
        if !is_first {
            return Err(SpecError(format!(
                "`{item}` is not KEY=VALUE. Only the first item may be bare; \
                 write \\, for a comma inside a value"
            )));
        }
        let source = Source::named(item.as_ref());
        // Weights may be called `edax`, but so may the program and its folder.
        let known = match &source {
            Source::Path(path) if !holds_weights(path) => Known::named(item, None)?,
            _ => None,
        };
        self.source = Some(known.map_or(source, |known| Source::Known(known.into())));
        Ok(())
    }
}

fn holds_weights(path: &Path) -> bool {
    WEIGHTS.recognises(path) || RunFolder(path.into()).best().is_file()
}

/// The text of an ENGINE that means the same.
impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = self.source.as_ref().unwrap_or(&Source::Shipped).to_string();
        write!(f, "{}{}", source.replace(',', "\\,"), self.options.escaped())
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(f),
            Self::Program(protocol, words) => {
                let command = shlex::try_join(words.iter().map(String::as_str));
                write!(f, "{}={}", Key::of(*protocol), command.expect("a spec holds no NUL"))
            }
            Self::Known(known) => known.fmt(f),
            word => {
                f.write_str(WORDS.iter().find(|it| it.1 == *word).expect("the others are words").0)
            }
        }
    }
}

impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        if text.chars().any(char::is_control) {
            return Err(SpecError("an engine is one line, without control characters".into()));
        }
        let items = split(text);
        if items.is_empty() {
            return Err(SpecError("this is empty; write, say, default,depth=6".into()));
        }
        let mut spec = Self::default();
        let path_items = items_of_path(&items);
        if path_items > 0 {
            spec.source = Some(Source::Path(items[..path_items].join(",").into()));
        }
        for (number, item) in items.iter().enumerate().skip(path_items) {
            spec.add(item, number == 0)?;
        }
        Ok(spec)
    }
}

/// The items between the commas that no backslash protects.
fn split(text: &str) -> Vec<String> {
    // The text has no control characters, so one can stand in for the protected commas.
    let mut protected = text.replace("\\,", "\0");
    // On Windows a completed folder ends in a backslash, which protects nothing.
    if let Some((folder, rest)) = protected.split_once('\0')
        && cfg!(windows)
        && Path::new(folder).is_dir()
    {
        protected = format!("{folder},{rest}");
    }
    let items = protected.split(',').map(|item| item.trim().replace('\0', ","));
    items.filter(|item| !item.is_empty()).collect()
}

/// How many of the first items spell an existing path with `,` or `=` in it, such as the run
/// folder `runs/othello,size=4`. An item with a known key is never part of it.
fn items_of_path(items: &[String]) -> usize {
    let has_key = |item: &str| item.split_once('=').is_some_and(|(key, _)| Key::named(key).is_ok());
    let most = items.iter().take_while(|item| !has_key(item)).count();
    let is_odd_path = |text: &str| text.contains([',', '=']) && Path::new(text).exists();
    (1..=most).rev().find(|&count| is_odd_path(&items[..count].join(","))).unwrap_or(0)
}

/// The one of `words` of which `typed` seems to be a misspelling.
pub(crate) fn nearest<'a>(typed: &str, words: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    /// The likeness, from 0 to 1, from which clap suggests a flag.
    const ALIKE: f64 = 0.7;
    let scored = words.map(|word| (strsim::jaro(&typed.to_lowercase(), word), word));
    scored.filter(|&(score, _)| score > ALIKE).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use outflank_engine::Clock;

    use super::*;

    fn spec(text: &str) -> Spec {
        text.parse().unwrap()
    }

    #[test]
    fn reads_every_setting() {
        let all = "a.weights, depth=6,exact=0,prune=off,nodes=500,time=100ms,tc=10+0.1,threads=2,";
        let spec = spec(&format!("{all}hash=8"));
        assert_eq!(spec.path(), Some(Path::new("a.weights")));
        let set = spec.options.settings();
        assert_eq!((set.depth, set.exact, set.prune), (Some(6), Some(0), Some(0)));
        assert_eq!((set.nodes, set.threads, set.hash_mb), (Some(500), Some(2), Some(8)));
        let tenth = Duration::from_millis(100);
        assert_eq!(set.time, Some(tenth));
        assert_eq!(set.clock, Some(Clock { remaining: 100 * tenth, increment: tenth }));
    }

    #[test]
    fn splits_commands_as_a_shell_would() {
        let spec = spec(r#"gtp=run "a b" --game mini\,anti,init=x=1,init=y"#);
        let words = ["run", "a b", "--game", "mini,anti"].map(String::from).to_vec();
        assert_eq!(spec.source, Some(Source::Program(Protocol::Gtp, words)));
        assert_eq!(spec.options.texts(Key::Init).collect::<Vec<_>>(), ["x=1", "y"]);
    }

    #[test]
    fn a_path_that_exists_needs_no_escapes() {
        let folder = tempfile::tempdir().unwrap();
        let run = folder.path().join("othello,size=4,anti");
        std::fs::create_dir(&run).unwrap();
        let spec = spec(&format!("{},depth=3", run.display()));
        assert_eq!((spec.path(), spec.options.settings().depth), (Some(&*run), Some(3)));
    }

    #[test]
    fn a_command_s_limits_yield_to_the_user_s() {
        let limits = |text| {
            let set = spec(text).or_limits(&spec("depth=2,exact=8")).options.settings();
            (set.depth, set.exact)
        };
        assert_eq!(limits("default,hash=4"), (Some(2), Some(8)));
        assert_eq!(limits("exact=12"), (Some(2), Some(12)));
        assert_eq!(limits("depth=3"), (Some(3), None));
        assert_eq!(limits("nodes=100"), (None, None));
        assert_eq!(limits("gtp=engine"), (None, None));
    }

    #[test]
    fn says_what_is_wrong() {
        for (text, words) in [
            (" , ", "empty"),
            ("default,thread=2", "unknown key `thread`; did you mean `threads`?"),
            ("default,zzz=a", "unknown key `zzz`; the keys are depth, exact"),
            ("depth=0", "depth=0: write a whole number from 1 to"),
            ("exact=-1", "from 0 to 256"),
            ("nodes=99999999999999999999999", "whole number"),
            ("prune=on", "write off, or a level"),
            ("time=0s", "more than zero"),
            ("time=1e30s", "up to a year"),
            ("tc=10+x", "such as 10+0.1"),
            ("depth=1,depth=2", "twice"),
            ("name=", "name=: the value is missing"),
            ("depth=2,default", "Only the first item"),
            ("random,gtp=x", "second engine"),
            ("gtp='x", "quote"),
            ("gtp=x,init=a\nquit", "one line"),
        ] {
            let error = text.parse::<Spec>().unwrap_err().to_string();
            assert!(error.contains(words), "{text}: {error}");
        }
    }
}
