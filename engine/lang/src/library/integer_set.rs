//! Sets of integers in the order that Python keeps them.
//!
//! That order looks arbitrary but never changes, so files rendered from `[80, 443] | union([22])`
//! depend on it. It is the order of the slots in a hash table, which this one imitates.

const NEARBY_SLOTS: usize = 9;
const HASH_MODULUS: i128 = (1 << 61) - 1;

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Empty,
    Removed,
    Holds(i128),
}

#[derive(Clone)]
pub struct IntegerSet {
    slots: Vec<Slot>,
    length: usize,
    /// How many slots are not empty.
    filled: usize,
}

impl IntegerSet {
    pub fn iter(&self) -> impl Iterator<Item = i128> {
        self.slots.iter().filter_map(|slot| if let Slot::Holds(n) = slot { Some(*n) } else { None })
    }

    pub fn union(&self, other: &Self) -> Self {
        if self.length == 0 {
            return other.copy();
        }
        let mut result = self.copy();
        result.make_room(other.length);
        for number in other.iter() {
            result.insert(number);
        }
        result
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let (small, large) = if other.length > self.length { (self, other) } else { (other, self) };
        small.iter().filter(|number| large.find(*number).is_ok()).collect()
    }

    pub fn difference(&self, other: &Self) -> Self {
        if self.length / 4 <= other.length {
            return self.iter().filter(|number| other.find(*number).is_err()).collect();
        }
        let mut result = self.copy();
        for number in other.iter() {
            result.remove(number);
        }
        if result.filled - result.length > (result.slots.len() - 1) / 4 {
            result.grow();
        }
        result
    }

    /// The symmetric difference.
    pub fn either(&self, other: &Self) -> Self {
        let mut result = other.copy();
        for number in self.iter() {
            if !result.remove(number) {
                result.insert(number);
            }
        }
        result
    }

    fn with_more_slots_than(count: usize) -> Self {
        Self {
            slots: vec![Slot::Empty; (count + 1).next_power_of_two().max(8)],
            length: 0,
            filled: 0,
        }
    }

    fn copy(&self) -> Self {
        let mut copy = Self::with_more_slots_than(0);
        copy.make_room(self.length);
        if copy.slots.len() == self.slots.len() {
            return self.clone();
        }
        for number in self.iter() {
            copy.place(number);
        }
        copy
    }

    fn is_crowded(&self, extra: usize) -> bool {
        (self.filled + extra) * 5 >= (self.slots.len() - 1) * 3
    }

    fn make_room(&mut self, extra: usize) {
        if self.is_crowded(extra) {
            self.resize((self.length + extra) * 2);
        }
    }

    fn grow(&mut self) {
        self.resize(self.length * if self.length > 50_000 { 2 } else { 4 });
    }

    fn resize(&mut self, count: usize) {
        let old = std::mem::replace(self, Self::with_more_slots_than(count));
        for number in old.iter() {
            self.place(number);
        }
    }

    fn insert(&mut self, number: i128) {
        let filled = self.filled;
        self.place(number);
        if self.filled > filled && self.is_crowded(0) {
            self.grow();
        }
    }

    fn place(&mut self, number: i128) {
        if let Err(free) = self.find(number) {
            self.filled += usize::from(self.slots[free] == Slot::Empty);
            self.length += 1;
            self.slots[free] = Slot::Holds(number);
        }
    }

    fn remove(&mut self, number: i128) -> bool {
        let Ok(index) = self.find(number) else { return false };
        self.slots[index] = Slot::Removed;
        self.length -= 1;
        true
    }

    /// The slot that holds the number, or else the one where it belongs.
    fn find(&self, number: i128) -> Result<usize, usize> {
        let hash = Some(number % HASH_MODULUS).filter(|hash| *hash != -1).unwrap_or(-2) as usize;
        let mask = self.slots.len() - 1;
        let (mut start, mut perturbation, mut reusable) = (hash & mask, hash, None);
        loop {
            let last = if start + NEARBY_SLOTS <= mask { start + NEARBY_SLOTS } else { start };
            for index in start..=last {
                match self.slots[index] {
                    Slot::Empty => return Err(reusable.unwrap_or(index)),
                    Slot::Removed => reusable = Some(index),
                    Slot::Holds(held) if held == number => return Ok(index),
                    Slot::Holds(_) => {}
                }
            }
            perturbation >>= 5;
            start = (start * 5 + 1 + perturbation) & mask;
        }
    }
}

impl FromIterator<i128> for IntegerSet {
    fn from_iter<I: IntoIterator<Item = i128>>(numbers: I) -> Self {
        let mut set = Self::with_more_slots_than(0);
        for number in numbers {
            set.insert(number);
        }
        set
    }
}
