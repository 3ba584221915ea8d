//! Every operation by its name. Keyword arguments become its settings through the same declarations
//! as flags do, so the two cannot differ.

use std::any::TypeId;
use std::ffi::OsString;
use std::fmt::Display;
use std::path::PathBuf;

use clap::builder::{StringValueParser, TypedValueParser};
use clap::{Arg, ArgAction, Args, Command};
use outflank::ops::{self, ClusterConfig, Work};
use outflank::{BatchesConfig, Control, EngineSpec};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use serde::Serialize;
use serde_json::json;

use crate::engine::Engine;
use crate::position::{Game, Position, game_of};
use crate::watch::watched;

/// An argument that begins so stands for an object, which no user's text can be mistaken for.
const OBJECT: char = '\0';

/// A report as JSON, and as text.
type Texts = (String, String);

/// What a call is given: its settings, who is shown its events, and its threads.
type Call<'a, 'py> = (&'a Bound<'py, PyDict>, &'a Bound<'py, PyAny>, Option<usize>);

/// An operation's settings, with those of a cluster.
#[derive(Args)]
struct Clustered<C: Args> {
    #[command(flatten)]
    config: C,
    #[command(flatten)]
    cluster: ClusterConfig,
}

#[derive(Args)]
struct NoSettings;

fn texts(report: impl Serialize + Display) -> Texts {
    (serde_json::to_string(&report).expect("a report is plain data"), report.to_string())
}

fn command<C: Args>() -> Command {
    C::augment_args(Command::new("outflank").no_binary_name(true).disable_help_flag(true))
}

/// The settings that keyword arguments stand for, and the engines among those.
pub fn parse<C: Args>(settings: &Bound<PyDict>) -> PyResult<(C, Vec<Py<Engine>>)> {
    let (mut flags, mut positional, mut engines, mut games) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut text = |value: Bound<PyAny>| -> PyResult<OsString> {
        Ok(if let Ok(engine) = value.cast::<Engine>() {
            engines.push(engine.clone().unbind());
            format!("{OBJECT}{}", engines.len() - 1).into()
        } else if value.is_instance_of::<Game>() {
            games.push(game_of(&value)?);
            OBJECT.to_string().into()
        } else if let Ok(position) = value.cast::<Position>() {
            position.borrow().0.to_string().into()
        } else {
            value
                .extract::<PathBuf>()
                .map(Into::into)
                .or_else(|_| value.str().map(|it| it.to_string().into()))?
        })
    };
    for arg in command::<C>().get_arguments() {
        let Some(value) = settings.get_item(arg.get_id().as_str())?.filter(|it| !it.is_none())
        else {
            continue;
        };
        let is_list = value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>();
        let values = if is_list { value.extract()? } else { vec![value.clone()] };
        let mut values = values.into_iter().map(&mut text).collect::<PyResult<Vec<_>>>()?;
        if !matches!(arg.get_action(), ArgAction::Append) {
            values = vec![values.join(",".as_ref())];
        }
        match arg.get_long() {
            None => positional.extend(values),
            Some(long) if !arg.get_action().takes_values() => {
                flags.extend(value.is_truthy()?.then(|| format!("--{long}").into()))
            }
            Some(long) => flags.extend(
                values.into_iter().map(|it| OsString::from_iter([format!("--{long}=").into(), it])),
            ),
        }
    }
    let specs = Vec::from_iter(engines.iter().map(|engine| engine.get().spec.clone()));
    let engine = StringValueParser::new().try_map(move |text| match text.strip_prefix(OBJECT) {
        Some(number) => Ok(specs[number.parse::<usize>().expect("it was written above")].clone()),
        None => text.parse(),
    });
    let with_objects = |arg: Arg| match games.first().cloned() {
        _ if is::<EngineSpec>(&arg) => arg.value_parser(engine.clone()),
        Some(game) if is::<outflank::Game>(&arg) => {
            arg.value_parser(StringValueParser::new().map(move |_| game.clone()))
        }
        _ => arg,
    };
    let arguments = flags.into_iter().chain(["--".into()]).chain(positional);
    let matches = command::<C>().mut_args(with_objects).try_get_matches_from(arguments);
    let config = matches.and_then(|matches| C::from_arg_matches(&matches));
    Ok((config.map_err(|error| refusal(settings.py(), &error))?, engines))
}

fn is<T: 'static>(arg: &Arg) -> bool {
    arg.get_value_parser().type_id() == TypeId::of::<T>()
}

