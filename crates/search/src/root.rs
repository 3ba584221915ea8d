//! The root: its passes, their windows, and the lines that they find.

use outflank_game::simd::Simd;
use outflank_game::{Action, Evaluator, Game, Score};

use crate::knockout::Knockouts;
use crate::plan::{Pass, RootInfo, passes};
use crate::worker::{Best, Child, INFINITY, Node, Stopped, Window, Worker};
use crate::{Limits, Report, Variation};

/// From this depth on, a pass begins with a narrow window around the score of the last.
const ASPIRATION_DEPTH: u32 = 5;

impl<G: Game, E: Evaluator<G>> Worker<'_, G, E> {
    /// Runs the passes until the limits end them, and keeps `report` up to date.
    pub fn deepen(
        &mut self,
        position: &G::Position,
        limits: &Limits,
        report: &mut Report,
        on_pass: &mut dyn FnMut(&Report),
    ) {
        let (root, horizon, empties) = self.game.simd().enter(
            #[inline(always)]
            || {
                let root = Node {
                    position: *position,
                    state: self.evaluator.refresh(&self.game, position),
                };
                (root, self.game.horizon(position), self.game.empties(position))
            },
        );
        let has_no_choice =
            limits.saves_time() && !limits.whole_lines && self.game.actions(position).len() == 1;
        report.variations.clear();
        (report.depth, report.prune, report.exact) = (0, 0, false);

        let can_prune = self.can_prune();
        let root_info = RootInfo { horizon, empties, fills: G::TAIL > 0, can_prune };
        // Pruned passes that only prepare an exact one can overlook nothing that matters.
        let may_end_pruned = can_prune
            && (limits.is_rationed()
                || passes(limits, root_info).last().is_some_and(|last| last.prune > 0));
        let (mut knockouts, mut steady) = (Knockouts::default(), 0);
        for pass in passes(limits, root_info) {
            let before = report.variations.first().map(|best| best.action);
            let proof_depth = if may_end_pruned && pass.prune > 0 { pass.depth } else { 0 };
            let finished = self.find_wins(position, proof_depth, limits, &mut knockouts).is_ok()
                && self
                    .run_pass(&root, pass, limits, &mut knockouts, &mut report.variations)
                    .is_ok();
            let is_knockout =
                |found: &Variation| G::SUDDEN_WINS && found.score.abs() >= self.scale.max();
            let is_proved = report.variations.iter().all(|it| knockouts.of(it.action).is_some());
            let is_final =
                finished && (pass.depth >= horizon || report.variations.iter().all(is_knockout));
            if finished {
                (report.depth, report.prune, report.exact) =
                    (pass.depth, pass.prune, is_proved || is_final && pass.prune == 0);
            }
            if limits.whole_lines {
                let is_solved = report.exact && limits.compare_with.is_none();
                for variation in &mut report.variations {
                    if knockouts.of(variation.action).is_none() {
                        variation.sequel = self.sequel(&root, variation, report.depth, is_solved);
                    }
                }
            }
            self.charge();
            if finished {
                report.nodes = self.shared.budget.nodes();
                on_pass(report);
            }
            // On a clock, a knock-out or an only move needs no more thought.
            let is_obvious =
                limits.saves_time() && (has_no_choice || is_final && pass.depth < horizon);
            steady = if before == report.variations.first().map(|best| best.action) {
                steady + 1
            } else {
                0
            };
            if report.exact || is_obvious || !self.shared.budget.allows_another_pass(steady) {
                break;
            }
        }

        if report.variations.is_empty() {
            // Stopped before any move was searched: the evaluator's favourite will have to do.
            let first = self.list_root(&root, &[], 1);
            let mut best = Best::NONE;
            for index in first..self.scratch.children.len() {
                let Child { position, action, .. } = self.scratch.children[index];
                best.consider(
                    self.search_move(&root, position, 0, Window::FULL).unwrap_or(0),
                    action,
                );
            }
            report.variations.push(Variation {
                action: best.action,
                score: best.score,
                sequel: Vec::new(),
            });
        }
    }

    /// Finds the best move, then the best of the others, and so on, bringing `found` up to date.
    fn run_pass(
        &mut self,
        root: &Node<G, E>,
        pass: Pass,
        limits: &Limits,
        knockouts: &mut Knockouts,
        found: &mut Vec<Variation>,
    ) -> Result<(), Stopped> {
        self.prune = pass.prune;
        for line in 0..limits.lines.max(1) {
            let (next, done) = self.next_best(root, pass, limits, knockouts, found, line);
            let Some(variation) = next else {
                done?;
                break;
            };
            found.retain(|old| old.action != variation.action);
            found.insert(line, variation);
            found.truncate(limits.lines.max(1));
            done?;
        }
        found.sort_by_key(|variation| -variation.score);
        Ok(())
    }

    /// The best move that is not among the first `line` of `found`, and whether its search was
    /// finished. Proved wins come first, and proved losses last.
    fn next_best(
        &mut self,
        root: &Node<G, E>,
        pass: Pass,
        limits: &Limits,
        knockouts: &mut Knockouts,
        found: &[Variation],
        line: usize,
    ) -> (Option<Variation>, Result<(), Stopped>) {
        if let Some(win) = knockouts.wins.get(line) {
            return (Some(win.clone()), Ok(()));
        }
        let before = found.get(line).map(|found| Best { score: found.score, action: found.action });
        loop {
            let taken = [&found[..line], &knockouts.losses];
            let mut best = Best::NONE;
            let done = self.aspire(root, taken, before, pass.depth, limits.compare_with, &mut best);
            if best.score == -INFINITY {
                let is_new =
                    |loss: &&Variation| found[..line].iter().all(|it| it.action != loss.action);
                return (
                    knockouts.losses.iter().find(is_new).filter(|_| done.is_ok()).cloned(),
                    done,
                );
            }
            let loses = self.loses(&root.position, best.action, knockouts);
            if !matches!(loses, Ok(true)) {
                let Best { action, score } = best;
                return (
                    Some(Variation { action, score, sequel: Vec::new() }),
                    done.and(loses.map(drop)),
                );
            }
        }
    }

    /// Finds the `best` move that is not `taken`, in windows that widen from around the result
    /// `before`. If it is stopped, `best` is the last move that was proved good, if any.
    fn aspire(
        &mut self,
        root: &Node<G, E>,
        taken: [&[Variation]; 2],
        before: Option<Best>,
        depth: u32,
        compare_with: Option<Score>,
        best: &mut Best,
    ) -> Result<(), Stopped> {
        let pivot = compare_with.filter(|_| self.is_solving(root, depth));
        let mut hint = before.map(|before| before.action);
        let (mut width, mut was_high) = (self.constants.aspiration(), None);
        let mut window = match before {
            _ if let Some(pivot) = pivot => Window { alpha: pivot - 1, beta: pivot + 1 },
            Some(before) if depth >= ASPIRATION_DEPTH => {
                Window { alpha: before.score - width, beta: before.score + width }
            }
            _ => Window::FULL,
        };
        loop {
            let first = self.list_root(root, taken.into_iter().flatten(), depth);
            let mut now = Best::NONE;
            let done = self.search_root(root, first, hint, depth, window, &mut now);
            if now.score > window.alpha || pivot.is_some() && done.is_ok() {
                (*best, hint) = (now, Some(now.action));
            }
            done?;
            let is_inside = window.alpha < now.score && now.score < window.beta;
            if is_inside || now.score == -INFINITY || pivot.is_some() {
                return Ok(());
            }
            // Pruning can make a search contradict itself. Only a full window then surely ends it.
            let is_high = now.score >= window.beta;
            width = (2 * width).min(INFINITY);
            window = match (was_high.replace(is_high) == Some(!is_high), is_high) {
                (true, _) => Window::FULL,
                (_, true) => {
                    Window { alpha: now.score - 1, beta: (now.score + width).min(INFINITY) }
                }
                (_, false) => {
                    Window { alpha: (now.score - width).max(-INFINITY), beta: now.score + 1 }
                }
            };
        }
    }

    /// Lists the moves that are not `taken`; a forced pass is a move here.
    fn list_root<'v>(
        &mut self,
        root: &Node<G, E>,
        taken: impl IntoIterator<Item = &'v Variation>,
        depth: u32,
    ) -> usize {
        self.scratch.children.clear();
        let first = self.game.simd().enter(
            #[inline(always)]
            || self.list_children(&root.position, self.game.actions(&root.position), depth),
        );
        if self.scratch.children.is_empty() {
            let position = self.game.play(&root.position, Action::PASS);
            self.scratch.children.push(Child { position, action: Action::PASS, rank: 0 });
        }
        for taken in taken {
            self.scratch.children.retain(|child| child.action != taken.action);
        }
        first
    }

    fn search_root(
        &mut self,
        root: &Node<G, E>,
        first: usize,
        hint: Option<Action>,
        depth: u32,
        window: Window,
        best: &mut Best,
    ) -> Result<(), Stopped> {
        self.nodes += 1;
        match self.scratch.children[first..] {
            [] => Ok(()),
            [Child { action: Action::PASS, .. }]
                if self.game.actions(&root.position).len() == 0 =>
            {
                self.search_children(root, first, hint, depth + 1, window, best)
            }
            _ => self.search_children(root, first, hint, depth, window, best),
        }
    }

    /// The expected play after a root move. An `exact` line is proved move by move to the end of
    /// the game, as the table may have lost parts of it; any other is read from the table.
    fn sequel(
        &mut self,
        root: &Node<G, E>,
        variation: &Variation,
        depth: u32,
        exact: bool,
    ) -> Vec<Action> {
        let mut node = self.step(root, self.game.play(&root.position, variation.action));
        let (mut line, mut score) = (Vec::new(), -variation.score);
        while self.game.outcome(&node.position).is_none() {
            let hint =
                self.table.probe(self.game.hash(&node.position)).and_then(|entry| entry.action);
            let next = if self.game.actions(&node.position).len() == 0 {
                Some(Action::PASS)
            } else if exact && Self::TRUSTS_TABLE {
                let (depth, mut best) = (self.game.horizon(&node.position), Best::NONE);
                let first = self.list_root(&node, &[], depth);
                let done = self.search_children(
                    &node,
                    first,
                    hint,
                    depth,
                    Window::above(score - 1),
                    &mut best,
                );
                done.ok().map(|()| best.action)
            } else {
                hint.filter(|&hint| {
                    line.len() + 1 < depth as usize && self.game.offers(&node.position, hint)
                })
            };
            let Some(action) = next else { break };
            line.push(action);
            (node, score) = (self.step(&node, self.game.play(&node.position, action)), -score);
        }
        line
    }
}
