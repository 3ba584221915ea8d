//! Quantised weights, and their file.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use outflank_rules::Rules;
use outflank_store::{At, FileError, Format, Problem, fingerprint};
use serde::{Deserialize, Serialize};

use crate::evaluator::Unfolded;
use crate::{ANCHORS, Deviation, Layout, Lesson, Summary};

/// The weights file.
pub const WEIGHTS: Format = Format { name: "weights", magic: *b"OFWEIGHT", version: 1 };

#[derive(Clone, Serialize, Deserialize)]
struct Header {
    game: Rules,
    model: Model,
    layout: Layout,
    pruning: Option<Deviation>,
    training: Vec<Lesson>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Model {
    Pattern,
}

/// A pattern model for one game, in score units.
#[derive(Clone)]
pub struct Weights {
    header: Header,
    /// Every parameter at anchor 0, then at anchor 1, and so on.
    values: Arc<[i16]>,
    fingerprint: OnceLock<String>,
    unfolded: OnceLock<Arc<Unfolded>>,
}

impl Weights {
    /// Weights of `values`: all parameters of the layout for each anchor in turn.
    pub fn new(rules: &Rules, layout: Layout, values: Vec<i16>, training: Vec<Lesson>) -> Self {
        let game = rules.clone();
        Self::of(Header { game, model: Model::Pattern, layout, pruning: None, training }, values)
    }

    fn of(header: Header, values: Vec<i16>) -> Self {
        Self {
            header,
            values: values.into(),
            fingerprint: OnceLock::new(),
            unfolded: OnceLock::new(),
        }
    }

    /// Weights that know nothing: all are zero.
    pub fn untrained(rules: &Rules) -> Self {
        let layout = Layout::derive(rules.shape());
        let values = vec![0; ANCHORS * layout.folding().parameters];
        Self::new(rules, layout, values, Vec::new())
    }

    /// The same weights with statistics for pruning.
    pub fn with_deviation(&self, pruning: Option<Deviation>) -> Self {
        let header = Header { pruning, ..self.header.clone() };
        Self { header, fingerprint: OnceLock::new(), ..self.clone() }
    }

    /// Reads a weights file.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Self::from_bytes(&WEIGHTS.read(path)?).at(path)
    }

    /// The weights in a file's bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        let (header, payload): (Header, _) = WEIGHTS.unpack(bytes)?;
        let is_valid = header.layout.is_valid(header.game.shape())
            && header.pruning.as_ref().is_none_or(Deviation::is_valid)
            && payload.len() == 2 * ANCHORS * header.layout.folding().parameters;
        if !is_valid {
            return Err(WEIGHTS.damaged("its parts do not fit together"));
        }
        let fingerprint = fingerprint(bytes).into();
        Ok(Self { fingerprint, ..Self::of(header, decode(&payload)) })
    }

    /// The bytes of the weights file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let bytes = WEIGHTS.pack(&self.header, &encode(&self.values));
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

    /// The game that they are for.
    pub fn rules(&self) -> &Rules {
        &self.header.game
    }

    /// Their patterns.
    pub fn layout(&self) -> &Layout {
        &self.header.layout
    }

    /// Their statistics for pruning.
    pub fn deviation(&self) -> Option<&Deviation> {
        self.header.pruning.as_ref()
    }

    /// How they were trained, earliest first.
    pub fn training(&self) -> &[Lesson] {
        &self.header.training
    }

    /// Every parameter's weight at one anchor.
    pub fn at_anchor(&self, anchor: usize) -> &[i16] {
        let parameters = self.values.len() / ANCHORS;
        &self.values[anchor * parameters..][..parameters]
    }

    /// A description for `info`.
    pub fn summary(&self) -> Summary {
        Summary {
            model: "pattern",
            fingerprint: self.fingerprint().to_owned(),
            patterns: self.layout().instances().count(),
            tables: self.layout().patterns.len(),
            parameters: self.values.len(),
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

/// A weight differs little from that at the anchor before, so the file holds the differences:
/// zigzag-coded, all low bytes and then all high bytes.
fn encode(values: &[i16]) -> Vec<u8> {
    let before = std::iter::repeat_n(&0, values.len() / ANCHORS).chain(values);
    let zigzag = |(value, &before): (&i16, &i16)| {
        let change = value.wrapping_sub(before);
        (change << 1 ^ change >> 15).to_le_bytes()
    };
    let codes: Vec<_> = values.iter().zip(before).map(zigzag).collect();
    codes.iter().map(|code| code[0]).chain(codes.iter().map(|code| code[1])).collect()
}

fn decode(payload: &[u8]) -> Vec<i16> {
    let (low, high) = payload.split_at(payload.len() / 2);
    let change = |(&low, &high): (&u8, &u8)| {
        let code = u16::from_le_bytes([low, high]);
        (code >> 1 ^ (code & 1).wrapping_neg()) as i16
    };
    let mut values: Vec<_> = low.iter().zip(high).map(change).collect();
    let parameters = values.len() / ANCHORS;
    for index in parameters..values.len() {
        values[index] = values[index].wrapping_add(values[index - parameters]);
    }
    values
}

#[cfg(test)]
mod tests {
    use outflank_game::random::stream;
    use rand::RngExt;

    use super::*;

    #[test]
    fn any_values_read_back() {
        let blank = Weights::untrained(&Rules::othello());
        let mut random = stream(1, "test", 0);
        let values: Vec<i16> = blank.values.iter().map(|_| random.random()).collect();
        let weights = Weights::new(blank.rules(), blank.layout().clone(), values, Vec::new());
        let read = Weights::from_bytes(&weights.to_bytes()).unwrap();
        assert!(read.values == weights.values);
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
