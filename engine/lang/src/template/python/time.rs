//! Python's `date`, `datetime`, `time` and `timedelta`.

use chrono::{
    DateTime, Datelike, FixedOffset, Local, NaiveDate, NaiveDateTime, NaiveTime, Offset, TimeDelta,
    TimeZone, Timelike, Utc,
};

use super::{Method, strptime};
use crate::library::time::strftime;
use crate::template::object::{Args, List, Object, Operator, Outcome, Shape, Special, fail};
use crate::value::Timestamp;

const MICROSECONDS_A_DAY: i128 = 86_400_000_000;
const FIELDS: [&str; 7] = ["year", "month", "day", "hour", "minute", "second", "microsecond"];

pub const DATE_METHODS: &[(&str, Method<Timestamp>)] = &[
    ("strftime", |moment, args| {
        Ok(strftime(moment, args.require(["format"])?[0].expect_str()?).into())
    }),
    ("strptime", |_, args| {
        args.require(["text", "format"])
            .and_then(|[text, format]| strptime(text.expect_str()?, format.expect_str()?))
    }),
    ("isoformat", iso_format),
    ("ctime", |moment, args| args.none().map(|()| strftime(moment, "%c").into())),
    ("weekday", |moment, args| {
        args.none().map(|()| local(*moment).weekday().num_days_from_monday().into())
    }),
    ("isoweekday", |moment, args| {
        args.none().map(|()| local(*moment).weekday().number_from_monday().into())
    }),
    ("toordinal", |moment, args| args.none().map(|()| local(*moment).num_days_from_ce().into())),
    ("isocalendar", |moment, args| {
        args.none().map(|()| named(*moment, "%G %V %u", &["year", "week", "weekday"]))
    }),
    ("timetuple", time_tuple),
    ("replace", replace),
    ("today", |moment, args| args.none().map(|()| like(*moment, Local::now().naive_local()))),
    ("fromtimestamp", |moment, args| {
        Ok(like(*moment, from_epoch(args)?.with_timezone(&Local).naive_local()))
    }),
    ("fromisoformat", |_, args| from_iso_format(args.require(["text"])?[0].expect_str()?)),
];

pub const DATETIME_METHODS: &[(&str, Method<Timestamp>)] = &[
    ("date", |moment, args| {
        args.none().map(|()| Object::Time(Timestamp::Date(local(*moment).date())))
    }),
    ("time", |moment, args| args.none().map(|()| Object::Clock(local(*moment).time()))),
    ("timestamp", |moment, args| {
        args.none().map(|()| (zoned(*moment).timestamp_micros() as f64 / 1e6).into())
    }),
    ("now", |_, args| args.none().map(|()| Object::Time(now(false)))),
    ("utcnow", |_, args| args.none().map(|()| Object::Time(now(true)))),
    ("utcfromtimestamp", |_, args| {
        Ok(Object::Time(Timestamp::Naive(from_epoch(args)?.naive_utc())))
    }),
    ("tzname", |moment, args| {
        args.none().map(|()| zone(*moment).map_or(Object::Null, |zone| zone.name().into()))
    }),
    ("utcoffset", |moment, args| {
        let duration =
            |zone: Zone| Object::Duration(TimeDelta::seconds(zone.0.local_minus_utc().into()));
        args.none().map(|()| zone(*moment).map_or(Object::Null, duration))
    }),
    ("astimezone", |moment, args| {
        let [wanted] = args.bind(["tz"])?;
        let offset = Zone::of(wanted)?
            .unwrap_or_else(|| zoned(*moment).with_timezone(&Local).offset().fix());
        Ok(Object::Time(Timestamp::Zoned(zoned(*moment).with_timezone(&offset))))
    }),
];

pub const CLOCK_METHODS: &[(&str, Method<NaiveTime>)] = &[
    ("isoformat", |clock, args| args.none().map(|()| clock_text(*clock).into())),
    ("strftime", |clock, args| {
        Ok(strftime(&on_any_day(*clock), args.require(["format"])?[0].expect_str()?).into())
    }),
];

pub const DURATION_METHODS: &[(&str, Method<TimeDelta>)] =
    &[("total_seconds", |duration, args| {
        args.none().map(|()| (microseconds(*duration) as f64 / 1e6).into())
    })];

