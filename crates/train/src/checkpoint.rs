//! A model in training, as a file. Its payload is `f32`: for each parameter its weights and their
//! rates, and in a neural model its row and the row's rate.

use std::path::Path;

use outflank_eval::{CHECKPOINT, GROUP, Layers, Weights};
use outflank_store::{At, FileError, Problem, write_whole};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::kernel::Floats;
use crate::model::Experience;
use crate::pattern_weights::Parameter;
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
        let (each, patterns) = (stored_numbers(settings), &self.patterns[..]);
        let mut payload = vec![[0; 4]; patterns.len() * each];
        payload.par_chunks_mut(each).zip(&self.slots).for_each(|(stored, &slot)| {
            let slot = slot as usize;
            let Parameter { weights, rates } = patterns[slot];
            let row = self.network.iter().flat_map(|it| it.row(slot).chain([it.rates[slot]]));
            let mut places = stored.iter_mut();
            weights.0.into_iter().chain(rates.0).chain(row).for_each(|number| {
                *places.next().expect("there is a place for each") = number.to_le_bytes();
            });
        });
        let (game, experience) = (self.rules.clone().into(), self.experience);
        let layers = self.network.as_ref().map(|network| network.layers());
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
            || layers.as_ref().map(|layers| layers.width) != settings.map(|settings| settings.width)
        {
            return Err(unusable(Problem::Other("is of another game or model".into()).at(path)));
        }

        for (stored, &slot) in payload.as_chunks().0.chunks(each).zip(&model.slots) {
            let slot = slot as usize;
            let number = |place: usize| f32::from_le_bytes(stored[place]);
            let group = |first: usize| Floats(std::array::from_fn(|lane| number(first + lane)));
            model.patterns[slot] = Parameter { weights: group(0), rates: group(GROUP) };
            if let Some(network) = &mut model.network {
                network.set_row(slot, (2 * GROUP..each).map(number));
                network.rates[slot] = number(each - 1);
            }
        }
        if let (Some(network), Some(layers)) = (&mut model.network, layers) {
            network.set_output(&layers.output);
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
    2 * GROUP + network.map_or(0, |network| network.width + 1)
}

/// The note of the checkpoint at `path`, without its model.
pub(crate) fn note<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    CHECKPOINT.read_header(path).map(|header: Header<T>| header.work).map_err(unusable)
}

fn unusable(error: FileError) -> FileError {
    Problem::Other(format!("{}; or delete it, to go on without", error.problem)).at(&error.path)
}
