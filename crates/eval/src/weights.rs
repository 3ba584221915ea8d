//! Quantised weights, and their file.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use outflank_rules::Rules;
use outflank_store::{At, FileError, Format, Problem, fingerprint};
use serde::{Deserialize, Serialize};

use crate::evaluator::Unfolded;
use crate::foreign::Foreign;
use crate::{
    Activation, Layout, Model, Network, PHASE_POINTS, ProbCutModel, Summary, TrainingRecord,
    payload,
};

/// The weights file.
pub const WEIGHTS: Format =
    Format { name: "weights", magic: *b"OFWEIGHT", version: 2, max_bytes: 4 << 30 };
/// The trainer's file of weights in the making. It is named here, so that a build without the
/// trainer can still tell one and check it.
pub const CHECKPOINT: Format =
    Format { name: "checkpoint", magic: *b"OFTRAINS", version: 2, max_bytes: 16 << 30 };

#[derive(Clone, Serialize, Deserialize)]
struct Header {
    game: Rules,
    model: Kind,
    layout: Layout,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    network: Option<Network>,
    pruning: Option<ProbCutModel>,
    training: Vec<TrainingRecord>,
}

/// A kind of model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Pattern tables.
    #[default]
    Pattern,
    /// Pattern tables with a [`Network`].
    Neural,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pattern => "pattern",
            Self::Neural => "neural",
        })
    }
}

/// A model for one game, in score units.
#[derive(Clone)]
pub struct Weights {
    header: Header,
    /// Every parameter at phase point 0, then at phase point 1, and so on.
    values: Arc<[i16]>,
    fingerprint: OnceLock<String>,
    unfolded: OnceLock<Arc<Unfolded>>,
    /// A user's model, which stands in for all the rest.
    pub(crate) foreign: Option<Arc<Foreign>>,
}

impl Weights {
    /// Weights of `values`: all parameters of the layout for each phase point in turn.
    pub fn new(
        rules: &Rules,
        layout: Layout,
        values: Vec<i16>,
        training: Vec<TrainingRecord>,
    ) -> Self {
        let (game, model) = (rules.clone(), Kind::Pattern);
        Self::of(Header { game, model, layout, network: None, pruning: None, training }, values)
    }

    fn of(header: Header, values: Vec<i16>) -> Self {
        Self {
            header,
            values: values.into(),
            fingerprint: OnceLock::new(),
            unfolded: OnceLock::new(),
            foreign: None,
        }
    }

    /// A user's `model` in the place of weights. It is tried on the positions of a random game, and
    /// unless it has a fingerprint, it is known by its answers.
    pub fn of_model(rules: &Rules, model: Arc<dyn Model>) -> Result<Self, String> {
        let (known, foreign) = (model.fingerprint(), Foreign::start(rules, model));
        let scores = foreign.probe()?;
        let fingerprint =
            known.unwrap_or_else(|| fingerprint(format!("{scores:?}").as_bytes())).into();
        Ok(Self { fingerprint, foreign: Some(foreign.into()), ..Self::untrained(rules) })
    }

    /// Whether they are a user's model, and have no numbers of their own.
    pub fn is_foreign(&self) -> bool {
        self.foreign.is_some()
    }

    /// Fails if they are a user's model that has failed. No search since then means anything.
    pub fn check(&self) -> Result<(), String> {
        self.foreign.as_deref().map_or(Ok(()), Foreign::check)
    }

    /// Weights that know nothing: all are zero.
    pub fn untrained(rules: &Rules) -> Self {
        Self::blank(rules, Layout::derive(rules.shape()))
    }

    /// The same with other patterns.
    pub fn blank(rules: &Rules, layout: Layout) -> Self {
        let values = vec![0; PHASE_POINTS * layout.folding().parameters];
        Self::new(rules, layout, values, Vec::new())
    }

    /// The same weights with a network, which has a row for each parameter.
    pub fn with_network(self, network: Network) -> Self {
        let header = Header { model: Kind::Neural, network: Some(network), ..self.header };
        Self { header, fingerprint: OnceLock::new(), unfolded: OnceLock::new(), ..self }
    }

    /// Their tables alone. Those know little without the network, so they count as untrained.
    pub fn without_network(&self) -> Self {
        Self::new(self.rules(), self.layout().clone(), self.values.to_vec(), Vec::new())
    }

    /// The same weights with `offsets` added to those of each parameter.
    pub fn with_offsets(&self, offsets: &[[f32; PHASE_POINTS]]) -> Self {
        let at = |point| {
            let values = self.at_phase_point(point).iter().zip(offsets);
            values.map(move |(value, offsets)| value.saturating_add(offsets[point].round() as i16))
        };
        Self::of(self.header.clone(), (0..PHASE_POINTS).flat_map(at).collect())
    }

    /// The same weights with statistics for pruning.
    pub fn with_deviation(&self, pruning: Option<ProbCutModel>) -> Self {
        let header = Header { pruning, ..self.header.clone() };
        Self { header, fingerprint: OnceLock::new(), ..self.clone() }
    }

