//! Reads the time at which work was handed in. Moodle writes it in the teacher's language, as in
//! "Saturday, 3 October 2026, 1:59 AM".

use chrono::{DateTime, NaiveDate, NaiveDateTime};

use crate::intake::spelling::{Vocabulary, words};

/// English, German, Dutch, the Nordic languages, French, Spanish, Portuguese, Italian, Polish,
/// Czech, Turkish, Finnish, Russian and Ukrainian. Words that mean two months are left out.
const MONTHS: [Vocabulary; 12] = [
    Vocabulary(
        "january jan januar janner januari janvier enero janeiro gennaio stycznia styczen ledna leden ocak tammikuuta января январь січня",
    ),
    Vocabulary(
        "february feb februar februari fevrier febrero fevereiro febbraio lutego luty unora unor subat helmikuuta февраля февраль лютого",
    ),
    Vocabulary(
        "march mar marz maart mars marts marzo marco marca marzec brezna brezen mart maaliskuuta марта март березня",
    ),
    Vocabulary(
        "april apr avril abril aprile kwietnia kwiecien dubna duben nisan huhtikuuta апреля апрель квітня",
    ),
    Vocabulary("may mai mei maj mayo maio maggio maja kvetna kveten mayis toukokuuta мая травня"),
    Vocabulary(
        "june jun juni juin junio junho giugno czerwca czerwiec cervna cerven haziran kesakuuta июня июнь червня",
    ),
    Vocabulary(
        "july jul juli juillet julio julho luglio lipca lipiec cervence cervenec temmuz heinakuuta июля июль липня",
    ),
    Vocabulary(
        "august aug augustus augusti aout agosto sierpnia sierpien srpna srpen agustos elokuuta августа август серпня",
    ),
    Vocabulary(
        "september sep sept septembre septiembre setembro settembre wrzesnia wrzesien zari eylul syyskuuta сентября сентябрь вересня",
    ),
    Vocabulary(
        "october oct oktober octobre octubre outubro ottobre pazdziernika pazdziernik rijna rijen ekim lokakuuta октября октябрь жовтня",
    ),
    Vocabulary(
        "november nov novembre noviembre novembro listopadu kasim marraskuuta ноября ноябрь",
    ),
    Vocabulary(
        "december dec dezember desember decembre diciembre dezembro dicembre grudnia grudzien prosince prosinec aralik joulukuuta декабря декабрь грудня",
    ),
];
const MORNING: [&str; 6] = ["am", "a.m", "a. m", "上午", "午前", "오전"];
const AFTERNOON: [&str; 6] = ["pm", "p.m", "p. m", "下午", "午後", "오후"];

/// A time as it was written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct WrittenTime {
    pub local: NaiveDateTime,
    /// This is how many seconds its zone is ahead of UTC, if it names one.
    pub offset: Option<i32>,
}

/// Returns `None` rather than guess, as for `3/10/2026`.
pub(crate) fn parse(cell: &str) -> Option<WrittenTime> {
    if let Ok(time) = DateTime::parse_from_rfc3339(&cell.replace(" UTC", "Z"))
        .or_else(|_| DateTime::parse_from_str(cell, "%F %T %z"))
    {
        return Some(WrittenTime {
            local: time.naive_local(),
            offset: Some(time.offset().local_minus_utc()),
        });
    }
    let cell = cell.to_lowercase();
    let is_in_clock = |c: char| c.is_ascii_digit() || c == ':';
    let clock = cell
        .split(|c| !is_in_clock(c))
        .find(|part| part.contains(':'))?;
    let (before, after) = cell.split_once(clock)?;
    let (hour, minute, second) = match numbers(clock)?[..] {
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let is_marked = |marks: [&str; 6]| {
        (marks.iter())
            .any(|mark| after.trim().starts_with(mark) || !mark.is_ascii() && before.contains(mark))
    };
    let hour = match (is_marked(MORNING), is_marked(AFTERNOON)) {
        (true, _) if hour == 12 => 0,
        (_, true) if hour < 12 => hour + 12,
        _ => hour,
    };
    let local = date(&format!("{before} {after}"))?.and_hms_opt(hour, minute, second)?;
    Some(WrittenTime {
        local,
        offset: None,
    })
}

fn date(text: &str) -> Option<NaiveDate> {
    let words = words(text);
    let named = (1..)
        .zip(&MONTHS)
        .filter(|(_, names)| words.iter().any(|word| names.has(word)));
    let named = Vec::from_iter(named.map(|month| month.0));
    let (year, month, day) = match (&named[..], &numbers(text)?[..]) {
        (&[month], &[day, year @ 2000..3000] | &[year @ 2000..3000, day]) => (year, month, day),
        ([], &[year @ 2000..3000, month, day]) => (year, month, day),
        ([], &[day, month, year @ 2000..3000])
            if !text.contains('/') || day > 12 || day == month =>
        {
            (year, month, day)
        }
        ([], &[month, day @ 13..32, year @ 2000..3000]) => (year, month, day),
        _ => return None,
    };
    NaiveDate::from_ymd_opt(year.try_into().ok()?, month, day)
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    let parts = text.split(|c: char| !c.is_ascii_digit());
    parts
        .filter(|part| !part.is_empty())
        .map(|part| part.parse().ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_language_gives_the_same_time_and_a_doubtful_one_gives_none() {
        for cell in [
            "Saturday, 3 October 2026, 1:59 PM",
            "Saturday, October 3, 2026, 1:59 PM",
            "Samstag, 3. Oktober 2026, 13:59",
            "samedi 3 octobre 2026, 13:59",
            "sábado, 3 de octubre de 2026, 1:59 p. m.",
            "sobota, 3 października 2026, 13:59",
            "суббота, 3 октября 2026, 13:59",
            "2026年10月3日 星期六 下午1:59",
            "2026년 10월 3일, 토요일, 오후 1:59",
            "03.10.2026 13:59",
            "2026-10-03T13:59",
        ] {
            assert_eq!(
                parse(cell).map(|time| time.local.to_string()).as_deref(),
                Some("2026-10-03 13:59:00"),
                "{cell}"
            );
        }
        assert_eq!(parse("2026-10-03 13:59:00 UTC").unwrap().offset, Some(0));
        assert_eq!(
            parse("2026-10-03 13:59:00 -0700").unwrap().offset,
            Some(-7 * 3600)
        );
        for cell in [
            "-",
            "3/10/2026 13:59",
            "3 October 2026",
            "3 Vendémiaire 2026, 13:59",
            "31 June 2026 1:00",
        ] {
            assert_eq!(parse(cell), None, "{cell}");
        }
    }

    proptest! {
        #![proptest_config(tumble_testing::seeded(512))]
        #[test]
        fn moodles_english_is_read_back(minutes in 27_000_000..35_000_000i64, junk in "[0-9:/. apm年]{0,24}") {
            let local = DateTime::from_timestamp(minutes * 60, 0).unwrap().naive_utc();
            let cell = local.format("%A, %-d %B %Y, %-I:%M %p").to_string();
            prop_assert_eq!(parse(&cell), Some(WrittenTime { local, offset: None }));
            prop_assert!(parse(&junk).is_none() || junk.contains(':'));
        }
    }
}
