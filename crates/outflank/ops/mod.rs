//! Every command, as a function of its settings and a [`Control`](crate::Control).
//!
//! A `Config` has a field for each argument and flag, and is checked by the call. Build one with
//! `..Default::default()`, as later releases add fields. A `Report` serialises as the command's
//! `--json`. It displays as the command's text, less the parts that came as
//! [`Event::Partial`](crate::Event::Partial).
//!
//! ```
//! use outflank::Control;
//! use outflank::ops::{self, MatchConfig, SprtConfig};
//!
//! let config = MatchConfig {
//!     first: "default,depth=2".parse()?,
//!     second: "greedy".parse()?,
//!     sprt: SprtConfig { sprt: Some([0.0, 100.0]), ..Default::default() },
//!     ..Default::default()
//! };
//! let report = ops::play_match(&config, &Control::new())?;
//! assert_eq!(report.figures.verdict, Some(ops::Verdict::H1));
//! # Ok::<(), outflank::Error>(())
//! ```
//!
//! An operation that is stopped saves what is finished, and fails with
//! [`ErrorKind::Stopped`](crate::ErrorKind::Stopped). Only [`play_match`], [`tournament`] and
//! [`analyze`] report on the games so far instead.

mod analysis {
    pub mod accuracy;
    pub mod analyze;
    pub mod bench;
    pub mod judges;
    pub mod play;
    pub mod solve;
}
mod arena {
    pub mod figures;
    pub mod members;
    pub mod openings;
    pub mod play_match;
    pub mod progress;
    pub mod rate;
    pub mod report;
    pub mod session;
    pub mod setup;
    pub mod sprt;
    pub mod stats;
    pub mod tournament;
}
mod board {
    pub mod balance;
    pub mod games;
    pub mod perft;
    pub mod show;
}
mod book {
    pub mod build;
    pub mod export;
    pub mod grow;
    pub mod show;
}
mod cluster;
mod data;
pub(crate) mod engines;
pub(crate) mod input;
mod output;
mod protocol {
    pub mod check_engine;
    pub mod servers;
}
mod serve;
mod settings;
mod tune;
#[cfg(feature = "train")]
mod training {
    pub mod compare;
    pub mod learn;
    pub mod learn_forecast;
    pub mod learn_jobs;
    pub mod learn_report;
    pub mod model;
    pub mod train;
    pub mod train_report;
}

/// What nearly every operation uses.
pub(crate) mod prelude {
    pub use std::fmt;
    pub use std::path::{Path, PathBuf};
    pub use std::time::Instant;

    pub use clap::{Args, ValueEnum};
    pub use outflank_rules::Rules;
    pub use serde::{Deserialize, Serialize};
    pub use smart_default::SmartDefault;

    pub use super::input::RecordsConfig;
    pub(super) use super::output;
    pub use super::output::{count, counted};
    pub use super::settings::{GameSetting, check_stop, seed_or, within};
    pub(crate) use super::{engines, input};
    pub(crate) use crate::error::{bail, ensure};
    pub(crate) use crate::{Control, EngineSpec, Error, ErrorKind, Game, Result, shipped};
}

pub use analysis::accuracy::{AccuracyConfig, accuracy};
pub use analysis::analyze::{AnalyzeConfig, AnalyzeReport, analyze};
pub use analysis::bench::{BenchReport, bench};
pub use analysis::play::{PlayConfig, Side, play};
pub use analysis::solve::{ScoredMove, Solution, SolveConfig, SolveReport, solve};
pub use arena::figures::Figures;
pub use arena::openings::{OpeningsConfig, OpeningsReport, openings};
pub use arena::play_match::{MatchConfig, play_match};
pub use arena::rate::{ListConfig, RateConfig, rate};
pub use arena::report::MatchReport;
pub use arena::setup::ArenaConfig;
pub use arena::sprt::{SprtConfig, SprtModel};
pub use arena::stats::{StatsConfig, stats};
pub use arena::tournament::{TournamentConfig, TournamentReport, tournament};
pub use board::balance::{BalanceConfig, BalanceReport, balance};
pub use board::games::{GamesReport, games};
pub use board::perft::{PerftConfig, PerftReport, perft};
pub use board::show::{ShowConfig, ShowReport, show};
pub use book::build::{BookReport, BuildBookConfig, build_book};
pub use book::export::{ExportBookConfig, ExportBookReport, export_book};
pub use book::grow::{GrowBookConfig, grow_book};
pub use book::show::{ShowBookConfig, ShowBookReport, show_book};
pub use cluster::{
    ClusterConfig, ClusterReport, ForecastReport, JobConfig, Scheduler, StatusConfig, StatusReport,
    Work, job, on_cluster, status,
};
pub use data::convert::{ConvertConfig, ConvertReport, Format, convert};
pub use data::export::{ExportConfig, ExportReport, export};
pub use data::import::{ImportConfig, ImportReport, import};
pub use data::info::{InfoConfig, InfoReport, info};
pub use data::label::{LabelConfig, LabelFormat, LabelReport, label};
pub use data::randomness::RandomnessConfig;
pub use data::rescore::{RescoreConfig, RescoreReport, rescore};
pub use data::selfplay::{SelfplayConfig, SelfplayReport, selfplay};
pub use data::verify::{VerifyConfig, VerifyReport, verify};
pub use input::RecordsConfig;
pub use outflank_analysis::{
    Accuracy, Balance, Candidate, Grade, Players, Profile, Review, Share, Slip, Step, Totals,
    Verdict as MoveVerdict,
};
pub use outflank_arena::{Standing, Standings};
pub use outflank_records::Period;
pub use outflank_selfplay::Shard;
pub use outflank_stats::Verdict;
pub use protocol::check_engine::{CheckEngineConfig, CheckEngineReport, check_engine};
pub use protocol::servers::{GtpConfig, NBoardConfig, gtp, nboard};
pub use serve::{ServeConfig, serve};
pub use settings::BoardConfig;
pub use tune::{Parameter, Signal, TuneConfig, TuneReport, tune};
#[cfg(feature = "train")]
pub use {
    outflank_learn::{AgainstDefault, Comparison, Generation, KnownEngine, RecentGain},
    training::compare::{CompareConfig, compare},
    training::learn::{LearnConfig, ScheduleConfig, learn},
    training::learn_report::{GenerationReport, LearnReport},
    training::model::{Device, Model, ModelConfig},
    training::train::{TrainConfig, train},
    training::train_report::{Losses, TrainReport},
};