fn refusal(py: Python, error: &clap::Error) -> PyErr {
    let text = error.to_string();
    // The paragraphs after the first are about the command line's usage.
    let text = text.split("\n\n").next().unwrap_or_default();
    let made =
        py.import("outflank._errors").and_then(|errors| errors.call_method1("refusal", (text,)));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

fn run<C: Args + Sync>(
    (settings, show, threads): Call,
    op: impl FnOnce(&C, &Control) -> outflank::Result<Texts> + Send,
) -> PyResult<Texts> {
    let (py, (config, engines)) = (settings.py(), parse(settings)?);
    let threads = threads.or(outflank_cluster::allocated_cores().map(usize::from));
    let pool = threads.map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
    let pool = pool.transpose().map_err(std::io::Error::other)?;
    let report = watched(py, Some(show), |control| match &pool {
        Some(pool) => pool.install(|| op(&config, control)),
        None => op(&config, control),
    });
    report
        .map_err(|error| engines.iter().fold(error, |error, engine| engine.get().blame(py, error)))
}

/// What Python must know of an operation to declare it.
fn declaration<C: Args>(name: &str) -> serde_json::Value {
    let setting = |arg: &Arg| {
        let kind = match arg {
            _ if !arg.get_action().takes_values() => "bool",
            _ if is::<EngineSpec>(arg) => "Engine | Name",
            _ if is::<outflank::Game>(arg) => "Game | Name",
            _ if is::<PathBuf>(arg) => "Name",
            _ if is::<f64>(arg) => "float",
            _ if is::<u64>(arg) || is::<u32>(arg) || is::<u16>(arg) || is::<usize>(arg) => "int",
            _ => "Value",
        };
        json!({
            "id": arg.get_id().as_str(),
            "flag": arg.get_long(),
            "kind": kind,
            "many": matches!(arg.get_action(), ArgAction::Append),
            "required": arg.is_required_set(),
            "help": arg.get_help().map(ToString::to_string),
        })
    };
    json!({"name": name, "settings": Vec::from_iter(command::<C>().get_arguments().map(setting))})
}

macro_rules! operations {
    ([$($name:literal $config:ty => $op:expr;)*] [$($long:literal $work:ident $settings:ty => $local:path;)*]) => {
        /// Calls the operation of this `name`. On a cluster, jobs run `program`.
        #[pyfunction]
        pub fn call(name: &str, settings: &Bound<PyDict>, show: &Bound<PyAny>, threads: Option<usize>, program: PathBuf) -> PyResult<Texts> {
            let call = (settings, show, threads);
            match name {
                $($name => {
                    let op: fn(&$config, &Control) -> outflank::Result<_> = $op;
                    run(call, |config, control| op(config, control).map(texts))
                })*
                $($long => run(call, |Clustered { config, cluster }: &Clustered<$settings>, control| {
                    if cluster.cluster.is_none() && !cluster.dry_run {
                        return $local(config, control).map(texts);
                    }
                    let cluster = ClusterConfig { cores: threads, program, ..cluster.clone() };
                    ops::on_cluster(&Work::$work(config.clone()), &cluster, control).map(texts)
                }),)*
                _ => Err(pyo3::exceptions::PyKeyError::new_err(name.to_owned())),
            }
        }

        /// Every operation with its settings, as JSON.
        #[pyfunction]
        pub fn describe() -> String {
            let all = [$(declaration::<Clustered<$settings>>($long),)* $(declaration::<$config>($name),)*];
            json!([&all[..], &[declaration::<BatchesConfig>("batches")]].concat()).to_string()
        }
    };
}

operations! {
    [
        "train" ops::TrainConfig => ops::train;
        "compare" ops::CompareConfig => ops::compare;
        "rescore" ops::RescoreConfig => ops::rescore;
        "label" ops::LabelConfig => ops::label;
        "rate" ops::RateConfig => ops::rate;
        "stats" ops::StatsConfig => ops::stats;
        "openings" ops::OpeningsConfig => ops::openings;
        "analyze" ops::AnalyzeConfig => ops::analyze;
        "solve" ops::SolveConfig => ops::solve;
        "accuracy" ops::AccuracyConfig => ops::accuracy;
        "book build" ops::BuildBookConfig => ops::build_book;
        "book grow" ops::GrowBookConfig => ops::grow_book;
        "book export" ops::ExportBookConfig => ops::export_book;
        "balance" ops::BalanceConfig => ops::balance;
        "book show" ops::ShowBookConfig => ops::show_book;
        "info" ops::InfoConfig => ops::info;
        "convert" ops::ConvertConfig => ops::convert;
        "export" ops::ExportConfig => ops::export;
        "import" ops::ImportConfig => ops::import;
        "status" ops::StatusConfig => ops::status;
        "verify" ops::VerifyConfig => ops::verify;
        "check-engine" ops::CheckEngineConfig => ops::check_engine;
        "show" ops::ShowConfig => ops::show;
        "perft" ops::PerftConfig => ops::perft;
        "games" NoSettings => |_, _| Ok(ops::games());
        "bench" NoSettings => |_, control| ops::bench(control);
    ]
    [
        "learn" Learn ops::LearnConfig => ops::learn;
        "selfplay" Selfplay ops::SelfplayConfig => ops::selfplay;
        "match" Match ops::MatchConfig => ops::play_match;
        "tournament" Tournament ops::TournamentConfig => ops::tournament;
        "tune" Tune ops::TuneConfig => ops::tune;
    ]
}
