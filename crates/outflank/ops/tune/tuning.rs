//! A tuning under way: its settings, its course, and the games that come next.

use outflank_arena::Tally;
use outflank_engine::{Player, pinned_inputs};
use outflank_game::hash_words;
use outflank_job::{Event, Goal, Job, TUNE_FOLDER};
use outflank_players::Spec;
use outflank_tune::{Course, Plan, TRIALS, TuneFolder, check_template, fill};

use super::{Signal, TuneConfig};
use crate::ops::ArenaConfig;
use crate::ops::arena::session::Session;
use crate::ops::arena::setup::{Arena, Kind, MAX_GAMES, Schedule};
use crate::ops::prelude::*;

const MAX_PARAMETERS: usize = 1000;
const MAX_STEPS: u64 = 9999;
const MIN_MATCH_GAMES: u64 = 200;

/// All that the folder must be resumed with.
#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub game: Rules,
    /// The ENGINE as it was typed.
    pub engine: String,
    /// Its identity with the starting values, and the files that it reads besides.
    identity: String,
    inputs: Vec<String>,
    openings: String,
    signal: Signal,
    games: u64,
    #[serde(flatten)]
    pub plan: Plan,
}

pub struct Tuning<'a> {
    pub config: &'a TuneConfig,
    pub folder: TuneFolder<'a>,
    pub settings: Settings,
    pub course: Course,
}

/// What the games of a step have shown.
pub struct Outcome {
    leads: Vec<f64>,
    forfeits: u64,
}

impl TuneConfig {
    pub(crate) fn plan(&self, control: &Control) -> Result<Tuning<'_>> {
        let Some(out) = &self.arena.out else {
            bail!(Usage, "give ‹out›, a folder for the games and the report")
        };
        within("games", self.games, 1..=MAX_GAMES)?;
        within("match_games", self.match_games, 1..=MAX_GAMES)?;
        within("steps", self.steps, 1..=MAX_STEPS)?;
        let fits = (1..=MAX_PARAMETERS).contains(&self.param.len());
        ensure!(fits, Usage, "give ‹param› 1 to {MAX_PARAMETERS} times");
        check_template(&self.engine, &self.param).map_err(Error::usage)?;
        // A range that the ENGINE does not allow is found now, and not after hours.
        let at = |bound: usize| self.param.iter().map(|it| it.bounds()[bound]).collect::<Vec<_>>();
        let specs = [0, 1, 2].map(|bound| self.spec(&at(bound), &bound.to_string()));
        let specs = specs.into_iter().collect::<Result<Vec<_>>>()?;

        let stored = TUNE_FOLDER.read::<Settings>(out)?;
        let game = self.arena.game.clone().or(stored.as_ref().map(|it| Game(it.game.clone())));
        let config = ArenaConfig { out: None, game, ..self.arena.clone() };
        let arena = Arena::new(&config, &specs, control)?;
        let start = arena.members[0].player.as_deref().expect("the command names it");
        if stored.is_none() {
            start.start(&arena.rules)?;
        }
        let known = stored.as_ref().filter(|it| it.identity == start.identity());
        let seed = seed_or(self.arena.seed, stored.as_ref().map(|it| it.plan.seed), control)?;
        let settings = Settings {
            inputs: pinned_inputs(start, &arena.rules, out, known.map(|it| &it.inputs[..]))?,
            identity: Player::identity(start),
            game: arena.rules.clone(),
            engine: self.engine.clone(),
            openings: arena.openings_origin().0,
            signal: self.signal,
            games: self.games,
            plan: Plan::new(self.param.clone(), self.games, self.steps, seed),
        };
        TUNE_FOLDER.confirm(out, &settings)?;
        let folder = TuneFolder(out);
        Ok(Tuning { config: self, folder, course: folder.course(&settings.plan)?, settings })
    }

    fn spec(&self, values: &[f64], name: &str) -> Result<Spec> {
        Ok(fill(&self.engine, &self.param, values).parse::<Spec>()?.named(name))
    }
}

