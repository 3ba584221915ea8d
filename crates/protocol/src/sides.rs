//! One value for each player.

use std::ops::{Index, IndexMut};

use outflank_game::Color;

#[derive(Clone, Copy, Debug)]
pub struct Sides<T>([T; 2]);

impl<T: Copy> Sides<T> {
    pub fn both(value: T) -> Self {
        Self([value; 2])
    }
}

impl<T> Index<Color> for Sides<T> {
    type Output = T;

    fn index(&self, side: Color) -> &T {
        &self.0[side as usize]
    }
}

impl<T> IndexMut<Color> for Sides<T> {
    fn index_mut(&mut self, side: Color) -> &mut T {
        &mut self.0[side as usize]
    }
}