struct Zone(FixedOffset);

impl Zone {
    fn of(argument: Option<Object>) -> Outcome<Option<FixedOffset>> {
        let offset = |zone: Object| {
            zone.downcast().map_or_else(|| zone.mismatch("a time zone"), |Zone(offset)| Ok(*offset))
        };
        Args::given(argument).map(offset).transpose()
    }

    fn name(&self) -> String {
        if self.0.local_minus_utc() == 0 { "UTC".into() } else { format!("UTC{}", self.0) }
    }
}

impl Special for Zone {
    fn type_name(&self) -> &'static str {
        "timezone"
    }

    fn text(&self) -> Option<Object> {
        Some(self.name().into())
    }
}

pub fn now(in_utc: bool) -> Timestamp {
    let now = if in_utc { Utc::now().naive_utc() } else { Local::now().naive_local() };
    Timestamp::Naive(now.with_nanosecond(now.nanosecond() / 1000 * 1000).unwrap_or(now))
}

/// What a clock in the moment's own zone shows.
fn local(moment: Timestamp) -> NaiveDateTime {
    match moment {
        Timestamp::Date(date) => date.and_time(NaiveTime::MIN),
        Timestamp::Naive(moment) => moment,
        Timestamp::Zoned(moment) => moment.naive_local(),
        Timestamp::Clock(clock) => local(on_any_day(clock)),
    }
}

fn zone(moment: Timestamp) -> Option<Zone> {
    if let Timestamp::Zoned(moment) = moment { Some(Zone(*moment.offset())) } else { None }
}

/// A moment without a zone is in the controller's.
fn zoned(moment: Timestamp) -> DateTime<FixedOffset> {
    let Timestamp::Zoned(moment) = moment else {
        let placed = Local.from_local_datetime(&local(moment)).earliest();
        return placed
            .map_or(local(moment).and_utc().fixed_offset(), |placed| placed.fixed_offset());
    };
    moment
}

pub fn in_zone(clock: NaiveDateTime, offset: Option<FixedOffset>) -> Timestamp {
    let zoned = offset.and_then(|offset| clock.and_local_timezone(offset).single());
    zoned.map_or(Timestamp::Naive(clock), Timestamp::Zoned)
}

/// `clock` with the type and zone of `model`.
fn like(model: Timestamp, clock: NaiveDateTime) -> Object {
    Object::Time(match model {
        Timestamp::Date(_) => Timestamp::Date(clock.date()),
        _ => in_zone(clock, zone(model).map(|zone| zone.0)),
    })
}

fn on_any_day(clock: NaiveTime) -> Timestamp {
    Timestamp::Naive(NaiveDate::from_yo_opt(1900, 1).unwrap_or_default().and_time(clock))
}

fn fields(moment: Timestamp) -> [i128; 7] {
    let at = local(moment);
    [
        at.year() as u32,
        at.month(),
        at.day(),
        at.hour(),
        at.minute(),
        at.second(),
        at.nanosecond() / 1000,
    ]
    .map(i128::from)
}

pub fn from_fields(fields: [i128; 7]) -> Outcome<NaiveDateTime> {
    let [year, month, day, hour, minute, second, micro] =
        fields.map(|field| u32::try_from(field).unwrap_or(u32::MAX));
    let date = NaiveDate::from_ymd_opt(year as i32, month, day)
        .filter(|_| (1..=9999).contains(&year) && micro < 1_000_000);
    let moment = date.and_then(|date| date.and_hms_micro_opt(hour, minute, second, micro));
    moment.map_or_else(|| fail("there is no such date or time"), Ok)
}

fn microseconds(duration: TimeDelta) -> i128 {
    i128::from(duration.num_seconds()) * 1_000_000 + i128::from(duration.subsec_micros())
}

/// Days, seconds and microseconds, of which only the days may be negative.
fn parts(duration: TimeDelta) -> [i128; 3] {
    let rest = microseconds(duration).rem_euclid(MICROSECONDS_A_DAY);
    [microseconds(duration).div_euclid(MICROSECONDS_A_DAY), rest / 1_000_000, rest % 1_000_000]
}

