//! Where in memory each parameter lies while it is trained.
//!
//! A tenth of the parameters take most of the steps. Side by side they need few pages of memory,
//! whose addresses stay in the processor's cache. The order changes no result.

use std::cmp::Reverse;

use outflank_engine::{Trace, Tracer};
use outflank_eval::Layout;
use outflank_game::random::stream;
use outflank_rules::Rules;
use rand::seq::IndexedRandom;

use crate::step::Table;

/// The features of random games that are counted, for each parameter.
const FEATURES_EACH: usize = 16;
/// The most that are, as a large layout takes long to count.
const MOST_FEATURES: usize = 2 << 20;

/// The slot of each parameter. Within each table, those that random games meet most come first.
pub(crate) fn of(rules: &Rules, layout: &Layout, tables: &[Table]) -> Vec<u32> {
    let (tracer, mut trace) = (Tracer::new(rules, layout), Trace::default());
    let (folding, mut random) = (layout.folding(), stream(0, "slots", 0));
    while trace.entries.len() < MOST_FEATURES.min(FEATURES_EACH * folding.parameters) {
        let mut board = rules.random_start(&mut random);
        tracer.position(&board, &mut trace);
        while let Some(&mv) = board.legal().choose(&mut random) {
            board.play(mv).expect("the move is legal");
            tracer.position(&board, &mut trace);
        }
    }
    let mut seen = vec![0_u32; folding.parameters];
    trace.entries.iter().for_each(|&entry| seen[folding.parameter[entry as usize] as usize] += 1);

    let mut slots = vec![0; folding.parameters];
    for Table { parameters, .. } in tables {
        let mut order = Vec::from_iter(parameters.clone());
        order.sort_by_key(|&parameter| Reverse(seen[parameter]));
        parameters.clone().zip(order).for_each(|(slot, parameter)| slots[parameter] = slot as u32);
    }
    slots
}
