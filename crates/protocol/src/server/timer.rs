//! One player's clock, kept by the engine from what a controller says and from its own thinking.

use std::time::Duration;

use outflank_engine::Clock;

const SECOND: Duration = Duration::from_secs(1);

/// Canadian overtime: so much time for so many moves, again and again.
#[derive(Clone, Copy, Debug)]
pub struct Period {
    pub time: Duration,
    /// At least 1.
    pub moves: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Timer {
    /// What is left of the main time or of this period.
    left: Duration,
    /// The moves still to make in this period; 0 in the main time.
    moves: u32,
    increment: Duration,
    overtime: Option<Period>,
}

impl From<Clock> for Timer {
    fn from(clock: Clock) -> Self {
        Self { left: clock.remaining, moves: 0, increment: clock.increment, overtime: None }
    }
}

impl Timer {
    pub fn new(main: Duration, overtime: Option<Period>) -> Self {
        let (left, moves) = match overtime {
            Some(period) if main.is_zero() => (period.time, period.moves),
            _ => (main, 0),
        };
        Self { left, moves, increment: Duration::ZERO, overtime }
    }

    /// The clock to think by. One move's share of a period acts as an increment.
    pub fn clock(&self) -> Clock {
        if self.moves > 0 {
            let share = self.left / self.moves;
            return Clock { remaining: share, increment: share };
        }
        let share = self.overtime.map_or(Duration::ZERO, |period| period.time / period.moves);
        Clock { remaining: self.left + share, increment: self.increment + share }
    }

    /// Accounts for a move that took `time`.
    pub fn spend(&mut self, mut time: Duration) {
        if let Some(period) = self.overtime.filter(|_| self.moves == 0 && time >= self.left) {
            time -= self.left;
            (self.left, self.moves) = (period.time, period.moves);
        }
        self.left = self.left.saturating_sub(time) + self.increment;
        match (self.moves, self.overtime) {
            (1, Some(period)) => (self.left, self.moves) = (period.time, period.moves),
            (2.., _) => self.moves -= 1,
            _ => {}
        }
    }

    /// Takes the controller's word. Whole seconds may have been rounded either way, so our own
    /// count stands as long as it lies in the second below them.
    pub fn correct(&mut self, left: Duration, moves: u32) {
        let is_rounded = left.subsec_nanos() == 0;
        let least = if is_rounded { left.saturating_sub(SECOND) } else { left };
        (self.left, self.moves) = (self.left.clamp(least, left), moves);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn whole_seconds_never_add_time_that_may_not_be_there() {
        let mut timer = Timer::new(ms(1000), None);
        timer.spend(ms(900));
        let mut left_after = |said| {
            timer.correct(ms(said), 0);
            timer.clock().remaining.as_millis()
        };
        assert_eq!([1000, 0, 5000, 2000, 2500].map(&mut left_after), [100, 0, 4000, 2000, 2500]);
    }

    #[test]
    fn overtime_is_shared_among_its_moves() {
        let mut timer = Timer::new(ms(1000), Some(Period { time: ms(600), moves: 3 }));
        assert_eq!(timer.clock(), Clock { remaining: ms(1200), increment: ms(200) });
        let mut left_after = |spent| {
            timer.spend(ms(spent));
            timer.clock().remaining.as_millis()
        };
        assert_eq!([1100, 100, 300].map(&mut left_after), [250, 400, 200]);
    }
}