pub fn attribute(owner: &Object, name: &str) -> Option<Object> {
    let field = |names: &[&str], values: &[i128]| {
        Some((*values.get(names.iter().position(|n| *n == name)?)?).into())
    };
    match owner {
        Object::Time(moment @ Timestamp::Date(_)) => field(&FIELDS[..3], &fields(*moment)),
        Object::Time(moment) if name == "tzinfo" => {
            Some(zone(*moment).map_or(Object::Null, Object::special))
        }
        Object::Time(moment) => field(&FIELDS, &fields(*moment)),
        Object::Clock(clock) => field(&FIELDS[3..], &fields(on_any_day(*clock))[3..]),
        Object::Duration(duration) => {
            field(&["days", "seconds", "microseconds"], &parts(*duration))
        }
        _ => None,
    }
}

pub fn clock_text(clock: NaiveTime) -> String {
    Timestamp::Clock(clock).to_string()
}

pub fn duration_text(duration: TimeDelta) -> String {
    let [days, seconds, micro] = parts(duration);
    let days = match days {
        0 => String::new(),
        1 | -1 => format!("{days} day, "),
        _ => format!("{days} days, "),
    };
    let fraction = if micro == 0 { String::new() } else { format!(".{micro:06}") };
    format!("{days}{}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

pub fn repr(object: &Object) -> String {
    let listed = |fields: &[i128], least: usize| {
        let length =
            fields.iter().rposition(|field| *field != 0).map_or(0, |last| last + 1).max(least);
        Vec::from_iter(fields[..length].iter().map(i128::to_string)).join(", ")
    };
    let arguments = match object {
        Object::Time(moment @ Timestamp::Date(_)) => listed(&fields(*moment), 3),
        Object::Time(moment) => {
            let zone = zone(*moment).map(|Zone(offset)| {
                match TimeDelta::seconds(offset.local_minus_utc().into()) {
                    offset if offset.is_zero() => ", tzinfo=datetime.timezone.utc".into(),
                    offset => {
                        format!(", tzinfo=datetime.timezone({})", repr(&Object::Duration(offset)))
                    }
                }
            });
            listed(&fields(*moment), 5) + &zone.unwrap_or_default()
        }
        Object::Clock(clock) => listed(&fields(on_any_day(*clock))[3..], 2),
        Object::Duration(duration) if !duration.is_zero() => {
            let parts = ["days", "seconds", "microseconds"].into_iter().zip(parts(*duration));
            Vec::from_iter(
                parts.filter(|part| part.1 != 0).map(|(name, size)| format!("{name}={size}")),
            )
            .join(", ")
        }
        _ => "0".into(),
    };
    format!("datetime.{}({arguments})", object.type_name())
}

fn iso_format(moment: &Timestamp, args: Args) -> Outcome<Object> {
    let [separator, precision] = args.plain()?.bind(["sep", "timespec"])?;
    let Ok(separator) = separator.text_or("T")?.parse() else {
        return fail("the separator must be one character");
    };
    let length = match (moment, &*precision.text_or("auto")?) {
        (Timestamp::Date(_), _) | (_, "auto") => return Ok(moment.iso_format(separator).into()),
        (_, "hours") => 2,
        (_, "minutes") => 5,
        (_, "seconds") => 8,
        (_, "milliseconds") => 12,
        (_, "microseconds") => 15,
        (_, other) => return fail(format!("`{other}` is not a valid `timespec`")),
    };
    let [date, clock, zone] = ["%F", "%T.%f", "%:z"].map(|pattern| strftime(moment, pattern));
    Ok(format!("{date}{separator}{}{zone}", &clock[..length]).into())
}

fn from_iso_format(text: &str) -> Outcome<Object> {
    let text = text.replacen(' ', "T", 1);
    let clocks = ["T%H:%M:%S.%f", "T%H:%M:%S", "T%H:%M", ""];
    let mut patterns =
        clocks.iter().flat_map(|clock| ["", "%z"].map(|zone| format!("%Y-%m-%d{clock}{zone}")));
    let moment = patterns.find_map(|pattern| strptime(&text, &pattern).ok());
    moment.map_or_else(|| fail("the text is not a date in ISO format"), Ok)
}

fn named(moment: Timestamp, pattern: &str, names: &'static [&'static str]) -> Object {
    let numbers = Vec::from_iter(
        strftime(&moment, pattern).split(' ').filter_map(|n| n.parse().ok().map(Object::Int)),
    );
    List::shaped(Shape::Named(names), numbers).into()
}

fn time_tuple(moment: &Timestamp, args: Args) -> Outcome<Object> {
    const NAMES: &[&str] = &[
        "tm_year", "tm_mon", "tm_mday", "tm_hour", "tm_min", "tm_sec", "tm_wday", "tm_yday",
        "tm_isdst",
    ];
    let weekday = local(*moment).weekday().num_days_from_monday();
    args.none().map(|()| named(*moment, &format!("%Y %m %d %H %M %S {weekday} %j -1"), NAMES))
}

fn replace(moment: &Timestamp, mut args: Args) -> Outcome<Object> {
    let new_zone = args.take_keyword("tzinfo");
    let mut values = fields(*moment);
    for (value, given) in values.iter_mut().zip(args.bind(FIELDS)?) {
        *value = given.map_or(Ok(*value), |given| given.expect_int())?;
    }
    Ok(match new_zone {
        None => like(*moment, from_fields(values)?),
        zone => Object::Time(in_zone(from_fields(values)?, Zone::of(zone)?)),
    })
}

fn from_epoch(args: Args) -> Outcome<DateTime<Utc>> {
    let [seconds] = args.require(["timestamp"])?;
    let Some(seconds) = seconds.as_float() else { return seconds.mismatch("a number of seconds") };
    let moment = DateTime::from_timestamp_micros((seconds * 1e6).round_ties_even() as i64);
    moment.filter(|moment| (1..=9999).contains(&moment.year())).map_or_else(out_of_range, Ok)
}

fn out_of_range<T>() -> Outcome<T> {
    fail("the date or duration is out of range")
}

/// `None` if the operator has no meaning for these operands.
pub fn calculate(operator: Operator, left: &Object, right: &Object) -> Option<Outcome<Object>> {
    use Object::{Duration, Time};
    use Operator::{Add, Divide, FloorDivide, Multiply, Subtract};
    let size = |object: &Object| {
        if let Duration(length) = object { microseconds(*length).into() } else { object.clone() }
    };
    Some(match (operator, left, right) {
        (Subtract, Time(a), Time(b)) if std::mem::discriminant(a) == std::mem::discriminant(b) => {
            Ok(Duration(if zone(*a).is_some() {
                zoned(*a) - zoned(*b)
            } else {
                local(*a) - local(*b)
            }))
        }
        (Add, Time(moment), Duration(by)) | (Add, Duration(by), Time(moment)) => {
            moved(*moment, *by, 1)
        }
        (Subtract, Time(moment), Duration(by)) => moved(*moment, *by, -1),
        (Divide | FloorDivide, Duration(_), Duration(_)) => {
            operator.apply(&size(left), &size(right))
        }
        (Add | Subtract | Operator::Remainder, Duration(_), Duration(_))
        | (Multiply | Divide | FloorDivide, Duration(_), Object::Int(_) | Object::Float(_))
        | (Multiply, Object::Int(_) | Object::Float(_), Duration(_)) => {
            operator.apply(&size(left), &size(right)).and_then(|micro| match micro.as_float() {
                Some(size) if size.abs() < 9e18 => {
                    let micro =
                        micro.as_int().map_or(size.round_ties_even() as i64, |micro| micro as i64);
                    Ok(Duration(TimeDelta::microseconds(micro)))
                }
                _ => out_of_range(),
            })
        }
        _ => return None,
    })
}

/// A date moves by whole days only.
fn moved(moment: Timestamp, by: TimeDelta, direction: i32) -> Outcome<Object> {
    let by =
        if let Timestamp::Date(_) = moment { TimeDelta::days(parts(by)[0] as i64) } else { by };
    let moved = local(moment)
        .checked_add_signed(by * direction)
        .filter(|moved| (1..=9999).contains(&moved.year()));
    moved.map_or_else(out_of_range, |moved| Ok(like(moment, moved)))
}