    /// Reads a weights file.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Self::from_bytes(&WEIGHTS.read(path)?).at(path)
    }

    /// The weights in a file's bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        let (mut header, payload): (Header, _) = WEIGHTS.unpack(bytes)?;
        let misfit = || WEIGHTS.damaged("its parts do not fit together");
        let is_valid = header.layout.is_valid(header.game.shape())
            && header.layout.is_symmetric(header.game.shape())
            && header.pruning.as_ref().is_none_or(ProbCutModel::is_valid)
            && header.network.as_ref().is_none_or(|network| network.layers.is_valid())
            && header.network.is_some() == (header.model == Kind::Neural);
        let width = header.network.as_ref().map_or(0, |network| network.layers.width);
        let parameters = (is_valid.then(|| header.layout.folding().parameters))
            .filter(|parameters| payload.len() == 2 * (PHASE_POINTS + width) * parameters)
            .ok_or_else(misfit)?;
        let (values, rows) = payload::decode(&payload, parameters);
        if let Some(network) = &mut header.network {
            network.rows = rows.into();
            if !network.is_valid() {
                return Err(misfit());
            }
        }
        Ok(Self { fingerprint: fingerprint(bytes).into(), ..Self::of(header, values) })
    }

    /// The bytes of the weights file.
    pub fn to_bytes(&self) -> Vec<u8> {
        // Folders know weights by their bytes, so what version 1 can say is still written in it.
        let format = if self.is_squared() { WEIGHTS } else { Format { version: 1, ..WEIGHTS } };
        let bytes = format.pack(&self.header, &payload::encode(&self.values, self.rows()));
        self.fingerprint.get_or_init(|| fingerprint(&bytes));
        bytes
    }

    /// The fingerprint of the weights file.
    pub fn fingerprint(&self) -> &str {
        self.fingerprint.get().unwrap_or_else(|| {
            self.to_bytes();
            self.fingerprint.wait()
        })
    }

    /// Whether they have learnt anything.
    pub fn is_trained(&self) -> bool {
        !self.header.training.is_empty() || self.is_foreign()
    }

    /// The game that they are for.
    pub fn rules(&self) -> &Rules {
        &self.header.game
    }

    /// Their kind of model.
    pub fn kind(&self) -> Kind {
        self.header.model
    }

    /// Their network, if the model is neural.
    pub fn network(&self) -> Option<&Network> {
        self.header.network.as_ref()
    }

    /// Whether they have a network of [`Activation::Squared`].
    pub fn is_squared(&self) -> bool {
        self.network().is_some_and(|network| network.activation == Activation::Squared)
    }

    fn rows(&self) -> &[i16] {
        self.network().map_or(&[], |network| &network.rows)
    }

    /// Their patterns.
    pub fn layout(&self) -> &Layout {
        &self.header.layout
    }

    /// Their statistics for pruning.
    pub fn deviation(&self) -> Option<&ProbCutModel> {
        self.header.pruning.as_ref()
    }

    /// How they were trained, earliest first.
    pub fn training(&self) -> &[TrainingRecord] {
        &self.header.training
    }

    /// The samples that they have learnt from in all.
    pub fn samples(&self) -> u64 {
        self.training().iter().map(|record| record.samples).fold(0, u64::saturating_add)
    }

    /// Every parameter's weight at one phase point.
    pub fn at_phase_point(&self, point: usize) -> &[i16] {
        let parameters = self.values.len() / PHASE_POINTS;
        &self.values[point * parameters..][..parameters]
    }

    /// A description for `info`.
    pub fn summary(&self) -> Summary {
        Summary {
            model: self.kind(),
            activation: self.network().map(|network| network.activation),
            width: self.network().map(|network| network.layers.width),
            hidden: self.network().map(|network| network.layers.hidden),
            fingerprint: self.fingerprint().to_owned(),
            patterns: self.layout().instances().count(),
            tables: self.layout().patterns.len(),
            parameters: self.values.len() + self.rows().len(),
            pruning: self.deviation().is_some(),
            training: self.training().to_vec(),
        }
    }

    /// The tables for play, which all engines with these weights share.
    pub(crate) fn unfolded(&self) -> Arc<Unfolded> {
        self.unfolded.get_or_init(|| Arc::new(Unfolded::new(self))).clone()
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "weights for {}", self.rules())
    }
}

#[cfg(test)]
mod tests {
    use outflank_game::random::stream;
    use rand::RngExt;

    use super::*;
    use crate::Layers;

    #[test]
    fn any_values_read_back() {
        let blank = Weights::untrained(&Rules::othello());
        let mut random = stream(1, "test", 0);
        let mut draw = |count| Vec::from_iter((0..count).map(|_| random.random::<i16>()));
        let layers = Layers {
            width: 8,
            hidden: 1,
            output: draw(8 * PHASE_POINTS),
            hidden_weights: draw(8),
            hidden_biases: draw(PHASE_POINTS),
            hidden_output: draw(PHASE_POINTS),
        };
        let rows = draw(8 * blank.at_phase_point(0).len()).into();
        let (layout, values) = (blank.layout().clone(), draw(blank.values.len()));
        let weights =
            Weights::new(blank.rules(), layout, values, Vec::new()).with_network(Network {
                activation: Activation::Relu,
                layers,
                row_scale: 40.5,
                samples: 7,
                rows,
            });
        let read = Weights::from_bytes(&weights.to_bytes()).unwrap();
        assert!(read.values == weights.values && read.network() == weights.network());

        let mut cut = weights.clone();
        cut.header.network.as_mut().unwrap().layers.hidden = 2;
        assert!(Weights::from_bytes(&cut.to_bytes()).is_err());
        assert_eq!(read.fingerprint(), weights.fingerprint());
        assert_ne!(read.fingerprint(), blank.fingerprint());
    }

    #[test]
    fn a_layout_that_does_not_fit_is_refused() {
        let changes: [fn(&mut Layout); 4] = [
            |layout| layout.radix = 0,
            |layout| layout.patterns[0].instances[1][0] = 255,
            |layout| layout.patterns[0].instances.clear(),
            |layout| layout.patterns.truncate(1),
        ];
        for change in changes {
            let mut weights = Weights::untrained(&Rules::othello());
            change(&mut weights.header.layout);
            let error = Weights::from_bytes(&weights.to_bytes()).unwrap_err();
            assert!(error.to_string().contains("damaged"), "{error}");
        }
    }
}
