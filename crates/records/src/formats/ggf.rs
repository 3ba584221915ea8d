//! The Generic Game Format, of files and of NBoard's protocol.

use outflank_game::{Color, Move};
use outflank_rules::{Board, Rules};
use outflank_text::parse_number;

use super::tagged::{CUT_OFF, Description, Properties, capitals, description, extent};
use super::{Unfit, margin_within, push_move, turns};
use crate::read::{Games, Square};
use crate::{Outcome, Record};

/// The size that stands for the octagon on 10×10.
const OCTAGON: i32 = 88;

/// Gets the name and value of each property, and after a move the board. An error is passed on.
pub type Watcher<'a> = dyn FnMut(&str, &str, Option<&Board>) -> Result<(), String> + 'a;

/// The first game in `text`, or what is wrong with it. Unless it says otherwise it is of `rules`.
pub fn read(text: &str, rules: &Rules, watch: &mut Watcher) -> Result<Record, String> {
    let game = &text[text.find("(;").ok_or("a game begins with (;")?..];
    let (length, _) = extent(game.as_bytes(), false).filter(|found| found.1).ok_or(CUT_OFF)?;
    parse(&game[..length], &mut Games::new(rules.clone()), watch)
}

/// Plays `move/eval/seconds`, of which the last two may be left out, as may a forced pass.
pub fn play(board: &mut Board, value: &str) -> Result<(), String> {
    super::play(board, parse_move(value)?, None)
}

fn parse_move(value: &str) -> Result<Move, String> {
    let word = value[..value.bytes().position(|byte| byte == b'/').unwrap_or(value.len())].trim();
    word.parse().map(Move::Place).or_else(|_| word.parse::<Move>()).map_err(|why| why.to_string())
}

/// The properties that say how a game begins and ends.
#[derive(Default)]
struct Frame<'a> {
    kind: Option<&'a str>,
    start: Option<&'a str>,
    result: &'a str,
    komi: &'a str,
}

pub(super) fn parse(text: &str, games: &mut Games, watch: &mut Watcher) -> Result<Record, String> {
    let (mut frame, mut board, mut moves) = (Frame::default(), None, 0);
    let mut about = Description::default();
    for (name, value) in Properties::new(text, false) {
        let mut after = None;
        match &capitals(name) {
            [side @ (b'B' | b'W'), b' '] => {
                let board = match &mut board {
                    Some(board) => board,
                    none => none.insert(frame.begin(games)?),
                };
                let by = if *side == b'B' { Color::Black } else { Color::White };
                moves += 1;
                let played = parse_move(value).and_then(|mv| super::play(board, mv, Some(by)));
                played.map_err(|why| format!("move {moves}: {why}"))?;
                after = Some(&*board);
            }
            b"GM" if !["othello", "reversi"].contains(&&*value.trim().to_lowercase()) => {
                return Err(format!(
                    "this is a game of {:?}, not Othello",
                    value.chars().take(20).collect::<String>()
                ));
            }
            b"TY" | b"BO" if moves > 0 => return Err(format!("{name} must come before the moves")),
            b"TY" => frame.kind = Some(value),
            b"BO" => frame.start = Some(value.trim()),
            b"RE" => frame.result = value,
            b"KM" => frame.komi = value,
            b"CO" if let Some((name, value)) = value.split_once(": ") => {
                about.add(capitals(name), value)
            }
            &name => about.add(name, value),
        }
        watch(name, value, after)?;
    }
    let board = board.map_or_else(|| frame.begin(games), Ok)?;
    Ok(about.record(frame.outcome(board.rules()), board))
}

impl Frame<'_> {
    fn begin(&self, games: &mut Games) -> Result<Board, String> {
        let diagram =
            self.start.map(|start| start.trim_start_matches(|c: char| c.is_ascii_digit()));
        let kind = self.kind.map(str::to_ascii_lowercase);
        let unnamed = || Square::of(&games.unnamed);
        let anti = kind
            .as_ref()
            .map_or_else(|| unnamed().is_some_and(|it| it.anti), |it| it.contains('a'));
        let rules = match kind.as_deref().and_then(size).or(self.start.and_then(size)) {
            Some(OCTAGON) => games.of_line(if anti { "eight-stars,anti" } else { "eight-stars" }),
            size => {
                let size = size.or_else(|| Some(unnamed()?.size)).unwrap_or(8);
                games.square(Square { size, anti })?
            }
        };
        diagram.map_or_else(|| Ok(rules.start(None)), |diagram| games.start(&rules, diagram))
    }

    /// `RE` is Black's margin less the komi, and then perhaps how the game ended.
    fn outcome(&self, rules: &Rules) -> Option<Outcome> {
        let (number, ending) = self.result.split_once(':').unwrap_or((self.result, ""));
        let lead = parse_number(number)?;
        match ending.trim() {
            "l" | "L" => None,
            "r" | "R" | "t" | "T" if lead != 0.0 => {
                Some(Outcome::Winner(if lead > 0.0 { Color::Black } else { Color::White }))
            }
            _ => margin_within((lead + parse_number(self.komi).unwrap_or(0.0)).round(), rules),
        }
    }
}

/// The first number of a type or a board that does not count the discs of a random start.
fn size(text: &str) -> Option<i32> {
    let words = text.split_inclusive(|c: char| !c.is_ascii_digit());
    let (digits, _) =
        words.clone().zip(std::iter::once("").chain(words)).find(|(word, before)| {
            word.starts_with(|c: char| c.is_ascii_digit()) && !before.ends_with('r')
        })?;
    Some(digits.trim_end_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(i32::MAX))
}

/// `F5`, or `PA` for a pass.
pub fn move_text(mv: Move) -> String {
    if mv == Move::Pass { "PA".to_owned() } else { mv.to_string().to_uppercase() }
}

/// A game on one line, with `more` properties before its board, and the `remark` of each ply
/// after its move.
pub fn write(
    record: &Record,
    more: &str,
    remark: &dyn Fn(usize) -> String,
) -> Result<String, Unfit> {
    let (board, rules) = (&record.board, record.board.rules());
    let Square { size, anti } = Unfit::unless_square("GGF", rules)?;
    let result = match record.outcome() {
        None => "?".to_owned(),
        Some(Outcome::Margin(margin)) => format!("{margin:+}.000"),
        Some(win) => format!("{:+}.000:r", win.margin_or(rules.shape().max_margin)),
    };
    let property = |(name, value): (&str, String)| {
        // The format has no way to escape a bracket.
        let value = value.replace('[', "(").replace(']', ")");
        // NBoard refuses a game with a property that it does not know, and skips comments.
        let is_known = ["PC", "DT", "PB", "PW"].contains(&name);
        if is_known { format!("{name}[{value}]") } else { format!("CO[{name}: {value}]") }
    };
    let about: String = description(record).map(property).collect();
    let (anti, start) = (if anti { "a" } else { "" }, board.rewound(0).diagram().replace('X', "*"));
    let mut text =
        format!("(;GM[Othello]{about}RE[{result}]{more}TY[{size}{anti}]BO[{size} {start}]");
    for (ply, (side, mv)) in turns(board).enumerate() {
        text += if side == Color::Black { "B[" } else { "W[" };
        let from = text.len();
        if mv == Move::Pass {
            text += "PA"
        } else {
            push_move(&mut text, mv)
        }
        text[from..].make_ascii_uppercase();
        text.extend([&remark(ply), "]"]);
    }
    Ok(text + ";)")
}
