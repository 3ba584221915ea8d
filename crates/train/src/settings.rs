//! The model and how it is trained, as a user may set them in a file.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

use outflank_eval::{Activation, Kind, Layout, Weights};
use outflank_rules::Rules;
use outflank_store::{At, FileError, Problem};
use outflank_text::read_text;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::TrainError;
use crate::targets::usual_lambda;

/// The version of the settings file.
const VERSION: u32 = 1;

/// All settings of the trainer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Training {
    #[serde(skip_serializing)]
    version: Option<u32>,
    /// The kind of model.
    pub model: Kind,
    /// Its patterns, as [`Layout::select`] takes them.
    pub patterns: Vec<String>,
    /// The λ of the targets: 0 for the search scores, 1 for the results.
    pub lambda: f64,
    /// A factor on all learning rates.
    pub rate: f64,
    /// How the rates fall during a training.
    pub schedule: Schedule,
    /// In a run, the latest share of all games that is trained on.
    pub window: f64,
    /// In a run, the games trained on for each new one, in place of the schedule's.
    pub replay: Option<f64>,
    /// The network, if the model is neural.
    pub network: Option<NetworkSettings>,
}

/// The size of a network, and how it is trained.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NetworkSettings {
    /// The numbers in a row.
    pub width: usize,
    /// The activation. Runs that were stored without one have a relu.
    #[serde(default)]
    pub activation: Activation,
    /// The units of a hidden layer, which stored runs may name. None is trained.
    #[serde(skip_serializing)]
    pub hidden: usize,
    /// About how many positions make one step of the output weights.
    pub batch: u32,
    /// Their optimiser.
    pub optimizer: Optimizer,
    /// Its learning rate.
    pub dense_rate: f64,
    /// The rate of a row, as a factor on that of a pattern weight that was seen as often.
    pub row_rate: f64,
    /// How strongly sparse weights are held towards zero. Runs that were stored without it have none.
    #[serde(default)]
    pub decay: f64,
    /// Whether the steps of rows are whitened, which pays with millions of games.
    pub whitening: bool,
}

impl NetworkSettings {
    /// The settings that need no tuning.
    pub fn usual(activation: Activation) -> Self {
        let (width, row_rate, decay) = match activation {
            Activation::Relu => (24, 0.5, 0.0),
            Activation::Squared => (48, 2.0, 2.0),
        };
        let optimizer = Optimizer::Adam;
        Self {
            width,
            activation,
            hidden: 0,
            batch: 2048,
            optimizer,
            dense_rate: 0.002,
            row_rate,
            decay,
            whitening: false,
        }
    }
}

impl Default for NetworkSettings {
    fn default() -> Self {
        Self::usual(Activation::Squared)
    }
}

/// An optimiser of the output weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Optimizer {
    /// Adam.
    Adam,
    /// Plain gradient descent.
    Sgd,
}

/// How the rates fall during a training, so that the weights settle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Schedule {
    /// Evenly, to zero.
    #[default]
    Linear,
    /// Along half a cosine wave, to zero.
    Cosine,
    /// Not at all.
    Constant,
}

impl Schedule {
    /// The factor on the rates when a share of the training is `done`.
    pub(crate) fn factor(self, done: f32) -> f32 {
        match self {
            Self::Linear => 1.0 - done,
            Self::Cosine => (1.0 + (done * std::f32::consts::PI).cos()) / 2.0,
            Self::Constant => 1.0,
        }
    }
}

impl Training {
    /// The settings that need no tuning. Unless a `model` is given, it is that of the weights to go
    /// on `from`, or else the one that suits the game.
    pub fn usual(rules: &Rules, from: Option<&Weights>, model: Option<Kind>) -> Self {
        // In each preset a network beats the pattern model at equal time. Other boards are not measured.
        let suited = if rules.preset().is_some() { Kind::Neural } else { Kind::Pattern };
        let model = model.or(from.map(Weights::kind)).unwrap_or(suited);
        let layout = match (from, model) {
            (Some(weights), _) => weights.layout().clone(),
            (None, Kind::Pattern) => Layout::derive(rules.shape()),
            (None, Kind::Neural) => Layout::for_network(rules.shape()),
        };
        let network = from.and_then(Weights::network).map(|network| NetworkSettings {
            width: network.layers.width,
            ..NetworkSettings::usual(network.activation)
        });
        // Older games were judged by much weaker weights.
        let (patterns, lambda, window) = (layout.names(), usual_lambda(rules), 0.33);
        Self { patterns, lambda, rate: 1.0, window, network, ..Self::default() }.with_model(model)
    }

    /// The same for another kind of model.
    pub fn with_model(self, model: Kind) -> Self {
        let network = (model == Kind::Neural).then(|| self.network.unwrap_or_default());
        Self { model, network, ..self }
    }

