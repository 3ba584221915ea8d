//! Outside programs by name: recipes that say how each is started, and told its limits.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use outflank_engine::{Settings, StartError};
use outflank_protocol::{PATIENCE, ProgramOptions, Protocol};
use outflank_store::folder_of;
use serde::Deserialize;

use crate::SpecError;
use crate::spec::{Key, Options};

const BUILT_IN: &str = include_str!("known.toml");

/// The variable that names a user's own recipes.
const OWN_FILE: &str = "OUTFLANK_ENGINES";

/// The depth of an engine that has no limit, as for our search.
const DEFAULT_DEPTH: u32 = 4;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Recipe {
    protocol: Protocol,
    /// What its executable may be called.
    programs: Vec<String>,
    #[serde(default)]
    arguments: String,
    /// Files of its folder that it is to see with these contents.
    #[serde(default)]
    files: BTreeMap<String, String>,
    depth: Option<Limit>,
    time: Option<Limit>,
    tc: Option<Limit>,
}

/// How a program is told one limit.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Limit {
    arguments: String,
    /// Whether the protocol's own commands say it too.
    protocol: bool,
    /// Whether it takes only whole seconds.
    whole: bool,
    /// The fewest seconds that it keeps to.
    least: f64,
}

/// A program with its recipe.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Known {
    pub name: String,
    /// Its executable or its folder, if the ENGINE says.
    place: Option<PathBuf>,
    recipe: Recipe,
}

/// The user's recipes, over the built-in ones.
fn recipes() -> Result<BTreeMap<String, Recipe>, SpecError> {
    let mut recipes: BTreeMap<_, _> =
        toml::from_str(BUILT_IN).expect("the built-in recipes are tested");
    let usual = std::env::home_dir().map(|home| home.join(".config/outflank/engines.toml"));
    if let Some(path) =
        std::env::var_os(OWN_FILE).map(PathBuf::from).or(usual.filter(|it| it.is_file()))
    {
        let text = outflank_text::read_text(&path).map_err(|why| SpecError(why.to_string()))?;
        let own = toml::from_str::<BTreeMap<String, Recipe>>(&text);
        recipes.extend(own.map_err(|why| SpecError(format!("{}: {why}", path.display())))?);
    }
    Ok(recipes)
}

impl Known {
    /// The program that has a recipe of this `name`, in any case, if there is one.
    pub fn named(name: &str, place: Option<&str>) -> Result<Option<Self>, SpecError> {
        let found = recipes()?.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        Ok(found.map(|(name, recipe)| Self { name, place: place.map(PathBuf::from), recipe }))
    }

    pub fn protocol(&self) -> Protocol {
        self.recipe.protocol
    }

    fn limit(&self, key: Key) -> Option<&Limit> {
        match key {
            Key::Depth => self.recipe.depth.as_ref(),
            Key::Time => self.recipe.time.as_ref(),
            Key::Tc => self.recipe.tc.as_ref(),
            _ => None,
        }
    }

    /// Whether the recipe can pass on a `key`.
    pub fn takes(&self, key: Key) -> bool {
        let limits = [Key::Depth, Key::Time, Key::Tc].into_iter().filter_map(|key| self.limit(key));
        let mut texts = limits.map(|limit| &limit.arguments).chain([&self.recipe.arguments]);
        self.limit(key).is_some() || texts.any(|text| text.contains(&format!("{{{key}}}")))
    }

    /// Refuses limits that the program would not keep.
    pub fn check(&self, options: &Options) -> Result<(), String> {
        if options.keys().filter(|key| key.ends_search()).count() > 1 {
            return Err("it keeps to one of depth=, time= and tc=, not to several".into());
        }
        let Some((time, limit)) = options.duration(Key::Time).zip(self.limit(Key::Time)) else {
            return Ok(());
        };
        if (limit.whole || limit.protocol) && time.subsec_nanos() > 0 {
            return Err("it takes time= in whole seconds only".into());
        }
        if time.as_secs_f64() < limit.least {
            return Err(format!("it does not keep to a time= of less than {}s", limit.least));
        }
        Ok(())
    }

    /// How to run the program with some `options`, which have passed [`Self::check`].
    pub fn options(&self, options: &Options) -> Result<ProgramOptions, StartError> {
        let settings = options.settings();
        let key = options.keys().find(|key| key.ends_search()).unwrap_or(Key::Depth);
        let limit = self.limit(key).cloned().unwrap_or_default();
        let (depth, time) =
            (settings.depth.unwrap_or(DEFAULT_DEPTH), settings.time.unwrap_or_default());
        let values = [
            ("{depth}", depth.to_string()),
            ("{exact}", settings.exact.unwrap_or(2 * depth).to_string()),
            ("{seconds}", time.as_secs_f64().to_string()),
            ("{threads}", settings.threads.unwrap_or(1).to_string()),
            ("{hash}", settings.hash_mb.unwrap_or(64).to_string()),
        ];
        let template = format!("{} {}", self.recipe.arguments, limit.arguments);
        let line = values.iter().fold(template, |text, (name, value)| text.replace(name, value));
        let unclosed =
            || StartError(format!("the recipe of {} has a quote that is not closed", self.name));
        let arguments = shlex::split(&line).ok_or_else(unclosed)?;

        let dir = options.texts(Key::Dir).next().map(Path::new);
        let executable = self.find(dir)?;
        let command = [vec![executable.to_string_lossy().into_owned()], arguments].concat();
        let usual = options.for_program(&command);
        let told = Settings { depth: (key == Key::Depth).then_some(depth), ..settings };
        Ok(ProgramOptions {
            folder: dir.unwrap_or(folder_of(&executable)).into(),
            timeout: Some(usual.timeout.unwrap_or(PATIENCE) + time),
            // We run the clock in any case.
            limits: if limit.protocol || key == Key::Tc { told } else { Settings::default() },
            files: self.recipe.files.clone(),
            ..usual
        })
    }

    /// The executable: where the ENGINE says, else in `dir`, in a folder of its name or on the PATH.
    fn find(&self, dir: Option<&Path>) -> Result<PathBuf, StartError> {
        let Self { name, place, recipe } = self;
        let within = |folder: &Path| {
            let folders = [folder.to_owned(), folder.join("bin")];
            let mut files =
                folders.iter().flat_map(|it| recipe.programs.iter().map(|name| it.join(name)));
            files.find(|file| file.is_file())
        };
        let on_path = || recipe.programs.iter().find_map(|program| which::which(program).ok());
        let found = match place {
            Some(file) if file.is_file() => Some(file.clone()),
            Some(folder) => within(folder),
            None => dir.and_then(within).or_else(|| within(name.as_ref())).or_else(on_path),
        };
        // Its data lie beside the program itself, not beside a link to it.
        found.and_then(|file| file.canonicalize().ok()).ok_or_else(|| {
            let programs = recipe.programs.join(", ");
            StartError(format!("cannot find {self}, which is called one of {programs}; write {name}=PATH with its program or its folder"))
        })
    }
}

impl fmt::Display for Known {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.place.iter().try_for_each(|place| write!(f, "={}", place.display()))
    }
}
