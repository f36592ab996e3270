//! Python's random number generator, so that a seed gives the numbers that Ansible gives.

use sha2::{Digest, Sha512};

use super::input;
use crate::{Diagnostic, Result, Value};

const SIZE: usize = 624;
const SHIFT: usize = 397;

/// Bytes from the operating system, fit for secrets.
pub fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)
        .map_err(|error| Diagnostic::invalid(format!("cannot get random bytes: {error}")))?;
    Ok(bytes)
}

/// The Mersenne Twister MT19937 when seeded, and the operating system's generator otherwise.
pub struct Random(Option<Twister>);

impl Random {
    pub fn new(seed: Option<&Value>) -> Result<Self> {
        let Some(seed) = seed else { return Ok(Self(None)) };
        let big_endian = match (seed, seed.to_whole_number()) {
            (Value::Str(_) | Value::Bytes(_), _) => {
                let bytes = input::bytes(seed);
                [&bytes, &Sha512::digest(&bytes)[..]].concat()
            }
            (_, Some(number)) => number.unsigned_abs().to_be_bytes().to_vec(),
            _ => return Err(input::mismatch("a string or a whole number as the seed", seed)),
        };
        let word = |bytes: &[u8]| bytes.iter().fold(0, |word, byte| word << 8 | u32::from(*byte));
        let mut key: Vec<u32> = big_endian.rchunks(4).map(word).collect();
        key.truncate(key.iter().rposition(|word| *word != 0).unwrap_or(0) + 1);
        Ok(Self(Some(Twister::new(&key))))
    }

    /// A number from 0 up to, but not including, `limit`.
    pub fn below(&mut self, limit: u128) -> Result<u128> {
        let bits =
            limit.checked_ilog2().ok_or_else(|| Diagnostic::invalid("nothing to choose from"))? + 1;
        loop {
            let mut number = 0;
            for low in (0..bits).step_by(32) {
                number |= u128::from(self.word()? >> 32_u32.saturating_sub(bits - low)) << low;
            }
            if number < limit {
                return Ok(number);
            }
        }
    }

    pub fn index(&mut self, length: usize) -> Result<usize> {
        Ok(self.below(length as u128)? as usize)
    }

    fn word(&mut self) -> Result<u32> {
        match &mut self.0 {
            Some(twister) => Ok(twister.next()),
            None => random_bytes().map(u32::from_le_bytes),
        }
    }
}

/// The crate rand_mt ignores all of a key beyond `SIZE` words, and Python does not.
struct Twister {
    state: [u32; SIZE],
    position: usize,
}

impl Twister {
    fn new(key: &[u32]) -> Self {
        let spread = |word: u32, factor: u32| (word ^ (word >> 30)).wrapping_mul(factor);
        let mut state = [19_650_218; SIZE];
        for i in 1..SIZE {
            state[i] = spread(state[i - 1], 1_812_433_253).wrapping_add(i as u32);
        }
        let mut places = (1..SIZE).cycle();
        let mut stir = |factor: u32, addend: &dyn Fn(u32) -> u32| {
            let i = places.next().unwrap_or(1);
            state[i] = (state[i] ^ spread(state[i - 1], factor)).wrapping_add(addend(i as u32));
            if i == SIZE - 1 {
                state[0] = state[i];
            }
        };
        for (word, j) in key.iter().zip(0_u32..).cycle().take(SIZE.max(key.len())) {
            stir(1_664_525, &|_| word.wrapping_add(j));
        }
        for _ in 1..SIZE {
            stir(1_566_083_941, &u32::wrapping_neg);
        }
        state[0] = 0x8000_0000;
        Self { state, position: 0 }
    }

    fn next(&mut self) -> u32 {
        let (i, state) = (self.position, &mut self.state);
        self.position = (i + 1) % SIZE;
        let joined = state[i] & 0x8000_0000 | state[self.position] & 0x7fff_ffff;
        state[i] = state[(i + SHIFT) % SIZE] ^ (joined >> 1) ^ ((joined & 1) * 0x9908_b0df);
        let mut word = state[i] ^ (state[i] >> 11);
        word ^= (word << 7) & 0x9d2c_5680;
        word ^= (word << 15) & 0xefc6_0000;
        word ^ (word >> 18)
    }
}
