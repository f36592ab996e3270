//! Python's `strptime`, which matches the whole format at once and so backtracks between fields.

use chrono::{Datelike, FixedOffset, Month, NaiveDate, TimeDelta};

use super::time::{from_fields, in_zone};
use crate::regex::{self, Flags, Regex};
use crate::template::object::{Object, Outcome, fail};

const MONTHS: &str =
    "january|february|march|april|may|june|july|august|september|october|november|december";
const WEEKDAYS: &str = "monday|tuesday|wednesday|thursday|friday|saturday|sunday";

fn pattern_of(directive: char) -> Option<&'static str> {
    Some(match directive {
        'Y' => r"\d{4}",
        'y' => r"\d{2}",
        'm' | 'I' => "1[0-2]|0?[1-9]",
        'd' | 'e' => "3[01]|[12][0-9]|[0 ]?[1-9]",
        'H' => "2[0-3]|[01]?[0-9]",
        'M' | 'S' => "[0-5]?[0-9]",
        'f' => "[0-9]{1,6}",
        'j' => "36[0-6]|3[0-5][0-9]|[0-2]?[0-9]?[0-9]",
        'u' | 'w' => "[0-7]",
        'b' => "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec",
        'B' => MONTHS,
        'a' => "mon|tue|wed|thu|fri|sat|sun",
        'A' => WEEKDAYS,
        'p' => "am|pm",
        'z' => "Z|[+-][0-9]{2}:?[0-5][0-9]",
        'Z' => "[a-z]{3,5}",
        _ => return None,
    })
}

/// The regular expression for a format, and the directive of each of its groups.
fn translate(format: &str) -> Outcome<(String, Vec<char>)> {
    let (mut pattern, mut directives) = (String::new(), vec![]);
    let format =
        format.replace("%c", "%a %b %d %X %Y").replace("%x", "%m/%d/%y").replace("%X", "%H:%M:%S");
    let mut characters = format.chars().peekable();
    while let Some(character) = characters.next() {
        if character.is_whitespace() {
            while characters.next_if(|next| next.is_whitespace()).is_some() {}
            pattern.push_str(r"\s+");
        } else if character != '%' || characters.next_if_eq(&'%').is_some() {
            pattern.push_str(&regex::escape(&character.to_string()));
        } else {
            let directive = characters.next().unwrap_or(' ');
            let Some(field) = pattern_of(directive) else {
                return fail(format!("cannot read dates with `%{directive}`"));
            };
            pattern.extend(["(", field, ")"]);
            directives.push(directive);
        }
    }
    Ok((pattern, directives))
}

pub fn strptime(text: &str, format: &str) -> Outcome<Object> {
    let (pattern, directives) = translate(format)?;
    let Some(found) = Regex::new(&pattern, Flags::IGNORE_CASE)?
        .match_start(text)?
        .filter(|found| found.as_str() == text)
    else {
        return fail(format!("the text does not match the date format `{format}`"));
    };
    let mut fields = [1900, 1, 1, 0, 0, 0, 0];
    let (mut offset, mut day_of_year, mut is_afternoon) = (None, None, false);
    for (directive, field) in directives.iter().zip(found.groups().flatten()) {
        let number: i128 = field.trim().parse().unwrap_or(0);
        match directive {
            'Y' => fields[0] = number,
            'y' => fields[0] = number + if number < 69 { 2000 } else { 1900 },
            'm' => fields[1] = number,
            'b' | 'B' => {
                fields[1] = field.parse().map_or(0, |month: Month| month.number_from_month().into())
            }
            'd' | 'e' => fields[2] = number,
            'H' => fields[3] = number,
            'I' => fields[3] = number % 12,
            'M' => fields[4] = number,
            'S' => fields[5] = number,
            'f' => fields[6] = format!("{field:0<6}").parse().unwrap_or(0),
            'j' => day_of_year = Some(number as i64),
            'p' => is_afternoon = directives.contains(&'I') && field.eq_ignore_ascii_case("pm"),
            'z' => offset = Some(field.parse().ok().or(FixedOffset::east_opt(0))),
            _ => {}
        }
    }
    fields[3] += if is_afternoon { 12 } else { 0 };
    let new_year = NaiveDate::from_yo_opt(fields[0] as i32, 1);
    if let Some(date) = new_year
        .zip(day_of_year)
        .and_then(|(start, day)| start.checked_add_signed(TimeDelta::days(day - 1)))
    {
        [fields[0], fields[1], fields[2]] =
            [date.year().into(), date.month().into(), date.day().into()];
    }
    Ok(Object::Time(in_zone(from_fields(fields)?, offset.flatten())))
}
