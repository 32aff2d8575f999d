//! A list that forgets its oldest items, and keeps the numbers of the rest.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut, Range};

pub(crate) struct Window<T> {
    first: usize,
    items: VecDeque<T>,
}

impl<T> Window<T> {
    /// The numbers of the items that it still holds.
    pub(crate) fn numbers(&self) -> Range<usize> {
        self.first..self.first + self.items.len()
    }

    pub(crate) fn get(&self, number: usize) -> Option<&T> {
        self.items.get(number.checked_sub(self.first)?)
    }

    /// Returns the item's number.
    pub(crate) fn push(&mut self, item: T) -> usize {
        self.items.push_back(item);
        self.numbers().end - 1
    }

    /// Forgets the oldest items, up to the first that is wanted.
    pub(crate) fn forget_while(&mut self, is_unwanted: fn(&mut T) -> bool) {
        while self.items.pop_front_if(is_unwanted).is_some() {
            self.first += 1;
        }
    }

    /// Takes the item of that number, and forgets those before it.
    pub(crate) fn take_through(&mut self, number: usize) -> T {
        let taken = self.items.drain(..=number - self.first).next_back();
        self.first = number + 1;
        taken.expect("the range holds it")
    }

    pub(crate) fn take_all(&mut self) -> impl Iterator<Item = T> {
        self.items.drain(..)
    }
}

impl<T> Default for Window<T> {
    fn default() -> Self {
        Self {
            first: 0,
            items: VecDeque::new(),
        }
    }
}

impl<T> FromIterator<T> for Window<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self {
            first: 0,
            items: items.into_iter().collect(),
        }
    }
}

impl<T> Index<usize> for Window<T> {
    type Output = T;

    fn index(&self, number: usize) -> &T {
        &self.items[number - self.first]
    }
}

impl<T> IndexMut<usize> for Window<T> {
    fn index_mut(&mut self, number: usize) -> &mut T {
        &mut self.items[number - self.first]
    }
}
