//! A world's people as a picture: how many there were in each year, stacked by age.

use townsfolk::World;

use crate::plot::{Chart, LEFT, WIDTH, picture, text};

/// Each band of ages, oldest first, with the age that it ends at.
const BANDS: [(&str, f64, &str); 5] = [
    ("60 and over", f64::MAX, "#7a5195"),
    ("40 to 59", 60.0, "#1f5f8b"),
    ("20 to 39", 40.0, "#2c7a57"),
    ("5 to 19", 20.0, "#b8860b"),
    ("under 5", 5.0, "#c23b32"),
];

/// An SVG of the first so many `years`.
pub(crate) fn draw(world: &World, years: usize) -> String {
    let lives = Vec::from_iter(
        world.census().filter_map(|it| Some(it.born?..it.died.or(it.left).unwrap_or(f64::MAX))),
    );
    let younger_than = |age: f64| {
        let count = |year: f64| {
            lives.iter().filter(|it| it.contains(&year) && year - it.start < age).count()
        };
        Vec::from_iter((0..=years).map(|year| count(year as f64) as f64))
    };
    let most = younger_than(f64::MAX).into_iter().fold(1.0, f64::max);
    let chart = Chart { top: 34.0, height: 320.0, ceiling: (most / 200.0).ceil() * 200.0 };
    let mut parts = vec![text(LEFT, 20.0, "start", "People, by year and age")];
    parts.extend([0.0, 0.25, 0.5, 0.75, 1.0].map(|share| chart.rule(share * chart.ceiling)));
    for (position, (name, age, colour)) in (0..).zip(BANDS) {
        parts.push(chart.area(&younger_than(age), colour));
        parts.push(format!(
            "<text x='{}' y='20' fill='{colour}' font-weight='bold'>{name}</text>",
            690 - 90 * position
        ));
    }
    for year in (0..=years).step_by(years.div_ceil(10).max(1)) {
        parts.push(text(
            LEFT + WIDTH * year as f64 / years as f64,
            374.0,
            "middle",
            &year.to_string(),
        ));
    }
    picture(&parts)
}
