//! Shuffled batches for a trainer that is not ours.
//!
//! As in our own training, blocks are shuffled, then the games of a few blocks, and then the
//! positions of a window of those games. So memory does not grow with the data.

use std::array::from_fn;

use outflank_engine::Snapshots;
use outflank_eval::Layout;
use outflank_game::random::{Stream, stream};
use outflank_game::{COUNTS, Cell, CellSet, Symmetry};
use outflank_records::TrainingData;
use outflank_store::FileError;
use rand::RngExt;
use rand::seq::SliceRandom;
use wide::{i32x8, u16x8};

use crate::shuffle_buffer::{TrainingItem, buffer, buffers};
use crate::targets::moves_and_targets;

/// About the positions that are shuffled together. They stay in the processor's last cache.
const WINDOW: usize = 1 << 18;
/// The instances that are summed in one go.
const LANES: usize = 8;

/// For each four bits of a word and each of their values, what their cells add to the index of
/// each instance of a group.
type Powers = [[u16x8; 16]; 16];

/// Positions with their targets, each array with a row for each.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Batch {
    /// The mover's discs and the other's, each by row and column.
    pub planes: Vec<f32>,
    /// The table entries of the pattern instances and then of the counts, as in an export.
    pub features: Vec<i32>,
    /// The stage of the game: in games of flipping, the empty cells.
    pub stage: Vec<i32>,
    /// What the mover should expect, as a margin.
    pub target: Vec<f32>,
}

/// What is loaded, and how.
pub struct Loader {
    /// The games and positions.
    pub data: TrainingData,
    /// The patterns of the features.
    pub layout: Layout,
    /// The positions of a batch; the last may have fewer.
    pub size: usize,
    /// The passes over the data.
    pub epochs: u64,
    /// The seed of the shuffles.
    pub seed: u64,
    /// The λ of the targets.
    pub lambda: f32,
    /// Whether it gives the part that training holds out, and not the rest.
    pub held_out: bool,
    /// Whether each position is turned at random.
    pub symmetries: bool,
}

/// What the bits of a set mean in one symmetry.
struct View {
    /// The place of each bit in a plane.
    places: Vec<usize>,
    /// For each group of instances, and each word of a set.
    powers: Vec<Vec<Powers>>,
}

/// A [`Loader`] at work.
struct Batcher<'a> {
    loader: &'a Loader,
    random: Stream,
    window: Snapshots,
    /// The number and the target of each position of the window.
    order: Vec<(u32, f32)>,
    views: Vec<View>,
    batch: Batch,
}

impl Loader {
    /// Hands each batch to `take`, until that says `false`.
    pub fn run(&self, mut take: impl FnMut(Batch) -> bool) -> Result<(), FileError> {
        let (data, rules) =
            ((self.data.games(), self.data.position_files()), self.data.games().rules());
        let (window, random) = (Snapshots::new(rules), stream(self.seed, "loader", 0));
        let (order, views, batch) = Default::default();
        let mut batcher = Batcher { loader: self, random, window, order, views, batch };
        for (epoch, number) in
            (0..self.epochs).flat_map(|epoch| (0..buffers(data)).map(move |it| (epoch, it)))
        {
            let (trained, held_out) =
                TrainingItem::split(buffer(data, self.seed, epoch, number)?, rules);
            let mut items = if self.held_out { held_out } else { trained };
            items.shuffle(&mut batcher.random);
            for item in &items {
                batcher.add(item)?;
                if batcher.order.len() >= WINDOW && !batcher.drain(&mut take) {
                    return Ok(());
                }
            }
        }
        if batcher.drain(&mut take) && !batcher.batch.target.is_empty() {
            take(batcher.batch);
        }
        Ok(())
    }

    fn view(&self, window: &Snapshots, symmetry: &Symmetry) -> View {
        let (width, radix) = (self.data.games().rules().shape().width(), self.layout.radix());
        let cells =
            Vec::from_iter(window.cells().iter().map(|cell| cell.map(|cell| symmetry.cell(cell))));
        let instances = Vec::from_iter(self.layout.instances().map(|(cells, _)| cells));
        let powers = |group: &[&[u8]]| {
            let power = |cell: Option<Cell>, lane: usize| {
                let digit = group
                    .get(lane)?
                    .iter()
                    .position(|&own| Some(own) == cell.map(|it| it.byte()))?;
                Some(radix.pow(digit as u32))
            };
            let total = |cells: &[_], value: usize, lane| {
                let set = (0..4).filter(|bit| value >> bit & 1 == 1);
                set.filter_map(|bit| power(cells[bit], lane)).sum()
            };
            let of_word = |cells: &[_]| {
                from_fn(|at| {
                    from_fn(|value| {
                        u16x8::from_array(from_fn(|lane| total(&cells[4 * at..], value, lane)))
                    })
                })
            };
            cells.chunks(64).map(of_word).collect()
        };
        View {
            places: cells
                .iter()
                .map(|cell| cell.map_or(0, |it| (it.row() * width + it.column()) as usize))
                .collect(),
            powers: instances.chunks(LANES).map(powers).collect(),
        }
    }
}

