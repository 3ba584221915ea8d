//! The commands, and the operation that each calls.

use std::io::{self, BufReader, IsTerminal};
use std::path::Path;

use clap::{Args, CommandFactory, Subcommand};

use super::call::{Call, Cluster, Gate, Json, Threads, pass_gate};
use super::terminal::{self, Parts};
use super::{Cli, Failure};
use crate::ops::{self, ClusterReport, Work};

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Command {
    /// Go from no knowledge to strong weights: play, train, rate, and repeat
    #[cfg(feature = "train")]
    Learn(Threads<Json<Cluster<ops::LearnConfig>>>),
    /// Fit weights to games or to scored positions
    #[cfg(feature = "train")]
    Train(Threads<Json<ops::TrainConfig>>),
    /// Rate several runs on one scale, and chart strength against games and CPU time
    #[cfg(feature = "train")]
    Compare(Threads<Json<ops::CompareConfig>>),
    #[cfg(not(feature = "train"))]
    #[command(hide = true, aliases = ["train", "compare"], disable_help_flag = true)]
    Learn {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Let an engine play itself, and store the games for training
    Selfplay(Threads<Json<Cluster<ops::SelfplayConfig>>>),
    /// Score stored games again, with a deeper search or exact endings
    Rescore(Threads<Json<ops::RescoreConfig>>),
    /// Score any positions by a search or by solving, for a trainer
    Label(Threads<Json<ops::LabelConfig>>),
    /// Play two engines against each other, and say which is stronger and how surely
    Match(MatchArgs),
    /// Play many engines against each other, and rate them
    Tournament(Threads<Json<Cluster<ops::TournamentConfig>>>),
    /// Rate the players of match folders, games or tables of results
    Rate(Json<ops::RateConfig>),
    /// Find the best values of an engine's numeric parameters, by playing games
    Tune(Threads<Json<Cluster<ops::TuneConfig>>>),
    /// Work out Elo and a sequential test from counts of results
    Stats(Gate<Json<ops::StatsConfig>>),
    /// Make balanced openings, of which no two are mirror images
    Openings(Threads<Json<ops::OpeningsConfig>>),
    /// Show where games were won and lost
    #[command(alias = "analyse")]
    Analyze(Threads<Json<ops::AnalyzeConfig>>),
    /// Play, analyse and watch training in a browser
    Serve(Threads<ops::ServeConfig>),
    /// Play against an engine in the terminal
    Play(ops::PlayConfig),
    /// Find the result of perfect play
    Solve(Threads<Json<ops::SolveConfig>>),
    /// Measure an engine's errors on solved positions
    Accuracy(Threads<Json<ops::AccuracyConfig>>),
    /// Build an opening book from games, grow it, or look into it
    #[command(subcommand)]
    Book(Book),
    /// Say what files and folders hold, and check them
    Info(Threads<Json<ops::InfoConfig>>),
    /// Write games or positions in another format
    Convert(ops::ConvertConfig),
    /// Write weights as safetensors, with what another engine needs to use them
    Export(Json<ops::ExportConfig>),
    /// Make weights of safetensors, such as those of a network that was trained elsewhere
    Import(Threads<Json<ops::ImportConfig>>),
    /// Say how far the work in a folder is, and whether it is running
    Status(Json<ops::StatusConfig>),
    /// Compare every checksum, and name what is damaged or missing
    Verify(Threads<Json<ops::VerifyConfig>>),
    /// Be an engine that speaks GTP on stdin and stdout, for any game
    Gtp(ops::GtpConfig),
    /// Be an engine for the NBoard GUI, with hints and game analysis
    Nboard(ops::NBoardConfig),
    /// Try a program's GTP or NBoard protocol, and say what is wrong with it
    CheckEngine(Json<ops::CheckEngineConfig>),
    /// List the games and their options
    Games(Json<NoSettings>),
    /// Say whether a board is fair, and solve it if it is small
    Balance(Threads<Json<ops::BalanceConfig>>),
    /// Draw a position and list its legal moves
    Show(Json<ops::ShowConfig>),
    /// Count the move sequences of a given length, to check or time the rules
    Perft(Json<ops::PerftConfig>),
    /// Search fixed positions, to time the machine and to see whether the search changed
    Bench(Json<NoSettings>),
    /// Print a script that lets a shell complete commands and flags
    #[command(
        after_help = "For bash: outflank completions bash > ~/.local/share/bash-completion/completions/outflank"
    )]
    Completions {
        /// The shell that is to complete commands and flags
        shell: clap_complete::Shell,
    },
    /// Do one job's part of the work that --cluster has submitted
    #[command(hide = true)]
    Job(Threads<ops::JobConfig>),
}

