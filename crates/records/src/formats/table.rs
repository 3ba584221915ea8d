//! CSV with a game in each row, as in a match's `games.csv`; or with a position in each.

use std::path::Path;

use csv::WriterBuilder;
use outflank_rules::Rules;
use outflank_store::{
    FileError, MATCH_FOLDER, MATCH_GAMES, Problem, Row, Table, folder_of, guarded, parse_number,
};
use serde::Deserialize;

use super::{Parsed, Parser, listing, margin_within, positions};
use crate::entry::detail;
use crate::read::Games;
use crate::{Details, Entry, Record};

pub(crate) const HEADER: &str = "black,white,margin,finished,event,site,date,opening,moves";

/// The names of the column that holds a game.
const MOVES: [&str; 2] = ["moves", "transcript"];

/// Whether these are the columns of games or of positions.
pub(crate) fn fits(columns: &[String]) -> bool {
    let has = |name: &str| columns.iter().any(|column| column == name);
    columns.len() > 1 && MOVES.into_iter().any(has) || has("board") && has("side")
}

/// The game of the match in whose folder the table at `path` is the list of games.
pub(crate) fn game_beside(path: &Path) -> Result<Option<Rules>, FileError> {
    #[derive(Deserialize)]
    struct Settings {
        game: Rules,
    }
    if !path.ends_with(MATCH_GAMES) && !path.ends_with(format!("{MATCH_GAMES}.gz")) {
        return Ok(None);
    }
    let settings: Option<Settings> = MATCH_FOLDER.read(folder_of(path))?;
    Ok(settings.map(|settings| settings.game))
}

impl Parser for Table {
    fn next(&mut self, games: &mut Games) -> Result<Option<Parsed>, Problem> {
        if !MOVES.into_iter().any(|name| self.has(name)) {
            return positions::next(self, games);
        }
        let parse =
            |row: Row| Parsed { line: Some(row.line), entry: game(row, games).map(Entry::Game) };
        let parsed = self.row()?.map(parse);
        self.use_row();
        Ok(parsed)
    }
}

fn game(row: Row, games: &mut Games) -> Result<Record, String> {
    row.check_length()?;
    let moves = MOVES.into_iter().map(|name| row.get(name)).find(|moves| !moves.is_empty());
    let moves = moves.ok_or("the cell for its moves is empty")?;
    let rules = games.of_line(moves);
    let mut record = listing::transcript(moves, &rules)?;
    let [black, white, event, name, site, date] =
        ["black", "white", "event", "name", "site", "date"].map(|column| detail(row.get(column)));
    record.details = Details { black, white, event: event.or(name), site, date };
    if !row.get("margin").is_empty() {
        let margin = parse_number(row.get("margin")).and_then(|it| margin_within(it, &rules));
        let largest = rules.shape().max_margin;
        record.stated = Some(margin.ok_or_else(|| {
            format!("the margin must be Black's lead, a number within ±{largest}")
        })?);
    }
    // In other people's tables this column may hold a name.
    if !row.get("opening").is_empty()
        && let Ok(opening) = rules.parse_transcript(row.get("opening"))
        && record.board.moves().starts_with(opening.moves())
    {
        record.imposed = opening.moves().len();
    }
    Ok(record)
}

/// The row of a game, whose moves name their game unless that is the `plain` one.
pub(crate) fn write(record: &Record, plain: &Rules) -> String {
    let (board, Details { black, white, event, site, date }) = (&record.board, &record.details);
    let [black, white, event, site, date] = [black, white, event, site, date]
        .map(|text| guarded(&text.as_deref().and_then(detail).unwrap_or_default()));
    let largest = board.rules().shape().max_margin;
    let margin = record.outcome().map(|it| it.margin_or(largest).to_string()).unwrap_or_default();
    let opening =
        (record.imposed > 0).then(|| listing::write(&board.rewound(record.imposed), plain));
    let [opening, moves] =
        [opening.unwrap_or_default(), listing::write(board, plain)].map(|it| guarded(&it));
    let cells =
        [black, white, margin, record.is_finished().to_string(), event, site, date, opening, moves];
    // Where spreadsheets part cells at semicolons, one in a name could begin a formula.
    let style = if cells.iter().any(|cell| cell.contains(';')) {
        csv::QuoteStyle::NonNumeric
    } else {
        csv::QuoteStyle::Necessary
    };
    let mut writer =
        WriterBuilder::new().buffer_capacity(256).quote_style(style).from_writer(Vec::new());
    writer.write_record(cells).expect("memory takes any write");
    let mut row = writer.into_inner().expect("memory takes any write");
    row.pop();
    String::from_utf8(row).expect("the cells were text")
}
