//! A model in training, as a file. Its payload is `f32`: for each parameter its weights and their
//! rates, and in a neural model its row and the row's rate.

use std::path::Path;

use outflank_eval::{CHECKPOINT, Layers, Weights};
use outflank_store::{At, FileError, Problem, write_whole};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::dense::Dense;
use crate::model::Experience;
use crate::rate::LANES;
use crate::{Model, NetworkSettings};

#[derive(Serialize, Deserialize)]
struct Header<T> {
    game: String,
    experience: Experience,
    layers: Option<Layers<f32>>,
    work: T,
}

impl Model {
    /// Saves the model with a note of the `work` that it is in.
    pub fn save(&self, path: &Path, work: &impl Serialize) -> Result<(), FileError> {
        let settings = self.network.as_ref().map(|network| network.settings);
        let mut payload = Vec::with_capacity(self.used.len() * stored_numbers(settings));
        for &entry in &self.used {
            let parameter = &self.table.parameters[entry as usize];
            let row = self.network.as_ref().map_or(&[][..], |network| network.rows.get(entry));
            for numbers in [&parameter.weights, &parameter.rates, row] {
                payload.extend(numbers.iter().map(|number| number.to_le_bytes()));
            }
        }
        let (game, experience) = (self.rules.clone().into(), self.experience);
        let layers = self.network.as_ref().map(|network| network.head.layers());
        let header = Header { game, experience, layers, work };
        write_whole(path, &CHECKPOINT.pack(&header, payload.as_flattened()))
    }

    /// Loads a model with the patterns of `like` and the network of `settings`, and the note that
    /// it was saved with.
    pub fn load<T: DeserializeOwned>(
        path: &Path,
        like: &Weights,
        settings: Option<NetworkSettings>,
    ) -> Result<(Self, T), FileError> {
        let bytes = CHECKPOINT.read(path).map_err(unusable)?;
        let (header, payload): (Header<T>, _) =
            CHECKPOINT.unpack(&bytes).at(path).map_err(unusable)?;
        let mut model = Self { experience: header.experience, ..Self::new(like, settings, 0) };
        let (each, layers) = (stored_numbers(settings), header.layers.filter(Layers::is_valid));
        if header.game != String::from(model.rules.clone())
            || payload.len() as u64 != Self::checkpoint_bytes(like, settings)
            || layers.as_ref().map(|layers| (layers.width, layers.hidden))
                != settings.map(|settings| (settings.width, settings.hidden))
        {
            return Err(unusable(Problem::Other("is of another game or model".into()).at(path)));
        }

        for (&entry, stored) in model.used.iter().zip(payload.as_chunks().0.chunks(each)) {
            let number = |place: usize| f32::from_le_bytes(stored[place]);
            let parameter = &mut model.table.parameters[entry as usize];
            parameter.weights = std::array::from_fn(number);
            parameter.rates = std::array::from_fn(|lane| number(LANES + lane));
            if let Some(network) = &mut model.network {
                network.rows.set(entry, (2 * LANES..each).map(number));
                *network.rows.rate_mut(entry) = [number(each - 1); LANES];
            }
        }
        if let (Some(network), Some(layers)) = (&mut model.network, layers) {
            network.head = Dense::of(&layers);
        }
        Ok((model, header.work))
    }

    /// The size of the checkpoint that [`Self::load`] takes with the same arguments, but for its header.
    pub fn checkpoint_bytes(like: &Weights, settings: Option<NetworkSettings>) -> u64 {
        (like.at_phase_point(0).len() * stored_numbers(settings) * size_of::<f32>()) as u64
    }
}

/// The numbers that a checkpoint has for each parameter.
fn stored_numbers(network: Option<NetworkSettings>) -> usize {
    2 * LANES + network.map_or(0, |network| network.width + 1)
}

/// The note of the checkpoint at `path`, without its model.
pub(crate) fn note<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    CHECKPOINT.read_header(path).map(|header: Header<T>| header.work).map_err(unusable)
}

fn unusable(error: FileError) -> FileError {
    Problem::Other(format!("{}; or delete it, to go on without", error.problem)).at(&error.path)
}
