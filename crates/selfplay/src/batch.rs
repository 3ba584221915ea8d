//! Filling a folder with games. Each of rayon's threads plays at its own [`Table`].

use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::SyncSender;

use outflank_records::{DATA_FOLDER, GameRecord};
use outflank_store::{Aim, FileError, FolderLock, sweep_drafts};
use rayon::prelude::*;

use crate::shelf::Shelf;
use crate::{Progress, Recipe, SelfplayError, Table};

impl Recipe<'_> {
    /// Begins `folder`, or checks that it holds this batch.
    pub fn begin(&self, folder: &Path) -> Result<(), SelfplayError> {
        // An engine that cannot start must not be pinned to the folder.
        if !DATA_FOLDER.recognises(folder) {
            Table::new(*self)?;
        }
        self.shelf(folder)?;
        Ok(())
    }

    /// As [`Recipe::begin`], and records that the folder is to hold so many `games`.
    pub fn aim_at(&self, folder: &Path, games: u64) -> Result<(), SelfplayError> {
        self.begin(folder)?;
        Ok(Aim { games: Some(games), ..Aim::default() }.record(folder)?)
    }

    fn shelf<'s>(&'s self, folder: &'s Path) -> Result<Shelf<'s>, FileError> {
        let settings = self.settings(folder)?;
        DATA_FOLDER.pin(folder, &settings)?;
        Ok(Shelf::new(self.rules, folder, settings.batch()))
    }

    /// Removes the damaged chunks among the games of `numbers` and merges the others, as
    /// [`Recipe::fill`] does, but plays nothing. Gives the games that are then missing.
    pub fn mend(
        &self,
        folder: &Path,
        numbers: Range<u64>,
        stop: &AtomicBool,
    ) -> Result<Vec<Range<u64>>, FileError> {
        let shelf = self.shelf(folder)?;
        let inventory = shelf.inspect(&numbers, stop)?;
        if !stop.load(Ordering::Relaxed) {
            shelf.tidy(&numbers)?;
        }
        Ok(inventory.gaps(&numbers))
    }

    /// Plays and saves those games of `numbers` that `folder` lacks or holds in damaged chunks,
    /// until `stop` is raised. Other processes may fill the same folder meanwhile. `report` is
    /// called many times a second.
    pub fn fill(
        &self,
        folder: &Path,
        numbers: Range<u64>,
        stop: &AtomicBool,
        report: impl FnMut(Progress) + Send,
    ) -> Result<Progress, SelfplayError> {
        let first_table = Table::new(*self)?;
        let shelf = self.shelf(folder)?;
        let _at_work = FolderLock::share(folder);
        sweep_drafts(folder);
        shelf.fill(numbers.clone(), stop, report, |inventory, post| {
            let threads = inventory.lacking(&numbers).min(rayon::current_num_threads() as u64);
            self.play_all(first_table, threads, inventory.gaps(&numbers), post, stop)
        })
    }

    /// Plays the `missing` games in order on `threads` threads, of which one has its table already.
    fn play_all(
        &self,
        first_table: Table,
        threads: u64,
        missing: Vec<Range<u64>>,
        post: SyncSender<GameRecord>,
        stop: &AtomicBool,
    ) -> Result<(), SelfplayError> {
        let queue = Mutex::new(missing.into_iter().flatten());
        let failed = AtomicBool::new(false);
        let next = || {
            let go_on = !failed.load(Ordering::Relaxed) && !stop.load(Ordering::Relaxed);
            go_on.then(|| queue.lock().ok()?.next()).flatten()
        };
        let work = |table: Option<Table>| {
            let mut table = table.map_or_else(|| Table::new(*self), Ok)?;
            while let Some(number) = next() {
                if table.play(number, stop)?.is_none_or(|game| post.send(game).is_err()) {
                    break;
                }
            }
            Ok(())
        };
        let mut tables = vec![Some(first_table)];
        tables.resize_with(threads as usize, || None);
        let tables = tables.into_par_iter().with_max_len(1);
        tables.try_for_each(|table| {
            work(table).inspect_err(|_| failed.store(true, Ordering::Relaxed))
        })
    }
}
