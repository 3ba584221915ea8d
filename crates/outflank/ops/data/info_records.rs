//! What `info` says of games and positions in any format.

use outflank_records::{Kind, ReadOptions, Reader, RecordSummary, Sources, count_names};
use serde::Serializer;

use crate::ops::prelude::*;

#[derive(Serialize)]
pub struct Records {
    #[serde(serialize_with = "one_or_mixed")]
    format: Option<Kind>,
    #[serde(flatten)]
    summary: RecordSummary,
    /// The names in one of WTHOR's files of players and tournaments.
    #[serde(skip_serializing_if = "Option::is_none")]
    names: Option<u16>,
}

fn one_or_mixed<S: Serializer>(format: &Option<Kind>, to: S) -> Result<S::Ok, S::Error> {
    match format {
        Some(kind) => kind.serialize(to),
        None => to.serialize_str("mixed"),
    }
}

impl Records {
    /// The commonest game of the `sources` at `path`, and their counts.
    pub fn examine(path: &Path, sources: Sources, options: ReadOptions) -> Result<(Rules, Self)> {
        let unnamed = options.game.clone().unwrap_or_else(Rules::othello);
        if let Some(names) = count_names(path)? {
            let (format, summary) = (Some(Kind::WthorNames), RecordSummary::default());
            return Ok((unnamed, Self { format, summary, names: Some(names) }));
        }
        let (control, mut reader) = (options.control.clone(), Reader::new(sources, options));
        let summary = RecordSummary::take(&mut reader)?;
        input::report(reader.skipped(), &control);
        let mut kinds = summary.kinds.iter().copied().filter(|&kind| kind != Kind::WthorNames);
        let format = kinds.next().filter(|_| kinds.next().is_none());
        let rules = summary.rules.first().map_or(unnamed, |(rules, _)| rules.clone());
        Ok((rules, Self { format, summary, names: None }))
    }

    /// What they are.
    pub fn noun(&self) -> &'static str {
        match self.format {
            None => "records in several formats",
            Some(Kind::Selfplay) => "self-play games",
            Some(Kind::Transcripts) => "transcripts",
            Some(Kind::Obf) => "OBF positions",
            Some(Kind::Npy) => "positions for NumPy",
            Some(Kind::Egaroucid) => "Egaroucid's training positions",
            Some(Kind::Wthor) => "WTHOR games",
            Some(Kind::WthorNames) => "names for WTHOR games",
            Some(Kind::Ggf) => "GGF games",
            Some(Kind::Pgn) => "PGN games",
            Some(Kind::Sgf) => "SGF games",
            Some(Kind::Csv) => "a CSV table",
        }
    }
}

impl fmt::Display for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RecordSummary { games, unfinished, with_pass, positions, scored, .. } = self.summary;
        if let Some(names) = self.names {
            writeln!(f, "{}", counted(names.into(), "name"))?;
        }
        if games > 0 {
            let (games, unfinished, with_pass) =
                (counted(games, "game"), count(unfinished), count(with_pass));
            writeln!(f, "{games} ({unfinished} unfinished, {with_pass} with a pass)")?;
        }
        let results = [self.summary.black_wins, self.summary.draws, self.summary.white_wins];
        if results != [0; 3] {
            let [black, draws, white] = results.map(count);
            writeln!(f, "Black won {black}, drew {draws} and lost {white}")?;
        }
        if positions > 0 {
            writeln!(f, "{} ({} with a score)", counted(positions, "position"), count(scored))?;
        }
        for (rules, records) in self.summary.rules.iter().skip(1) {
            writeln!(f, "{} of them of {rules}", count(*records))?;
        }
        Ok(())
    }
}
