//! `book export`.

use outflank_analysis::opening;
use outflank_book::{Book, Counts};

use crate::ops::prelude::*;

/// The settings of [`export_book`].
#[derive(Args, Clone, Debug, SmartDefault)]
#[command(after_help = "Scores and results are for the side to move.")]
pub struct ExportBookConfig {
    /// The book
    #[arg(value_name = "FILE")]
    pub book: PathBuf,
    /// The CSV file to write; - is stdout
    #[arg(long, value_name = "FILE", default_value_os_t = Self::default().out)]
    #[default("-".into())]
    pub out: PathBuf,
    /// Overwrite the output if it exists
    #[arg(long)]
    pub force: bool,
}

/// A book that was written as text.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ExportBookReport {
    /// The file that was written.
    pub out: PathBuf,
    /// The positions in it.
    pub positions: usize,
}

/// Writes a book as text, with a row for each position.
pub fn export_book(config: &ExportBookConfig, _: &Control) -> Result<ExportBookReport> {
    let _output = output::claim([&config.out], config.force)?;
    let book = Book::load(&config.book)?;
    output::to_file(&config.out, |out| {
        writeln!(out, "line,score,best,games,wins,draws,losses,opening")?;
        for board in book.boards() {
            let (score, counts) = book.position(&board).expect("it is the book's own");
            let Counts { games, wins, draws, losses } = counts;
            let best = book.moves(&board).first().map(|it| it.mv.to_string()).unwrap_or_default();
            let (line, name) = (board.named_transcript(), opening(&board).unwrap_or(""));
            let score = board.rules().scale().margin(score) + 0.0;
            writeln!(out, "\"{line}\",{score:.2},{best},{games},{wins},{draws},{losses},{name}")?;
        }
        Ok(())
    })?;
    Ok(ExportBookReport { out: config.out.clone(), positions: book.summary().positions })
}

impl fmt::Display for ExportBookReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wrote {} to {}", counted(self.positions as u64, "position"), self.out.display())
    }
}