    /// These settings, changed by all that the file at `path` sets. A `model` overrides the file's.
    pub fn with_file(&self, path: &Path, model: Option<Kind>) -> Result<Self, FileError> {
        let text = read_text(path)?;
        let wrong = |error: toml::de::Error| {
            let line = error.span().map_or(1, |span| text[..span.start].split('\n').count());
            Problem::Other(format!("line {line}: {}", error.message().trim())).at(path)
        };
        let changes: Table = toml::from_str(&text).map_err(wrong)?;
        let version = changes.get("version").and_then(Value::as_integer);
        if let Some(found) = version.filter(|&found| found > VERSION.into()) {
            let found = found.try_into().unwrap_or(u32::MAX);
            return Err(Problem::Newer { kind: "settings", found, known: VERSION }.at(path));
        }
        let alone: Self = toml::from_str(&text).map_err(wrong)?;
        let model = model.unwrap_or(match alone.network {
            _ if changes.contains_key("model") => alone.model,
            Some(_) => Kind::Neural,
            None => self.model,
        });
        if alone.network.is_some_and(|network| network.hidden > 0) {
            let why = "hidden layers are not trained, as they lose to wider rows; remove `hidden`, and raise `width`";
            return Err(Problem::Other(why.into()).at(path));
        }
        let mut base = self.clone().with_model(model);
        // Each activation has a width and rates of its own.
        if let (Some(network), Some(asked)) = (&mut base.network, alone.network)
            && changes["network"].get("activation").is_some()
            && asked.activation != network.activation
        {
            *network = NetworkSettings::usual(asked.activation);
        }
        let mut all = Table::try_from(base).expect("settings are plain data");
        merge(&mut all, changes);
        let merged = Self { version: None, ..all.try_into().map_err(wrong)? }.with_model(model);
        merged.check().map_err(Problem::Other).at(path)?;
        Ok(merged)
    }

    /// The text of a settings file.
    pub fn to_file(&self) -> String {
        format!("version = {VERSION}\n{}", toml::to_string(self).expect("settings are plain data"))
    }

    /// Names a setting that is out of range.
    pub fn check(&self) -> Result<(), String> {
        let within = |name, value: f64, range: RangeInclusive<f64>| {
            let why = || format!("{name} must be from {} to {}", range.start(), range.end());
            range.contains(&value).then_some(()).ok_or_else(why)
        };
        within("lambda", self.lambda, 0.0..=1.0)?;
        within("rate", self.rate, 0.001..=10.0)?;
        within("window", self.window, 0.01..=1.0)?;
        within("replay", self.replay.unwrap_or(1.0), 0.1..=100.0)?;
        if self.network.is_some() != (self.model == Kind::Neural) {
            return Err("[network] belongs to the neural model".into());
        }
        let network = self.network.unwrap_or_default();
        within("decay", network.decay, 0.0..=100.0)?;
        within("batch", network.batch.into(), 64.0..=65_536.0)?;
        within("dense_rate", network.dense_rate, 0.0..=10.0)?;
        within("row_rate", network.row_rate, 0.0..=10.0)?;
        network.activation.check_width(network.width)
    }

    /// The weights to begin with: those to go on `from` if they fit these settings, else blank ones.
    pub fn origin(&self, rules: &Rules, from: Option<&Weights>) -> Result<Weights, TrainError> {
        let layout = Layout::select(rules.shape(), &self.patterns);
        let Some(from) = from else { return Ok(Weights::blank(rules, layout?)) };
        let had = Self::usual(rules, Some(from), None);
        let sizes =
            |settings: &Self| settings.network.map(|network| (network.width, network.activation));
        match (sizes(&had), sizes(self)) {
            _ if from.rules() != rules => {
                Err(TrainError::OtherGame { weights: from.rules().clone(), data: rules.clone() })
            }
            // A layout has its own order, whichever the settings give.
            _ if !layout.is_ok_and(|layout| layout.names() == had.patterns) => {
                Err(TrainError::OtherShape(format!("patterns = {:?}", had.patterns)))
            }
            (Some(had @ (width, activation)), Some(wanted)) if had != wanted => {
                let shape = format!("width = {width} and activation = \"{activation:?}\"");
                Err(TrainError::OtherShape(shape.to_lowercase()))
            }
            (Some(_), None) => Ok(from.without_network()),
            _ => Ok(from.clone()),
        }
    }
}

/// For the record in a weights file, which has the patterns and the sizes anyway.
impl fmt::Display for Training {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { model, lambda, rate, schedule, .. } = self;
        let mut text =
            format!("{model} model, lambda {lambda}, rate {rate}, {schedule:?} schedule");
        if let Some(NetworkSettings { batch, optimizer, dense_rate, row_rate, decay, .. }) =
            self.network
        {
            text += &format!(
                ", {optimizer:?} at {dense_rate}, batch {batch}, row rate {row_rate}, decay {decay}"
            );
        }
        if self.network.is_some_and(|network| network.whitening) {
            text += ", whitening";
        }
        f.write_str(&text.to_lowercase())
    }
}

fn merge(all: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (all.get_mut(&key), change) {
            (Some(Value::Table(inner)), Value::Table(changes)) => merge(inner, changes),
            (_, change) => drop(all.insert(key, change)),
        }
    }
}
