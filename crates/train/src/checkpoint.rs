//! A model in training, as a file.

use std::path::Path;

use outflank_eval::Weights;
use outflank_store::{At, FileError, Format, Problem, write_whole};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Model;
use crate::model::{LANES, Parameter};

/// The checkpoint file. Its payload is each parameter's weights and then its rates, as `f32`.
pub const CHECKPOINT: Format = Format { name: "checkpoint", magic: *b"OFTRAINS", version: 1 };

#[derive(Serialize, serde::Deserialize)]
struct Header<T> {
    game: String,
    unrated_samples: u64,
    work: T,
}

impl Model {
    /// Saves the model with a note of the `work` that it is in.
    pub fn save(&self, path: &Path, work: &impl Serialize) -> Result<(), FileError> {
        let mut payload = Vec::with_capacity(self.used.len() * size_of::<Parameter>());
        for Parameter { weights, rates } in self.in_use() {
            payload.extend_from_slice(
                [weights, rates]
                    .map(|lanes| lanes.map(f32::to_le_bytes))
                    .as_flattened()
                    .as_flattened(),
            );
        }
        let header =
            Header { game: self.rules.clone().into(), unrated_samples: self.unrated_samples, work };
        write_whole(path, &CHECKPOINT.pack(&header, &payload))
    }

    /// Loads a model with the game and the patterns of `like`, and the note that it was saved with.
    pub fn load<T: DeserializeOwned>(path: &Path, like: &Weights) -> Result<(Self, T), FileError> {
        let unusable = |error: FileError| {
            Problem::Other(format!("{}; or delete it, to go on without", error.problem)).at(path)
        };
        let (header, payload): (Header<T>, _) = CHECKPOINT
            .read(path)
            .and_then(|bytes| CHECKPOINT.unpack(&bytes).at(path))
            .map_err(unusable)?;
        let mut model = Self { unrated_samples: header.unrated_samples, ..Self::new(like) };
        if header.game != String::from(model.rules.clone())
            || payload.len() != model.used.len() * size_of::<Parameter>()
        {
            let why =
                "this checkpoint is of another game or other patterns; delete it to begin anew";
            return Err(Problem::Other(why.to_owned()).at(path));
        }
        let (stored, _) = payload.as_chunks::<4>().0.as_chunks::<LANES>().0.as_chunks::<2>();
        for (&entry, lanes) in model.used.iter().zip(stored) {
            let [weights, rates] = lanes.map(|lanes| lanes.map(f32::from_le_bytes));
            model.parameters[entry as usize] = Parameter { weights, rates };
        }
        Ok((model, header.work))
    }
}