#[derive(Subcommand)]
pub enum Book {
    /// Make a book of the openings of some games, and score it by search
    Build(Threads<Json<ops::BuildBookConfig>>),
    /// Add the most promising positions that a book lacks, for a given time
    Grow(Threads<Json<ops::GrowBookConfig>>),
    /// Write a book as text, with a row for each position
    Export(Json<ops::ExportBookConfig>),
    /// List a book's moves in a position, with their scores and results
    Show(Json<ops::ShowBookConfig>),
}

#[derive(Args)]
pub struct NoSettings;

type MatchArgs = Gate<Threads<Json<Cluster<ops::MatchConfig>>>>;

impl Command {
    pub fn run(self, program: &Path) -> Result<(), Failure> {
        match self {
            #[cfg(feature = "train")]
            Self::Learn(args) => {
                let (mut call, cluster) = args.call(program)?;
                if call.parts == Parts::Dropped {
                    call.parts = Parts::Noted;
                }
                call.print_or_submit(ops::learn, Work::Learn, cluster)?
            }
            #[cfg(feature = "train")]
            Self::Train(args) => _ = args.install()?.call().stoppable().print(ops::train)?,
            #[cfg(feature = "train")]
            Self::Compare(args) => {
                _ = args
                    .install()?
                    .call()
                    .stoppable()
                    .beside(|it| [&it.html, &it.svg])?
                    .print(ops::compare)?
            }
            #[cfg(not(feature = "train"))]
            Self::Learn { .. } => {
                let why = "this build cannot train; install Outflank without --no-default-features";
                return Err(Failure(1, why.into()));
            }
            Self::Selfplay(args) => {
                let (call, cluster) = args.call(program)?;
                call.print_or_submit(ops::selfplay, Work::Selfplay, cluster)?
            }
            Self::Rescore(args) => _ = args.install()?.call().stoppable().print(ops::rescore)?,
            Self::Match(args) => play_match(args, program)?,
            Self::Tune(args) => {
                let (call, cluster) = args.call(program)?;
                call.print_or_submit(ops::tune, Work::Tune, cluster)?
            }
            Self::Tournament(args) => {
                let (mut call, cluster) = args.call(program)?;
                call.advice = advice(&call.config.arena);
                let call = call.beside(|it| [&it.list.csv, &it.list.html])?;
                call.print_or_submit(ops::tournament, Work::Tournament, cluster)?
            }
            Self::Rate(args) => {
                _ = args.call().beside(|it| [&it.list.csv, &it.list.html])?.print(ops::rate)?
            }
            Self::Stats(args) => {
                pass_gate(args.gate, args.config.call().print(ops::stats)?.verdict)?
            }
            Self::Openings(args) => {
                let mut args = args.install()?;
                args.config.out.take_if(|out| out == Path::new("-"));
                let (prints, mut call) = (args.json || args.config.out.is_none(), args.call());
                call.prints = prints;
                call.print(ops::openings)?;
            }
            Self::Analyze(args) => analyze(args.install()?)?,
            Self::Serve(args) => _ = Call::new(args.install()?, false).only(ops::serve)?,
            Self::Play(config) => {
                let (colour, prompts) = (terminal::wants_colour(), io::stdin().is_terminal());
                let call = Call::new(ops::PlayConfig { colour, prompts, ..config }, false);
                call.only(|config, control| {
                    ops::play(config, io::stdin().lock(), io::stdout(), control)
                })?;
            }
            Self::Solve(args) => {
                let mut call = args.install()?.call();
                if call.parts == Parts::Shown {
                    call.parts = Parts::Only;
                }
                call.print(ops::solve)?;
            }
            Self::Accuracy(args) => _ = args.install()?.call().print(ops::accuracy)?,
            Self::Book(Book::Build(args)) => {
                _ = args.install()?.call().stoppable().print(ops::build_book)?
            }
            Self::Book(Book::Grow(args)) => {
                _ = args.install()?.call().stoppable().print(ops::grow_book)?
            }
            Self::Book(Book::Export(args)) => {
                let to_stdout = args.config.out == Path::new("-");
                args.call().yielding_stdout(to_stdout)?.print(ops::export_book)?;
            }
            Self::Book(Book::Show(args)) => _ = args.call().print(ops::show_book)?,
            Self::Balance(args) => _ = args.install()?.call().print(ops::balance)?,
            Self::Info(args) => _ = args.install()?.call().print(ops::info)?,
            Self::Convert(config) => convert(config)?,
            Self::Export(args) => _ = args.call().print(ops::export)?,
            Self::Import(args) => _ = args.install()?.call().print(ops::import)?,
            Self::Label(args) => _ = args.install()?.call().stoppable().print(ops::label)?,
            Self::Status(args) => _ = args.call().print(ops::status)?,
            Self::Verify(args) => args.install()?.call().print(ops::verify)?.check()?,
            Self::Gtp(config) => {
                let (input, output) = (io::stdin().lock(), io::stdout().lock());
                Call::new(config, false)
                    .only(|config, control| ops::gtp(config, input, output, control))?;
            }
            Self::Nboard(config) => {
                ops::nboard(&config, BufReader::new(io::stdin()), io::stdout().lock())?
            }
            Self::CheckEngine(args) => args.call().print(ops::check_engine)?.check()?,
            Self::Games(args) => _ = args.call().print(|_, _| Ok(ops::games()))?,
            Self::Show(args) => _ = args.call().beside(|it| [&it.svg])?.print(ops::show)?,
            Self::Perft(args) => _ = args.call().print(ops::perft)?,
            Self::Bench(args) => _ = args.call().print(|_, control| ops::bench(control))?,
            Self::Completions { shell } => {
                // Straight to stdout, a closed pipe would be a panic.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "outflank", &mut script);
                terminal::line(String::from_utf8_lossy(&script))?
            }
            Self::Job(args) => _ = Call::new(args.install()?, false).stoppable().only(ops::job)?,
        }
        Ok(())
    }
}

