//! A run's generations and their ratings, as kept in two CSV files.

use std::path::Path;

use outflank_chart::{Lines, Point, Series};
use outflank_job::RunFolder;
use outflank_stats::{Pairing, Rating, Wdl, rate};
use outflank_store::{FileError, Problem, write_whole};
use outflank_text::read_text;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A row of `generations.csv`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Generation {
    /// Its number. Generation 0 is where the run began.
    pub generation: usize,
    /// The games of the run up to and with this generation.
    pub games: u64,
    /// The samples trained on, likewise.
    pub samples: u64,
    /// The wall time, likewise.
    pub seconds: f64,
    /// The processor time, likewise.
    pub cpu_seconds: f64,
    /// The depth of its self-play.
    pub depth: u32,
    /// Its Elo above generation 0, from all the run's matches.
    pub elo: f64,
    /// Half the width of the 95% interval of that.
    pub elo_error: f64,
    /// The root mean square error on the games trained on, in the game's unit, during
    /// the first pass over them.
    pub train_loss: Option<f64>,
    /// The same on games held out.
    pub validation_loss: Option<f64>,
    /// The speed of its self-play.
    pub games_per_second: Option<f64>,
    /// The speed of its training.
    pub samples_per_second: Option<f64>,
}

impl Generation {
    /// The Elo of these `rows`, with its intervals.
    pub fn chart(rows: &[Self]) -> Lines<'static> {
        let point =
            |row: &Self| Point { x: row.generation as f64, y: row.elo, error: row.elo_error };
        let series = vec![Series { name: "Elo", points: rows.iter().map(point).collect() }];
        Lines { x_label: "generation", y_label: "Elo above generation 0", series }
    }
}

/// A row of `matches.csv`: the results of a generation against an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Match {
    pub generation: usize,
    pub opponent: usize,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

/// The finished generations of a run, from 0 on.
#[derive(Clone, Debug, PartialEq)]
pub struct History {
    generations: Vec<Generation>,
    matches: Vec<Match>,
}

impl History {
    /// The history in a folder. A generation counts once it is in `generations.csv`.
    pub fn read(folder: &RunFolder) -> Result<Self, FileError> {
        // The first generation may have been cut short, but a second one means that it was rated.
        if !folder.generations().exists() && !folder.weights(2).exists() {
            return Ok(Self { generations: vec![Generation::default()], matches: Vec::new() });
        }
        let generations: Vec<Generation> = read_rows(&folder.generations())?;
        let is_in_order =
            generations.iter().enumerate().all(|(number, row)| row.generation == number)
                && generations.is_sorted_by_key(|row| row.games);
        if generations.is_empty() || !is_in_order {
            let why = "its generations are not in order from 0".to_owned();
            return Err(Problem::Damaged("run", why).at(&folder.generations()));
        }
        let mut matches: Vec<Match> = read_rows(&folder.matches())?;
        matches.retain(|row| row.opponent < row.generation && row.generation < generations.len());
        Ok(Self { generations, matches })
    }

    /// Writes both files. The second commits the latest generation.
    pub(crate) fn write(&self, folder: &RunFolder) -> Result<(), FileError> {
        write_rows(&folder.matches(), &self.matches)?;
        write_rows(&folder.generations(), &self.generations)
    }

    /// Adds a generation, and rates all of them anew.
    pub(crate) fn push(&mut self, generation: Generation, matches: Vec<Match>) {
        self.generations.push(generation);
        self.matches.extend(matches);
        let ratings = self.ratings(0);
        for (row, rating) in self.generations.iter_mut().zip(ratings) {
            (row.elo, row.elo_error) = (rounded(rating.elo, 1), rounded(rating.error, 1));
        }
    }

    /// Adds a generation that is only planned.
    pub(crate) fn suppose(&mut self, generation: Generation) {
        self.generations.push(generation);
    }

    /// All generations.
    pub fn generations(&self) -> &[Generation] {
        &self.generations
    }

    /// The latest generation.
    pub fn last(&self) -> &Generation {
        self.generations.last().expect("generation 0 is always there")
    }

    /// The generation with the highest rating; of equals, the latest.
    pub fn best(&self) -> &Generation {
        self.generations
            .iter()
            .max_by(|a, b| a.elo.total_cmp(&b.elo))
            .expect("generation 0 is always there")
    }

    /// Every generation's rating against the one numbered `anchor`.
    pub fn ratings(&self, anchor: usize) -> Vec<Rating> {
        let pairing = |&Match { generation, opponent, wins, draws, losses }: &Match| Pairing {
            players: [generation, opponent],
            results: Wdl { wins, draws, losses },
        };
        rate(
            self.generations.len(),
            &self.matches.iter().map(pairing).collect::<Vec<_>>(),
            &[(anchor, 0.0)],
        )
    }
}

/// Keeps digits that mean nothing out of the files. Adding zero turns -0 into 0.
pub(crate) fn rounded(number: f64, decimals: i32) -> f64 {
    (number * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals) + 0.0
}

/// A count with thousands separators.
pub(crate) fn with_commas(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

fn read_rows<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, FileError> {
    let damaged = |error: csv::Error| Problem::Damaged("run", error.to_string()).at(path);
    csv::Reader::from_reader(read_text(path)?.as_bytes())
        .deserialize()
        .map(|row| row.map_err(damaged))
        .collect()
}

fn write_rows(path: &Path, rows: &[impl Serialize]) -> Result<(), FileError> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.serialize(row)).expect("rows are plain numbers");
    write_whole(path, &writer.into_inner().expect("memory takes any write"))
}
