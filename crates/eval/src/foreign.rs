//! A user's own model as the evaluator.
//!
//! Such a model is slow for one position and fast for many. So it runs on a thread of its own, which
//! answers all searches that are waiting with one call, and each search asks for siblings together.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, OnceLock};

use outflank_game::random::stream;
use outflank_game::{Cell, CellSet, Game, Score};
use outflank_rules::{Content, Rules};
use rand::seq::IndexedRandom;

/// A call gathers no more questions once it has so many positions.
const MAX_BATCH: usize = 4096;

/// A function from positions to the margins that their movers can expect.
pub trait Model: Send + Sync {
    /// The margins of some `planes` of this `shape`: positions, 2, rows, columns. The first plane has
    /// a 1 for each of the mover's discs, and the second for the other's.
    fn evaluate(&self, planes: Vec<f32>, shape: [usize; 4]) -> Result<Margins, String>;

    /// What tells it from other models, if it knows.
    fn fingerprint(&self) -> Option<String> {
        None
    }
}

/// What a model gives: numbers, and the shape of their array.
pub type Margins = (Vec<f32>, Vec<usize>);

impl std::fmt::Debug for dyn Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a model")
    }
}

/// Some planes, and where their margins go. After a failure no answer comes.
struct Question(Vec<f32>, Sender<Vec<f32>>);

/// A model at work in one game.
pub struct Foreign {
    rules: Rules,
    questions: Sender<Question>,
    failure: Arc<OnceLock<String>>,
}

/// The rows and the columns of a game's planes.
fn grid(rules: &Rules) -> [usize; 2] {
    [rules.shape().height(), rules.shape().width()].map(|side| side as usize)
}

impl Foreign {
    /// Starts the model's thread, which ends when this is dropped.
    pub fn start(rules: &Rules, model: Arc<dyn Model>) -> Self {
        let ((questions, asked), failure) = (mpsc::channel(), Arc::new(OnceLock::new()));
        let (grid, failed) = (grid(rules), failure.clone());
        std::thread::spawn(move || serve(&*model, grid, &asked, &failed));
        Self { rules: rules.clone(), questions, failure }
    }

    /// Fails if the model ever has. What it has answered since then means nothing.
    pub fn check(&self) -> Result<(), String> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Tries the model on the first positions of a fixed random game, and gives its scores.
    pub fn probe(&self) -> Result<Vec<Score>, String> {
        const PLIES: usize = 60;
        let (mut random, width) = (stream(0, "probe", 0), self.rules.shape().width());
        let (mut board, mut planes) = (self.rules.random_start(&mut random), Vec::new());
        while board.moves().len() < PLIES
            && let Some(&mv) = board.legal().choose(&mut random)
        {
            for side in [board.side(), !board.side()] {
                let cells =
                    (0..self.area() as i32).filter_map(|at| Cell::new(at % width, at / width));
                planes.extend(cells.map(|cell| f32::from(board.at(cell) == Content::Disc(side))));
            }
            board.play(mv).expect("the move is legal");
        }
        let scores = self.scores(planes);
        self.check().map(|()| scores)
    }

    /// The scores of some `planes`, or zeros after a failure.
    fn scores(&self, planes: Vec<f32>) -> Vec<Score> {
        let (count, (answer, answered)) = (planes.len() / (2 * self.area()), mpsc::channel());
        let _ = self.questions.send(Question(planes, answer));
        let margins = answered.recv().unwrap_or_else(|_| {
            self.failure.get_or_init(|| "panicked".into());
            vec![0.0; count]
        });
        let (unit, limit) = (self.rules.scale().score(1) as f32, self.rules.scale().max() - 1);
        margins
            .iter()
            .map(|margin| ((margin * unit).round() as Score).clamp(-limit, limit))
            .collect()
    }

    fn area(&self) -> usize {
        grid(&self.rules).iter().product()
    }
}

fn serve(
    model: &dyn Model,
    [rows, columns]: [usize; 2],
    asked: &Receiver<Question>,
    failure: &OnceLock<String>,
) {
    let size = 2 * rows * columns;
    while let Ok(Question(mut planes, answer)) = asked.recv() {
        let mut waiting = vec![(planes.len() / size, answer)];
        while planes.len() < MAX_BATCH * size
            && let Ok(Question(more, answer)) = asked.try_recv()
        {
            waiting.push((more.len() / size, answer));
            planes.extend(more);
        }
        let count = planes.len() / size;
        match model.evaluate(planes, [count, 2, rows, columns]).and_then(|it| checked(it, count)) {
            Ok(margins) => {
                let mut margins = margins.into_iter();
                for (count, answer) in waiting {
                    let _ = answer.send(margins.by_ref().take(count).collect());
                }
            }
            Err(why) => return drop(failure.set(why)),
        }
    }
}

fn checked((margins, shape): Margins, count: usize) -> Result<Vec<f32>, String> {
    if shape != [count] && shape != [count, 1] || margins.len() != count {
        return Err(format!(
            "gave the shape {shape:?} for {count} positions; it must give [N] or [N, 1] margins"
        ));
    }
    match margins.iter().find(|margin| !margin.is_finite()) {
        Some(margin) => {
            Err(format!("gave {margin} for a position; every margin must be a finite number"))
        }
        None => Ok(margins),
    }
}

/// One search's way to a [`Foreign`] model.
pub(crate) struct Client<C> {
    pub model: Arc<Foreign>,
    /// The discs and the scores of the siblings that were last asked for.
    ready: Mutex<Vec<([C; 2], Score)>>,
}

impl<C: CellSet> Client<C> {
    pub fn new(model: Arc<Foreign>) -> Self {
        Self { model, ready: Mutex::default() }
    }

    fn ask(&self, game: &impl Game, positions: &[[C; 2]]) -> Vec<Score> {
        let (area, width) = (self.model.area(), self.model.rules.shape().width());
        let mut planes = vec![0.0; 2 * area * positions.len()];
        for (plane, discs) in planes.chunks_mut(area).zip(positions.as_flattened()) {
            for cell in discs.bits().map(|bit| game.cell(bit)) {
                plane[(cell.row() * width + cell.column()) as usize] = 1.0;
            }
        }
        self.model.scores(planes)
    }

    /// Asks for some `positions` together, and keeps their scores at hand.
    pub fn prepare<G: Game<Cells = C>>(&self, game: &G, positions: &[G::Position]) {
        let discs: Vec<_> = positions.iter().map(|position| game.discs(position)).collect();
        let scores = self.ask(game, &discs);
        *self.ready.lock().expect("nothing panics under it") =
            discs.into_iter().zip(scores).collect();
    }

    #[inline(never)]
    pub fn evaluate<G: Game<Cells = C>>(&self, game: &G, position: &G::Position) -> Score {
        let discs = game.discs(position);
        let ready = self
            .ready
            .lock()
            .expect("nothing panics under it")
            .iter()
            .find(|it| it.0 == discs)
            .map(|it| it.1);
        ready.unwrap_or_else(|| self.ask(game, &[discs])[0])
    }
}
