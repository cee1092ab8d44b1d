//! Frames as a picture: how long the steps took, and under that how long thoughts waited.

use std::time::Duration;

use crate::game::Frame;
use crate::measure::Spread;

const COLUMNS: usize = 360;
pub(crate) const LEFT: f64 = 50.0;
pub(crate) const WIDTH: f64 = 720.0;

/// One chart. What passes its ceiling is drawn there.
pub(crate) struct Chart {
    pub(crate) top: f64,
    pub(crate) height: f64,
    pub(crate) ceiling: f64,
}

/// An SVG, in which each column sums up an equal share of `frames`.
pub(crate) fn draw(frames: &[Frame], budget: Duration, title: &str) -> String {
    let columns = Vec::from_iter(frames.chunks(frames.len().div_ceil(COLUMNS).max(1)));
    let each = |part: fn(&Frame) -> f64, share| {
        Vec::from_iter(columns.iter().map(|column| Spread::of(column.iter().map(part)).at(share)))
    };
    let (budget, waits) = (budget.as_secs_f64() * 1e3, each(Frame::wait, 1.0));
    let steps = Chart { top: 34.0, height: 200.0, ceiling: 4.0 * budget };
    let queue = Chart {
        top: 274.0,
        height: 80.0,
        ceiling: waits.iter().fold(1.0, |most, wait| wait.ceil().max(most)),
    };

    let mut parts = vec![text(
        LEFT,
        20.0,
        "start",
        &format!("A step of {title}, in ms. The budget is {budget}."),
    )];
    parts.extend([0.0, 1.0, 2.0, 3.0, 4.0].map(|times| steps.rule(times * budget)));
    let series = [("worst", 1.0, "#e0b9a6"), ("p99", 0.99, "#c23b32"), ("p50", 0.5, "#1f5f8b")];
    for (position, (name, share, colour)) in (0..).zip(series) {
        parts.push(steps.line(&each(|frame| frame.millis, share), colour));
        parts.push(format!(
            "<text x='{}' y='20' fill='{colour}' font-weight='bold'>{name}</text>",
            640 + 48 * position
        ));
    }
    parts.push(text(LEFT, 262.0, "start", "The longest wait to think, in steps"));
    parts.extend([queue.rule(0.0), queue.rule(queue.ceiling), queue.line(&waits, "#2c7a57")]);
    for (position, frame) in
        frames.iter().enumerate().filter(|(_, frame)| frame.now.as_seconds() % 10_800 == 0)
    {
        let x = LEFT + WIDTH * position as f64 / frames.len() as f64;
        parts.push(text(
            x,
            374.0,
            "middle",
            &format!("{:02}:00", frame.now.as_seconds() / 3_600 % 24),
        ));
    }
    picture(&parts)
}

pub(crate) fn picture(parts: &[String]) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='800' height='386' font-family='sans-serif' font-size='13'>\n<rect width='800' height='386' fill='white'/>\n{}\n</svg>\n",
        parts.join("\n")
    )
}

impl Chart {
    fn y(&self, value: f64) -> f64 {
        self.top + self.height * (1.0 - (value / self.ceiling).min(1.0))
    }

    pub(crate) fn rule(&self, value: f64) -> String {
        let y = self.y(value);
        format!(
            "<path d='M{LEFT},{y}h{WIDTH}' stroke='#ddd'/>{}",
            text(LEFT - 6.0, y + 4.0, "end", &value.to_string())
        )
    }

    /// All that is under `values`, from one side to the other.
    pub(crate) fn area(&self, values: &[f64], colour: &str) -> String {
        let (step, floor) = (WIDTH / values.len().saturating_sub(1).max(1) as f64, self.y(0.0));
        let points = (0..).zip(values).map(|(column, value)| {
            format!("{:.0},{:.0} ", LEFT + step * f64::from(column), self.y(*value))
        });
        format!(
            "<polygon fill='{colour}' points='{LEFT},{floor} {}{},{floor}'/>",
            String::from_iter(points),
            LEFT + WIDTH
        )
    }

    fn line(&self, values: &[f64], colour: &str) -> String {
        let point = |(column, value): (usize, &f64)| {
            format!(
                "{:.0},{:.0} ",
                LEFT + WIDTH * column as f64 / values.len() as f64,
                self.y(*value)
            )
        };
        format!(
            "<polyline fill='none' stroke='{colour}' points='{}'/>",
            String::from_iter(values.iter().enumerate().map(point))
        )
    }
}

pub(crate) fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!("<text x='{x:.0}' y='{y:.0}' text-anchor='{anchor}'>{words}</text>")
}
