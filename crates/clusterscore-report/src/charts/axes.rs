//! Axes with round ticks, and the mapping from values to pixels.

use crate::document::figure::{Figure, Point};

pub struct Tick {
    pub value: f64,
    pub label: String,
}

pub struct Axis {
    pub name: String,
    /// The value at the left, or at the bottom.
    pub start: f64,
    pub end: f64,
    pub ticks: Vec<Tick>,
}

/// 1, 2 or 5 times a power of ten, such that `span` takes at most six steps.
fn round_step(span: f64) -> f64 {
    let power = 10f64.powf((span / 5.0).log10().floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * power);
    steps.into_iter().find(|step| span / step <= 6.0).unwrap_or(span)
}

impl Axis {
    /// An axis that covers `low..=high`, with about five round ticks.
    pub fn linear(name: &str, low: f64, high: f64) -> Self {
        // Keeps a rounding error from adding a tick beyond an end that is round itself.
        const SLACK: f64 = 1e-9;
        let span = if high > low { (high - low).min(f64::MAX) } else { low.abs().max(1.0) };
        let step = round_step(span);
        let first = (low / step + SLACK).floor();
        let steps = ((high / step - SLACK).ceil() - first).clamp(1.0, 8.0);
        let places = (-step.log10().floor()).clamp(0.0, 12.0) as usize;

        let mut ticks = Vec::new();
        for index in 0..=steps as usize {
            // Adding 0 turns -0 into 0.
            let value = (first + index as f64) * step + 0.0;
            let label = if (1e-6..1e7).contains(&step) {
                format!("{value:.places$}")
            } else {
                format!("{value:.2e}")
            };
            ticks.push(Tick { value, label });
        }
        Self { name: name.into(), start: first * step, end: (first + steps) * step, ticks }
    }

    /// How far along the axis `value` lies, from 0 to 1.
    fn fraction(&self, value: f64) -> f64 {
        // Halving first keeps the differences of huge values finite.
        let start = self.start / 2.0;
        ((value / 2.0 - start) / (self.end / 2.0 - start)).clamp(0.0, 1.0)
    }
}

/// The area of a figure within its two axes. Its edges are in pixels.
pub struct Plot {
    pub x: Axis,
    y: Axis,
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

impl Plot {
    /// Draws the grid, the ticks' labels and the axes' names on `figure`.
    pub fn draw(figure: &mut Figure, x: Axis, y: Axis) -> Self {
        let plot =
            Self { x, y, left: 44.0, right: figure.width - 18.0, top: 24.0, bottom: figure.height - 40.0 };
        let Self { left, right, top, bottom, .. } = plot;
        for tick in &plot.x.ticks {
            let x = plot.place(tick.value, 0.0).x;
            figure.path([Point { x, y: top }, Point { x, y: bottom }], "grid", "");
            figure.text(Point { x, y: bottom + 16.0 }, "middle", &tick.label);
        }
        for tick in &plot.y.ticks {
            let y = plot.place(0.0, tick.value).y;
            figure.path([Point { x: left, y }, Point { x: right, y }], "grid", "");
            figure.text(Point { x: left - 6.0, y: y + 4.0 }, "end", &tick.label);
        }
        figure.text(Point { x: (left + right) / 2.0, y: bottom + 33.0 }, "middle", &plot.x.name);
        figure.text(Point { x: 2.0, y: 13.0 }, "", &plot.y.name);
        plot
    }

    /// Where a pair of values lies. Values beyond an axis are put at its end.
    pub fn place(&self, x: f64, y: f64) -> Point {
        Point {
            x: self.left + self.x.fraction(x) * (self.right - self.left),
            y: self.bottom - self.y.fraction(y) * (self.bottom - self.top),
        }
    }
}
