//! Deadlines, and what late work loses.

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};
use toml::value::{Datetime, Offset};
use toml::{Spanned, Value};
use tumble_base::error::Result;
use tumble_base::units::count;

use super::file::Assignment;
use crate::intake::WrittenTime;
use crate::points::points;

const SECONDS_IN_A_DAY: u64 = 24 * 3600;

/// Every time is in the zone of the class's deadline.
pub(super) struct LateRules {
    pub deadline: NaiveDateTime,
    offset: Option<i32>,
    percent_per_day: f64,
    most_days: Option<u32>,
}

impl LateRules {
    pub fn of(file: &Assignment) -> Result<Option<Self>> {
        let (late, deadline) = (file.keys.late.as_ref(), file.keys.deadline.as_ref());
        let Some(deadline) = deadline.map(|value| written(file, value)).transpose()? else {
            let times = file
                .keys
                .contestant
                .values()
                .flat_map(|own| [&own.deadline, &own.submitted]);
            let mut needing = late
                .map(Spanned::span)
                .into_iter()
                .chain(times.flatten().map(Spanned::span));
            return needing.next().map_or(Ok(None), |span| {
                Err(file.fault(span, "this needs the class's deadline; write `deadline = 2026-10-02T23:59:00+02:00` or the like at the top"))
            });
        };
        let percent = late.map(|late| Spanned::new(late.span(), late.get_ref().percent_per_day));
        let percent = percent.map(|percent| file.amount("percent_per_day", &percent, 100.0));
        Ok(Some(Self {
            deadline: deadline.local,
            offset: deadline.offset,
            percent_per_day: percent.transpose()?.unwrap_or_default(),
            most_days: late.and_then(|late| late.get_ref().most_days),
        }))
    }

    pub fn has_penalty(&self) -> bool {
        self.percent_per_day > 0.0 || self.most_days.is_some()
    }

    /// Returns `None` if the time names a zone and the deadline does not.
    pub fn in_zone(&self, time: WrittenTime) -> Option<NaiveDateTime> {
        let ahead = time
            .offset
            .map_or(Some(0), |offset| Some(self.offset? - offset))?;
        Some(time.local + TimeDelta::seconds(ahead.into()))
    }

    pub fn read(&self, file: &Assignment, value: &Spanned<Value>) -> Result<NaiveDateTime> {
        self.in_zone(written(file, value)?).ok_or_else(|| {
            file.fault(
                value.span(),
                "this time has a zone and the class's deadline has none; give both one, or neither",
            )
        })
    }

    /// Returns the part of the grade that is kept and why, or `None` if the work was on time.
    pub fn penalty(
        &self,
        submitted: NaiveDateTime,
        deadline: NaiveDateTime,
    ) -> Option<(f64, String)> {
        let seconds = u64::try_from((submitted - deadline).num_seconds()).ok();
        let days = seconds
            .filter(|seconds| *seconds > 0)?
            .div_ceil(SECONDS_IN_A_DAY);
        let late = format!(
            "handed in {}, which is {} late",
            shown(submitted),
            count(days, "day")
        );
        let percent = (self.percent_per_day * days as f64).min(100.0);
        Some(
            match self.most_days.filter(|most| days > u64::from(*most)) {
                Some(0) => (0.0, format!("{late}, and late work earns nothing")),
                Some(most) => (
                    0.0,
                    format!(
                        "{late}, and work earns nothing after {}",
                        count(most, "day")
                    ),
                ),
                None if percent == 0.0 => (1.0, late),
                None => (
                    1.0 - percent / 100.0,
                    format!("{late}: {}% off", points(percent)),
                ),
            },
        )
    }
}

pub(super) fn shown(time: NaiveDateTime) -> String {
    time.format("%F %R").to_string()
}

/// A date alone means the end of that day.
fn written(file: &Assignment, value: &Spanned<Value>) -> Result<WrittenTime> {
    let read = || {
        let Datetime { date, time, offset } = match value.get_ref() {
            Value::String(text) => text.parse().ok()?,
            other => *other.as_datetime()?,
        };
        let date = date?;
        let date = NaiveDate::from_ymd_opt(date.year.into(), date.month.into(), date.day.into())?;
        let clock = time.map_or([23, 59, 59], |time| {
            [time.hour, time.minute, time.second.unwrap_or(0)]
        });
        let [hour, minute, second] = clock.map(u32::from);
        Some(WrittenTime {
            local: date.and_hms_opt(hour, minute, second)?,
            offset: offset.map(|offset| match offset {
                Offset::Z => 0,
                Offset::Custom { minutes } => i32::from(minutes) * 60,
            }),
        })
    };
    read().ok_or_else(|| {
        file.fault(
            value.span(),
            "this must be a date and time, as in 2026-10-02T23:59:00+02:00",
        )
    })
}

#[cfg(test)]
mod tests {
    use chrono::DateTime;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(tumble_testing::seeded(256))]
        #[test]
        fn a_started_day_counts_in_any_zone(days in 0..6i64, extra in -1..=1i64, own in -12..=12i32, theirs in -12..=12i32) {
            let deadline = DateTime::from_timestamp(1_790_000_000, 0).unwrap().naive_utc();
            let rules = LateRules { deadline, offset: Some(own * 3600), percent_per_day: 12.5, most_days: Some(3) };
            let local = deadline + TimeDelta::days(days) + TimeDelta::seconds(extra) + TimeDelta::hours((theirs - own).into());
            let submitted = rules.in_zone(WrittenTime { local, offset: Some(theirs * 3600) }).unwrap();
            let kept = [None, Some(0.875), Some(0.75), Some(0.625), Some(0.0), Some(0.0), Some(0.0)];
            prop_assert_eq!(rules.penalty(submitted, deadline).map(|one| one.0), kept[(days + extra.max(0)) as usize]);
        }
    }
}
