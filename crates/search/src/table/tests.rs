use std::collections::HashMap;

use outflank_game::hash_words;

use super::*;

/// An entry that can be told from its hash alone.
fn entry_of(hash: u64) -> Entry {
    let score = (hash >> 20) as i16 as Score / 4;
    let (depth, prune) = ((hash >> 40) as u32 % 128, (hash >> 50) as u8 % 6);
    Entry {
        lower: score,
        upper: score + 1,
        action: Some(Action((hash >> 30) as u16 / 2)),
        depth,
        prune,
    }
}

#[test]
fn a_roomy_table_is_a_plain_map_until_it_is_cleared() {
    let mut table = TranspositionTable::new(4 << 20);
    let mut map = HashMap::new();
    for number in 0..3000 {
        let hash = hash_words([number % 1000]);
        let entry = entry_of(hash_words([number, 1]));
        assert_eq!(table.probe(hash), map.get(&hash).copied());
        table.store(hash, entry);
        map.entry(hash).and_modify(|old: &mut Entry| *old = old.merged(entry)).or_insert(entry);
    }
    for _ in 0..2 * EPOCH_MASK {
        table.clear();
        assert!(map.keys().take(8).all(|&hash| table.probe(hash).is_none()));
    }
}

#[test]
fn pruned_or_shallow_results_never_replace_or_answer_exact_ones() {
    let exact = Entry { lower: 4, upper: INFINITY, action: Some(Action(1)), depth: 20, prune: 0 };
    let pruned = Entry { lower: 9, upper: 9, action: Some(Action(2)), depth: 20, prune: 3 };
    assert_eq!(exact.merged(pruned), exact);
    assert_eq!(exact.merged(Entry { depth: 8, prune: 0, ..pruned }), exact);
    assert_eq!(pruned.merged(exact), exact);
    assert!(exact.answers(20, 3) && !pruned.answers(20, 0) && !exact.answers(19, 0));
}

#[test]
fn threads_that_fight_over_two_buckets_never_read_a_mixed_entry() {
    let table = TranspositionTable::new(0);
    let hash_of = |number: u64| hash_words([number % 24]) & !EPOCH_MASK | (number % 2);
    let fight = |thread: u64| {
        let mut hits = 0;
        for round in 0..1_000_000 {
            let (written, read) = (hash_of(round * 7 + thread), hash_of(round * 5));
            table.store(written, entry_of(written));
            if let Some(entry) = table.probe(read) {
                assert_eq!(entry, entry_of(read));
                hits += 1;
            }
        }
        assert!(hits > 10_000, "{hits}");
    };
    std::thread::scope(|scope| (0..4).for_each(|thread| drop(scope.spawn(move || fight(thread)))));
}
