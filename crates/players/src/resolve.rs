//! From the ENGINEs of a command to its game and players.

use std::collections::HashMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use outflank_book::{Book, BookPlayer};
use outflank_engine::{SearchPlayer, StartError};
use outflank_eval::Weights;
use outflank_onnx::Onnx;
use outflank_process::Log;
use outflank_protocol::{Program, ProgramOptions, Protocol};
use outflank_rules::Rules;
use outflank_store::{At, FileError, Problem};

use crate::names::names;
use crate::runs::weights_file;
use crate::spec::{Key, Source};
use crate::{AnyPlayer, Spec, SpecError};

/// Gives the shipped weights of a game, or says why there are none.
pub type Shipped = fn(&Rules) -> Result<Arc<Weights>, Box<dyn Error + Send + Sync>>;

/// Why ENGINEs give no players.
#[derive(Debug, thiserror::Error)]
pub enum ResolveError {
    /// They are wrong as written, whatever the files hold.
    #[error(transparent)]
    Spec(#[from] SpecError),
    /// Weights or a book cannot be read, or are for another game.
    #[error(transparent)]
    File(#[from] FileError),
    /// A program is not there, or cannot play the game.
    #[error(transparent)]
    Program(#[from] StartError),
    /// No weights are shipped for the game.
    #[error(transparent)]
    Shipped(Box<dyn Error + Send + Sync>),
}

/// What a command says about all its engines.
pub struct Resolver<'a> {
    /// The game. Without one it is that of the first weights file, else Othello.
    pub game: Option<&'a Rules>,
    /// Defaults for keys that an engine does not set.
    pub each: Option<&'a Spec>,
    /// Where the dialogue with outside programs goes.
    pub log: Option<Log>,
    /// The weights of `default`.
    pub shipped: Shipped,
}

impl Resolver<'_> {
    /// The game, and a player for each of `specs`. No program is started yet.
    pub fn enter(&self, specs: &[Spec]) -> Result<(Rules, Vec<AnyPlayer>), ResolveError> {
        let specs: Vec<_> = specs.iter().map(|spec| self.with_source(spec)).collect();
        let names = names(&specs)?;
        let complete = |(spec, name): (Spec, &String)| {
            self.complete(spec).map_err(|why| SpecError(format!("{name}: {why}")))
        };
        let specs = specs.into_iter().zip(&names).map(complete).collect::<Result<Vec<_>, _>>()?;
        let mut loaded = Loaded::default();
        let rules = match (self.game, specs.iter().find(|spec| spec.names_game())) {
            (Some(rules), _) => rules.clone(),
            (None, Some(Spec { weights: Some(weights), .. })) => weights.rules().clone(),
            (None, Some(spec)) => {
                loaded.load(spec.path().expect("it names a game"))?.rules().clone()
            }
            (None, None) => Rules::othello(),
        };
        let player = |(spec, name)| self.player(spec, name, &rules, &mut loaded);
        let players = specs.iter().zip(names).map(player).collect::<Result<_, _>>()?;
        Ok((rules, players))
    }

    /// The same for a single one.
    pub fn one(&self, spec: &Spec) -> Result<(Rules, AnyPlayer), ResolveError> {
        self.enter(std::slice::from_ref(spec))
            .map(|(rules, mut players)| (rules, players.remove(0)))
    }

    /// The weights of a WEIGHTS argument: a file, a run folder, `default` or `untrained`.
    pub fn weights(&self, name: &Path) -> Result<Arc<Weights>, ResolveError> {
        let spec = Spec { source: Some(Source::named(name)), ..Spec::default() };
        let Some(AnyPlayer::Search(searcher)) = self.enter(&[spec])?.1.pop() else {
            let why = format!("{} has no weights; name a file or a run folder", name.display());
            return Err(SpecError(why).into());
        };
        if searcher.weights.is_foreign() {
            let why =
                "this needs weights of Outflank's own; `outflank import` makes them of tensors";
            return Err(SpecError(format!("{}: {why}", name.display())).into());
        }
        Ok(searcher.weights)
    }

    fn with_source(&self, spec: &Spec) -> Spec {
        let source = spec.source.clone().or_else(|| self.each?.source.clone());
        Spec { source, ..spec.clone() }
    }

    /// The engine with the defaults that concern its kind.
    pub fn with_defaults(&self, spec: &Spec) -> Spec {
        let mut spec = self.with_source(spec);
        let source = spec.source.clone().unwrap_or(Source::Shipped);
        if let Some(each) = self.each {
            // A program that quietly went without a common limit would play an unfair match.
            let wanted =
                |key: Key| refusal(&source, key).is_none() || source.is_program() && key.is_limit();
            spec.options.fill_from(&each.options, wanted);
        }
        spec
    }

    /// Adds those defaults, and refuses keys that the engine cannot obey.
    fn complete(&self, spec: Spec) -> Result<Spec, String> {
        if self.each.is_some_and(|each| each.options.keys().any(|key| key == Key::Name)) {
            return Err("name= belongs to one engine, not to ‹each›".into());
        }
        let spec = self.with_defaults(&spec);
        let source = spec.source.clone().unwrap_or(Source::Shipped);
        if let Source::Known(known) = &source {
            known.check(&spec.options)?;
        }
        if let Some(why) = spec.options.keys().find_map(|key| refusal(&source, key)) {
            return Err(why);
        }
        let has_fraction = spec.options.duration(Key::Time).is_some_and(|t| t.subsec_nanos() > 0);
        if has_fraction && matches!(source, Source::Program(..)) {
            return Err("GTP passes on time= in whole seconds only; use tc= for less".into());
        }
        let has = |wanted| spec.options.keys().any(|key| key == wanted);
        if has(Key::Time) && has(Key::Tc) && matches!(source, Source::Program(..)) {
            return Err("GTP can pass on time= or tc=, but not both".into());
        }
        Ok(spec)
    }

    fn player(
        &self,
        spec: &Spec,
        name: String,
        rules: &Rules,
        loaded: &mut Loaded,
    ) -> Result<AnyPlayer, ResolveError> {
        let of_model = |model| {
            let weights = Weights::of_model(rules, model).map(Arc::new);
            weights.map_err(|why| StartError(format!("{name}: in {rules}, the model {why}")))
        };
        let weights = match spec.source.as_ref().unwrap_or(&Source::Shipped) {
            _ if let Some(weights) = &spec.weights => weights.clone(),
            _ if let Some(model) = &spec.model => of_model(model.clone())?,
            Source::Path(path) if Onnx::claims(path) => match loaded.files.get(path) {
                Some(weights) => weights.clone(),
                None => {
                    let weights = of_model(Arc::new(Onnx::load(path)?))?;
                    loaded.files.entry(path.clone()).or_insert(weights).clone()
                }
            },
            Source::Baseline(baseline) => return Ok(AnyPlayer::Baseline(*baseline, name)),
            Source::Program(protocol, words) => {
                return self.program(name, *protocol, spec.options.for_program(words), loaded);
            }
            Source::Known(known) => {
                return self.program(name, known.protocol(), known.options(&spec.options)?, loaded);
            }
            Source::Path(path) => loaded.load_for(path, rules)?,
            Source::Untrained => Arc::new(Weights::untrained(rules)),
            Source::Shipped => match &loaded.shipped {
                Some(weights) => weights.clone(),
                None => {
                    let weights = (self.shipped)(rules).map_err(ResolveError::Shipped)?;
                    loaded.shipped.insert(weights).clone()
                }
            },
        };
        let searcher = SearchPlayer { name, weights, settings: spec.options.settings() };
        Ok(match spec.options.texts(Key::Book).next() {
            Some(path) => AnyPlayer::BookPlayer(BookPlayer {
                searcher,
                book: loaded.book(path.as_ref(), rules)?,
            }),
            None => AnyPlayer::Search(searcher),
        })
    }

    fn program(
        &self,
        name: String,
        protocol: Protocol,
        options: ProgramOptions,
        loaded: &mut Loaded,
    ) -> Result<AnyPlayer, ResolveError> {
        let program =
            Program::new(name, protocol, options, self.log.clone(), &mut loaded.fingerprints)?;
        Ok(AnyPlayer::Program(program.into()))
    }
}

/// Why this kind of engine cannot obey `key`, if it cannot.
fn refusal(source: &Source, key: Key) -> Option<String> {
    match source {
        _ if key == Key::Name => None,
        Source::Program(protocol, _) => (!key.is_for_programs() && !key.is_passed_on(*protocol))
            .then(|| {
                format!(
                    "{protocol} cannot pass on {key}=; set that with the program's own \
                     arguments or with init=, and give {key}= only to the other engines"
                )
            }),
        Source::Known(known) => (!key.is_for_programs() && !known.takes(key)).then(|| {
            format!("{} cannot be given {key}=; give that only to the other engines", known.name)
        }),
        _ if key.is_for_programs() => Some(format!("{key}= is only for gtp= and nboard= programs")),
        Source::Baseline(_) => Some(format!("it does not search, so {key}= does not apply")),
        _ => None,
    }
}

/// The weights and books that have been loaded, so that engines share them.
#[derive(Default)]
struct Loaded {
    files: HashMap<PathBuf, Arc<Weights>>,
    shipped: Option<Arc<Weights>>,
    books: HashMap<PathBuf, Arc<Book>>,
    fingerprints: HashMap<PathBuf, String>,
}

impl Loaded {
    fn book(&mut self, path: &Path, rules: &Rules) -> Result<Arc<Book>, FileError> {
        if !self.books.contains_key(path) {
            self.books.insert(path.to_owned(), Arc::new(Book::load(path)?));
        }
        let own = &self.books[path].summary().game;
        if own != rules {
            return Err(Problem::Other(format!("this book is for {own}, not {rules}")).at(path));
        }
        Ok(self.books[path].clone())
    }

    fn load(&mut self, path: &Path) -> Result<Arc<Weights>, FileError> {
        let file = weights_file(path)?;
        let place = file.canonicalize().unwrap_or_else(|_| file.clone());
        if !self.files.contains_key(&place) {
            self.files.insert(place.clone(), Arc::new(Weights::load(&file)?));
        }
        Ok(self.files[&place].clone())
    }

    fn load_for(&mut self, path: &Path, rules: &Rules) -> Result<Arc<Weights>, FileError> {
        let weights = self.load(path)?;
        let own = weights.rules();
        if !own.serves(rules) {
            let why = format!("these weights are for {own}, not {rules}");
            return Err(Problem::Other(why)).at(path);
        }
        Ok(weights)
    }
}