impl Batcher<'_> {
    fn add(&mut self, item: &TrainingItem) -> Result<(), FileError> {
        let Self { loader, window, order, .. } = self;
        let rules = loader.data.games().rules();
        let mut push =
            |target: f32| order.push((order.len() as u32, target / rules.scale().score(1) as f32));
        match item {
            TrainingItem::Game(game, block) => {
                let (moves, targets) = moves_and_targets(rules, game, loader.lambda);
                targets.for_each(push);
                let illegal =
                    |number| block.damaged(game.number, format_args!("move {number} is illegal"));
                window.add_game(game.hole, &moves).map_err(illegal)
            }
            TrainingItem::Labelled(group) => group.positions(rules).try_for_each(|position| {
                position.map(|(board, score)| {
                    window.add_position(&board);
                    push(score as f32);
                })
            }),
        }
    }

    /// Turns the window into batches, and says whether more are wanted.
    fn drain(&mut self, take: &mut impl FnMut(Batch) -> bool) -> bool {
        let Self { loader, random, window, order, views, batch } = self;
        let (layout, shape) = (&loader.layout, loader.data.games().rules().shape());
        if views.is_empty() && !order.is_empty() {
            let symmetries =
                &shape.symmetries[..if loader.symmetries { shape.symmetries.len() } else { 1 }];
            *views = symmetries.iter().map(|symmetry| loader.view(window, symmetry)).collect();
        }
        let (blanks, tables) = (blanks(layout), layout.count_tables());
        let instances = layout.instances().count();
        let area = (shape.width() * shape.height()) as usize;
        order.shuffle(random);
        window.reorder(order.iter().map(|it| it.0 as usize));
        for (number, (_, target)) in order.drain(..).enumerate() {
            if batch.target.is_empty() {
                batch.planes = Vec::with_capacity(2 * area * loader.size);
                batch.features.reserve((instances + COUNTS) * loader.size + LANES);
            }
            let ((sets, stage, counts), view) =
                (window.get(number), &views[random.random_range(0..views.len())]);
            for words in &sets[..2] {
                let start = batch.planes.len();
                batch.planes.resize(start + area, 0.0);
                let plane = &mut batch.planes[start..];
                for (word, places) in words.iter().zip(view.places.chunks(64)) {
                    word.bits().for_each(|bit| plane[places[bit as usize]] = 1.0);
                }
            }
            let end = batch.features.len() + instances;
            for (powers, &(first, blank)) in view.powers.iter().zip(&blanks) {
                let holes = sum(powers, sets[2]);
                let index = blank + sum(powers, sets[0]) - sum(powers, sets[1]) + holes + holes;
                batch.features.extend_from_slice((first + i32x8::from_u16x8(index)).as_array());
            }
            batch.features.truncate(end);
            batch.features.extend(
                tables.iter().zip(counts).map(|(&first, count)| first as i32 + i32::from(count)),
            );
            batch.stage.push(stage as i32);
            batch.target.push(target);
            if batch.target.len() == loader.size && !take(std::mem::take(batch)) {
                return false;
            }
        }
        window.clear();
        true
    }
}

/// For each group of instances: where their tables begin, and their indices when all cells are empty.
fn blanks(layout: &Layout) -> Vec<(i32x8, u16x8)> {
    let group = |instances: &[(&[u8], usize)]| {
        let (mut firsts, mut indices) = ([0; LANES], [0; LANES]);
        for (lane, &(cells, first)) in instances.iter().enumerate() {
            firsts[lane] = first as i32;
            indices[lane] = (0..cells.len() as u32).map(|digit| layout.radix().pow(digit)).sum();
        }
        (firsts.into(), indices.into())
    };
    Vec::from_iter(layout.instances()).chunks(LANES).map(group).collect()
}

/// What the cells of a set add to the index of each instance of a group.
#[inline(always)]
fn sum(powers: &[Powers], words: &[u64]) -> u16x8 {
    let mut sum = u16x8::ZERO;
    for (powers, &word) in powers.iter().zip(words).filter(|it| *it.1 != 0) {
        for (at, by_value) in powers.iter().enumerate() {
            sum += by_value[(word >> (4 * at) & 15) as usize];
        }
    }
    sum
}