impl Tuning<'_> {
    pub fn plan(&self) -> &Plan {
        &self.settings.plan
    }

    /// Whether all steps are done.
    pub fn is_finished(&self) -> bool {
        self.course.is_finished(self.plan())
    }

    fn match_games(&self) -> u64 {
        let usual = (self.config.games / 4).max(MIN_MATCH_GAMES);
        self.config.match_games.unwrap_or(usual).next_multiple_of(2)
    }

    /// The games of the finished steps, and all with those of the last match.
    pub fn games(&self) -> (u64, u64) {
        let plan = self.plan();
        (plan.games(self.course.steps()), plan.games(plan.steps) + self.match_games())
    }

    pub fn goal(&self) -> Goal {
        Goal { games: Some(self.games().1), ..Goal::default() }
    }

    /// Takes the folder for this process.
    pub fn open(&mut self) -> Result<Job> {
        let job = Job::open(TUNE_FOLDER, self.folder.0, &self.settings)?;
        // Another process may have gone on until now.
        self.course = self.folder.course(self.plan())?;
        job.set_goal(self.goal())?;
        Ok(job)
    }

    /// Does some `work` on the games of the next step, or after the last on those of the match.
    pub fn with_session<T>(
        &self,
        control: &Control,
        work: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<T> {
        let (plan, step) = (self.plan(), self.course.steps() + 1);
        let (kind, out, games, sides) = if self.is_finished() {
            let (tuned, start) = (self.course.estimate(plan), Course::new(plan).estimate(plan));
            let sides = vec![("tuned".to_owned(), tuned), ("start".to_owned(), start)];
            (Kind::TuningMatch, self.folder.last_match(), self.match_games(), sides)
        } else {
            let names =
                (1..).flat_map(|trial| ["a", "b"].map(|side| format!("{step}.{trial}{side}")));
            let sides = names.zip(self.course.trials(plan).into_iter().flatten()).collect();
            (Kind::TuningStep, self.folder.step(step), plan.trial_games, sides)
        };
        let specs = sides.iter().map(|(name, values)| self.config.spec(values, name));
        let specs = specs.collect::<Result<Vec<_>>>()?;
        let config = ArenaConfig {
            out: Some(out),
            game: Some(Game(self.settings.game.clone())),
            seed: Some(hash_words([plan.seed, step]) >> 33),
            ..self.config.arena.clone()
        };
        // What there is to say of the openings was said when they were first read.
        let arena = Arena::new(&config, &specs, &self.watching(control))?;
        let pairings = (0..specs.len() / 2).map(|trial| [2 * trial, 2 * trial + 1]).collect();
        work(
            &mut arena
                .session(Schedule { kind, pairings, games: Some(games), test: None }, control)?,
        )
    }

    /// A control for the next session. It shows the progress of the whole tuning, and keeps back
    /// the warnings that every step would repeat.
    pub fn watching(&self, control: &Control) -> Control {
        let (outer, (done, all), is_last) = (control.clone(), self.games(), self.is_finished());
        let remark = match is_last {
            true => "tuned against start".to_owned(),
            false => format!("step {} of {}", self.course.steps() + 1, self.plan().steps),
        };
        let warns = is_last || self.course.steps() == 0;
        control.step("").on_event(move |event| match event {
            Event::Progress(it) if it.unit == "games" => {
                outer.progress(it.unit, done + it.done, all, &remark)
            }
            Event::Note(text) => outer.note(text),
            Event::Warning(text) if warns => outer.warn(text),
            _ => {}
        })
    }

    /// What a step's finished `session` has shown.
    pub fn outcome(&self, session: &Session) -> Outcome {
        let lead = |tally: &Tally| match self.settings.signal {
            Signal::Margin => tally.margins.estimate().map_or(0.0, |margin| margin.mean),
            Signal::Result => tally.all.score().map_or(0.0, |score| score - 0.5),
        };
        let leads = session.tournament.tallies()[..TRIALS].iter().map(lead).collect();
        Outcome { leads, forfeits: session.tournament.forfeits().iter().sum() }
    }

    /// Takes a step, and keeps it.
    pub fn advance(&mut self, Outcome { leads, forfeits }: Outcome) -> Result<()> {
        self.course.advance(&self.settings.plan, &leads);
        self.course.forfeits += forfeits;
        let (steps, engine) = (self.plan().steps, &self.config.engine);
        let summary = format!("Step {} of {steps} in the tuning of {engine}", self.course.steps());
        Ok(self.folder.save(self.plan(), &self.course, &[summary])?)
    }

    /// Puts the `summary` of the result on the page.
    pub fn finish(&self, job: &Job, summary: &[String]) -> Result<()> {
        self.folder.save(self.plan(), &self.course, summary)?;
        Ok(job.set_goal(Goal { ended: true, ..self.goal() })?)
    }
}
