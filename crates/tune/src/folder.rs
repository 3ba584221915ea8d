//! Where things lie in the folder of a tuning.

use std::path::{Path, PathBuf};

use outflank_job::Manifest;
use outflank_store::{FileError, Problem, write_whole};

use crate::{Course, Plan};

const COURSE: Manifest = Manifest { name: "tune", file: "course.toml", version: 1 };

/// The folder of a tuning.
#[derive(Clone, Copy)]
pub struct TuneFolder<'a>(pub &'a Path);

impl TuneFolder<'_> {
    /// The match folder of a `step`, counted from 1.
    pub fn step(self, step: u64) -> PathBuf {
        self.0.join("steps").join(format!("{step:04}"))
    }

    /// The folder of the match at the end.
    pub fn last_match(self) -> PathBuf {
        self.0.join("match")
    }

    /// The page with the parameters' paths.
    pub fn report(self) -> PathBuf {
        self.0.join("report.html")
    }

    /// The match folders that have been begun.
    pub fn match_folders(self) -> impl Iterator<Item = PathBuf> {
        let steps = (1..).map(move |step| self.step(step)).take_while(|step| step.is_dir());
        steps.chain([self.last_match()])
    }

    /// How far the tuning has come.
    pub fn course(self, plan: &Plan) -> Result<Course, FileError> {
        let course = COURSE.read(self.0)?.unwrap_or_else(|| Course::new(plan));
        let why = "does not fit tune.toml; delete it, and it is worked out again from the games";
        let unfit = || Problem::Other(why.into()).at(&self.0.join(COURSE.file));
        course.fits(plan).then_some(course).ok_or_else(unfit)
    }

    /// Keeps a `course`, and writes its table and its page, which begins with a `summary`.
    pub fn save(self, plan: &Plan, course: &Course, summary: &[String]) -> Result<(), FileError> {
        COURSE.replace(self.0, course)?;
        write_whole(&self.0.join("path.csv"), course.to_csv(plan).as_bytes())?;
        write_whole(&self.report(), course.to_html(plan, summary).as_bytes())
    }
}
