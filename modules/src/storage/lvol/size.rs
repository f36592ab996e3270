//! A logical volume's size as a task gives it.

use std::fmt;

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub struct Size {
    pub sign: Option<Sign>,
    pub number: f64,
    pub measure: Measure,
    /// As it was written, without the sign, and with `m` added if it had no unit.
    text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Plus,
    Minus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// In lower case, which LVM's reports take as a power of two. Its commands always do.
    Unit(char),
    Percent(Whole),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whole {
    Group,
    Free,
    Origin,
}

impl Size {
    pub fn parse(written: &str) -> Result<Self> {
        let (sign, text) = match written.split_at_checked(1) {
            Some(("+", rest)) => (Some(Sign::Plus), rest),
            Some(("-", rest)) => (Some(Sign::Minus), rest),
            _ => (None, written),
        };
        let (digits, measure) = match text.split_once('%') {
            Some((digits, whole)) => (digits, Measure::Percent(Whole::parse(whole)?)),
            None => match text.strip_suffix(|c: char| "bskmgtpeBSKMGTPE".contains(c)) {
                Some(digits) => {
                    let unit = text.chars().next_back().unwrap_or('m');
                    (digits, Measure::Unit(unit.to_ascii_lowercase()))
                }
                None => (text, Measure::Unit('m')),
            },
        };
        let is_percent = matches!(measure, Measure::Percent(_));
        let is_plain = digits.starts_with(|c: char| c.is_ascii_digit())
            && digits.chars().all(|c| c.is_ascii_digit() || (c == '.' && !is_percent));
        let number = digits.parse::<f64>().ok().filter(|_| is_plain);
        let number =
            number.ok_or_else(|| Failure::new(format!("Bad size specification of '{digits}'")))?;
        if is_percent && number > 100.0 {
            return Err(Failure::new("Size percentage cannot be larger than 100%"));
        }
        let text = if digits == text { format!("{text}m") } else { text.into() };
        Ok(Self { sign, number, measure, text })
    }

    pub fn is_percent(&self) -> bool {
        matches!(self.measure, Measure::Percent(_))
    }

    /// The unit in which to ask for the sizes that it is compared with.
    pub fn unit(&self) -> char {
        match self.measure {
            Measure::Unit(unit) => unit,
            Measure::Percent(_) => 'm',
        }
    }

    /// The option of LVM's commands that takes it.
    pub fn option(&self) -> &'static str {
        if self.is_percent() { "--extents" } else { "--size" }
    }

    pub fn unsigned(&self) -> &str {
        &self.text
    }

    /// The size that results if `amount` is what it comes to, and the volume has `now`.
    pub fn applied(&self, amount: f64, now: f64) -> f64 {
        match self.sign {
            Some(Sign::Plus) => now + amount,
            Some(Sign::Minus) => now - amount,
            None => amount,
        }
    }
}

impl Whole {
    fn parse(word: &str) -> Result<Self> {
        match word {
            "VG" | "PVS" => Ok(Self::Group),
            "FREE" => Ok(Self::Free),
            "ORIGIN" => Ok(Self::Origin),
            _ => Err(Failure::new("Specify extents as a percentage of VG|PVS|FREE|ORIGIN")),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = self.sign.map_or("", |sign| if sign == Sign::Plus { "+" } else { "-" });
        write!(f, "{sign}{}", self.text)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(2048))]

        #[test]
        fn lvm_is_given_what_was_understood(written in "[-+é]{0,2}[0-9.e]{0,3}([gGx]|%|%VG|%FREE|inf)?") {
            if let Ok(size) = Size::parse(&written) {
                prop_assert!(size.number.is_finite() && size.number >= 0.0);
                prop_assert!(size.to_string().starts_with(&written));
                prop_assert_eq!(Size::parse(&size.to_string()).ok(), Some(size));
            }
        }
    }
}