/// How to go on with games that a signal has cut short.
fn advice(arena: &ops::ArenaConfig) -> &'static str {
    match arena.out {
        Some(_) => "the same command goes on from here",
        None => "with --out DIR, games are kept and can be resumed",
    }
}

fn play_match(Gate { config, gate }: MatchArgs, program: &Path) -> Result<(), Failure> {
    let (mut call, cluster) = config.call(program)?;
    call.advice = advice(&call.config.arena);
    let report = call.print(|config, control| match &cluster {
        Some(cluster) => ops::on_cluster(&Work::Match(config.clone()), cluster, control),
        None => ops::play_match(config, control).map(ClusterReport::Match),
    })?;
    pass_gate(gate, if let ClusterReport::Match(it) = report { it.figures.verdict } else { None })
}

fn analyze(mut args: Json<ops::AnalyzeConfig>) -> Result<(), Failure> {
    args.config.brief = !args.json;
    let mut call =
        args.call().stoppable().beside(|it| [&it.html, &it.csv, &it.kifu, &it.puzzles])?;
    call.advice = "the output has the games that were finished; --only takes up the rest";
    let ops::AnalyzeConfig { html, csv, kifu, records, .. } = &call.config;
    let only_prints = [html, csv, kifu].iter().all(|path| path.is_none());
    if call.parts == Parts::Shown && only_prints && records.player.is_none() {
        call.parts = Parts::Only;
    }
    call.print(ops::analyze).map(drop)
}

fn convert(config: ops::ConvertConfig) -> Result<(), Failure> {
    let to_stdout = config.out == Path::new("-");
    if to_stdout && config.to.is_binary() && io::stdout().is_terminal() {
        return Err(Failure(2, "this format is binary; give --out FILE".into()));
    }
    let (report, _) = Call::new(config, false).stoppable().only(ops::convert)?;
    if !to_stdout {
        terminal::note(report);
    }
    Ok(())
}
