//! The order of Debian's versions, `[epoch:]upstream[-revision]`.

use std::cmp::Ordering;

pub fn compare(a: &str, b: &str) -> Ordering {
    let pairs = parts(a).into_iter().zip(parts(b));
    pairs.map(|(a, b)| compare_part(a, b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

/// Whether `version` stands in a relation such as `>=` or `<<` to `bound`.
pub fn satisfies(version: &str, relation: &str, bound: &str) -> bool {
    let order = compare(version, bound);
    match relation {
        "<<" => order.is_lt(),
        "<=" | "<" => order.is_le(),
        ">=" | ">" => order.is_ge(),
        ">>" => order.is_gt(),
        _ => order.is_eq(),
    }
}

fn parts(version: &str) -> [&str; 3] {
    let (epoch, rest) = version.split_once(':').unwrap_or(("", version));
    let (upstream, revision) = rest.rsplit_once('-').unwrap_or((rest, ""));
    [epoch, upstream, revision]
}

fn compare_part(mut a: &str, mut b: &str) -> Ordering {
    while !a.is_empty() || !b.is_empty() {
        let order = text_key(&mut a).cmp(&text_key(&mut b));
        let order = order.then(number_key(&mut a).cmp(&number_key(&mut b)));
        if order.is_ne() {
            return order;
        }
    }
    Ordering::Equal
}

/// Takes the leading non-digits. A tilde sorts before the end, and letters before other signs.
fn text_key(rest: &mut &str) -> Vec<i32> {
    let weight = |byte: u8| match byte {
        b'~' => -1,
        _ if byte.is_ascii_alphabetic() => i32::from(byte),
        _ => i32::from(byte) + 256,
    };
    take_while(rest, |c| !c.is_ascii_digit()).bytes().map(weight).chain([0]).collect()
}

/// Takes the leading digits, of which there may be any number.
fn number_key<'a>(rest: &mut &'a str) -> (usize, &'a str) {
    let digits = take_while(rest, |c| c.is_ascii_digit()).trim_start_matches('0');
    (digits.len(), digits)
}

fn take_while<'a>(rest: &mut &'a str, wanted: fn(char) -> bool) -> &'a str {
    let (taken, left) = rest.split_at(rest.find(|c| !wanted(c)).unwrap_or(rest.len()));
    *rest = left;
    taken
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn orders_as_dpkg_does() {
        let ascending = "0.9 1.0~~ 1.0~rc1 1.0 1.0-1~bpo1 1.0-1 1.0-1+b1 1.0-2 1.0-10 1.0a 1.0+dfsg \
                         1.0.1 1.2 1.10 99999999999999999999999 1:0.1 2:0 10:0";
        let versions: Vec<_> = ascending.split_whitespace().collect();
        for (i, a) in versions.iter().enumerate() {
            for (j, b) in versions.iter().enumerate() {
                assert_eq!(compare(a, b), i.cmp(&j), "{a} against {b}");
            }
        }
        assert!(satisfies("0:1.00-0", "=", "1.0"));
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn is_antisymmetric(a in "[0-9a~.:+é-]{0,8}", b in "[0-9a~.:+é-]{0,8}") {
            prop_assert_eq!(compare(&a, &b), compare(&b, &a).reverse());
        }
    }
}
