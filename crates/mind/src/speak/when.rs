use townsfolk_core::GameTime;

/// A past moment as a person would put it: the longer ago, the vaguer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum When {
    /// Within half an hour.
    JustNow,
    /// Earlier today. The small hours are the night before.
    Today(DayPart),
    /// Yesterday, or last night.
    Yesterday(DayPart),
    /// Two to six days ago.
    DaysAgo,
    /// Seven to thirteen days ago.
    LastWeek,
    /// Up to two months ago.
    WeeksAgo,
    /// Up to two years ago.
    MonthsAgo,
    /// Longer ago than that.
    YearsAgo,
}

/// A part of the day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DayPart {
    /// From 5 o'clock.
    Morning,
    /// From noon.
    Afternoon,
    /// From 17 o'clock.
    Evening,
    /// From 22 o'clock, to 5 the next day.
    Night,
}

impl DayPart {
    fn of(time: GameTime) -> Self {
        match time.clock().0 {
            5..12 => Self::Morning,
            12..17 => Self::Afternoon,
            17..22 => Self::Evening,
            _ => Self::Night,
        }
    }

    /// Its name in JSON and in Fluent files.
    pub fn key(self) -> &'static str {
        match self {
            Self::Morning => "morning",
            Self::Afternoon => "afternoon",
            Self::Evening => "evening",
            Self::Night => "night",
        }
    }
}

impl When {
    /// Its name in JSON and in Fluent files.
    pub fn key(self) -> &'static str {
        match self {
            Self::JustNow => "just-now",
            Self::Today(_) => "today",
            Self::Yesterday(_) => "yesterday",
            Self::DaysAgo => "days",
            Self::LastWeek => "last-week",
            Self::WeeksAgo => "weeks",
            Self::MonthsAgo => "months",
            Self::YearsAgo => "years",
        }
    }

    /// The part of the day, if it is recent enough to have one.
    pub fn part(self) -> Option<DayPart> {
        if let Self::Today(part) | Self::Yesterday(part) = self { Some(part) } else { None }
    }

    /// The part of today that it is `now`.
    pub(crate) fn today(now: GameTime) -> Self {
        Self::Today(DayPart::of(now))
    }

    /// How a moment that lies `age` before `now` is spoken of. It may be from before the world began.
    pub(crate) fn ago(age: GameTime, now: GameTime) -> Self {
        // Whole days leave the time of day as it is.
        let now = now + GameTime::days(age.as_days() + 1);
        Self::of(now - age, now)
    }

    /// How `then` is spoken of `now`.
    pub(crate) fn of(then: GameTime, now: GameTime) -> Self {
        // As people count them, days begin at 5 in the morning.
        let day = |time: GameTime| (time + GameTime::hours(19)).as_days();
        let part = DayPart::of(then);
        match day(now).saturating_sub(day(then)) {
            _ if now - then < GameTime::minutes(30) => Self::JustNow,
            0 => Self::Today(part),
            1 => Self::Yesterday(part),
            2..7 => Self::DaysAgo,
            7..14 => Self::LastWeek,
            14..60 => Self::WeeksAgo,
            60..730 => Self::MonthsAgo,
            _ => Self::YearsAgo,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_told_as_people_tell_them() {
        let when = |then: &str, now: &str| When::of(then.parse().unwrap(), now.parse().unwrap());
        assert_eq!(when("9h", "9h29m"), When::JustNow);
        assert_eq!(when("9h", "18h"), When::Today(DayPart::Morning));
        assert_eq!(when("19h", "1d9h"), When::Yesterday(DayPart::Evening));
        assert_eq!(when("1d2h", "1d9h"), When::Yesterday(DayPart::Night));
        assert_eq!(when("23h", "1d1h"), When::Today(DayPart::Night));
        assert_eq!(when("9h", "3d"), When::DaysAgo);
        assert_eq!(when("9h", "1000d"), When::YearsAgo);
    }

    #[test]
    fn so_are_times_from_before_the_world_began() {
        let when = |age: &str| When::ago(age.parse().unwrap(), GameTime::hours(9));
        assert_eq!(when("14h"), When::Yesterday(DayPart::Evening));
        assert_eq!((when("3d"), when("3000d")), (When::DaysAgo, When::YearsAgo));
        assert_eq!(When::ago(GameTime::millis(u64::MAX), GameTime::ZERO), When::YearsAgo);
    }
}
