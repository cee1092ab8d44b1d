use serde::{Deserialize, Serialize};

use crate::GameTime;

/// The days of the week and the seasons of the year. A world begins on the first day of each.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calendar {
    /// The key of each day of the week.
    pub week: Vec<String>,
    /// The key of each season, and how many days it has. Together they make a year.
    pub seasons: Vec<(String, u16)>,
}

/// One day, as a world's calendar has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Date<'a> {
    /// The day, counted from 1 since the world began.
    pub day: u32,
    /// The key of its day of the week, such as `mon`.
    pub weekday: &'a str,
    /// The key of its season, such as `spring`.
    pub season: &'a str,
    /// The day within the season, counted from 1.
    pub day_of_season: u16,
    /// The year, counted from 1.
    pub year: u32,
}

/// Some of the days in a [`Calendar`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Days {
    /// A bit for each day of the week, lowest first.
    pub weekdays: u32,
    /// A bit for each season, lowest first.
    pub seasons: u32,
    /// If it is one day only, which, counted from 0.
    pub only: Option<u32>,
}

/// A part of each of some days, such as a shop's opening hours.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Hours {
    /// The time of day at which they begin.
    pub from: GameTime,
    /// The time of day at which they end. If that is no later than `from`, it is on the next day.
    pub to: GameTime,
    /// The days on which they begin.
    pub days: Days,
}

impl Calendar {
    /// The most days that a week can have, and the most seasons that a year can.
    pub const MOST: usize = u32::BITS as usize;

    /// The date at `time`.
    pub fn date(&self, time: GameTime) -> Date<'_> {
        let day = time.as_days() as i64;
        let (season, day_of_season) = self.season(day);
        Date {
            day: day as u32 + 1,
            weekday: self.week.get(self.weekday(day)).map_or("", String::as_str),
            season: self.seasons.get(season).map_or("", |(key, _)| key),
            day_of_season: day_of_season + 1,
            year: (day / self.year_length()) as u32 + 1,
        }
    }

    /// The position in the week of `day`, which is counted from 0. The day before the world began is -1.
    pub fn weekday(&self, day: i64) -> usize {
        day.rem_euclid(self.week.len().max(1) as i64) as usize
    }

    /// The position of the season that `day` falls in, and how many of the season's days came before it.
    pub fn season(&self, day: i64) -> (usize, u16) {
        let mut left = day.rem_euclid(self.year_length());
        for (season, (_, length)) in self.seasons.iter().enumerate() {
            if left < i64::from(*length) {
                return (season, left as u16);
            }
            left -= i64::from(*length);
        }
        (0, 0)
    }

    /// How many days a year has.
    pub fn year_length(&self) -> i64 {
        self.seasons.iter().map(|(_, length)| i64::from(*length)).sum::<i64>().max(1)
    }
}

impl Default for Calendar {
    fn default() -> Self {
        let seasons = [("spring", 92), ("summer", 92), ("autumn", 91), ("winter", 90)];
        Self {
            week: ["mon", "tue", "wed", "thu", "fri", "sat", "sun"].map(str::to_owned).into(),
            seasons: seasons.map(|(key, length)| (key.to_owned(), length)).into(),
        }
    }
}

impl Days {
    /// Every day.
    pub const ALL: Self = Self { weekdays: u32::MAX, seasons: u32::MAX, only: None };

    /// Whether `day`, which is counted from 0, is one of these.
    pub fn include(self, day: i64, calendar: &Calendar) -> bool {
        let has = |bits: u32, position: usize| bits.unbounded_shr(position as u32) & 1 == 1;
        self == Self::ALL
            || self.only.is_none_or(|only| day == only.into())
                && has(self.weekdays, calendar.weekday(day))
                && has(self.seasons, calendar.season(day).0)
    }

    /// A key that sorts the more particular of two sets of days later.
    pub fn rarity(self) -> impl Ord {
        (self.only.is_some(), self.weekdays.count_zeros(), self.seasons.count_zeros())
    }
}

impl Hours {
    /// Whether `time` falls within these hours.
    pub fn include(self, time: GameTime, calendar: &Calendar) -> bool {
        let (day, clock) = (time.as_days() as i64, time.time_of_day());
        let began_on = if clock >= self.from { day } else { day - 1 };
        clock.is_between(self.from, self.to) && self.days.include(began_on, calendar)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_day_is_a_monday_in_spring() {
        let calendar = Calendar::default();
        let date = |days| {
            let Date { weekday, season, day_of_season, year, .. } =
                calendar.date(GameTime::days(days));
            (weekday, season, day_of_season, year)
        };
        assert_eq!(date(0), ("mon", "spring", 1, 1));
        assert_eq!(date(92), ("tue", "summer", 1, 1));
        assert_eq!(date(364), ("mon", "winter", 90, 1));
        assert_eq!(date(365), ("tue", "spring", 1, 2));
    }

    #[test]
    fn hours_that_run_past_midnight_belong_to_the_day_on_which_they_began() {
        let saturday = Days { weekdays: 1 << 5, ..Days::ALL };
        let hours = Hours { from: GameTime::hours(20), to: GameTime::hours(2), days: saturday };
        let open = ["5d1h", "5d19h", "5d20h", "6d1h", "6d2h", "6d21h"]
            .map(|time| hours.include(time.parse().unwrap(), &Calendar::default()));
        assert_eq!(open, [false, false, true, true, false, false]);
    }
}
