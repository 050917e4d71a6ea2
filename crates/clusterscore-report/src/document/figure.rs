//! Shapes, and axes to place them on.

pub type Point = [f64; 2];

pub enum Shape {
    Path { points: String, class: String, tip: String },
    Bar { at: Point, size: Point, class: String, tip: String },
    Dot { at: Point, class: String, tip: String },
    Words { at: Point, class: &'static str, text: String },
}

pub const NARROW: f64 = 360.0;
pub const WIDE: f64 = 960.0;

pub struct Figure {
    pub caption: String,
    pub width: f64,
    pub height: f64,
    pub shapes: Vec<Shape>,
    /// Each colour's class, and what it stands for.
    pub legend: Vec<(String, String)>,
}

/// The class of colour `index`.
pub fn colour(index: usize) -> String {
    format!("c{}", index % 6)
}

impl Figure {
    pub fn new(caption: impl Into<String>, width: f64, height: f64) -> Self {
        Self { caption: caption.into(), width, height, shapes: Vec::new(), legend: Vec::new() }
    }

    pub fn is_wide(&self) -> bool {
        self.width > NARROW
    }

    pub fn path(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        class: impl Into<String>,
        tip: impl Into<String>,
    ) {
        let points: Vec<String> = points.into_iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
        self.shapes.push(Shape::Path { points: points.join(" "), class: class.into(), tip: tip.into() });
    }

    pub fn words(&mut self, at: Point, class: &'static str, text: impl Into<String>) {
        self.shapes.push(Shape::Words { at, class, text: text.into() });
    }

    /// Draws a grid, and returns the place of any pair of values on it.
    pub fn axes(&mut self, x: &Axis, y: &Axis, left: f64) -> impl Fn(f64, f64) -> Point + use<> {
        let (right, top, bottom) = (self.width - 18.0, 24.0, self.height - 40.0);
        let (x_range, y_range) = (x.range, y.range);
        let along = |value: f64, [from, to]: Point| {
            ((value / 2.0 - from / 2.0) / (to / 2.0 - from / 2.0)).clamp(0.0, 1.0)
        };
        let place = move |x, y| {
            [left + along(x, x_range) * (right - left), bottom - along(y, y_range) * (bottom - top)]
        };
        for (value, text) in &x.ticks {
            let [at, _] = place(*value, 0.0);
            self.path([[at, top], [at, bottom]], "grid", "");
            self.words([at, bottom + 16.0], "middle", text);
        }
        for (value, text) in &y.ticks {
            let [_, at] = place(0.0, *value);
            self.path([[left, at], [right, at]], "grid", "");
            self.words([left - 6.0, at + 4.0], "end", text);
        }
        self.words([(left + right) / 2.0, bottom + 33.0], "middle", &x.name);
        self.words([2.0, 13.0], "", &y.name);
        place
    }
}

pub struct Axis {
    pub name: String,
    /// The values at its start and its end.
    pub range: Point,
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// An axis that covers `low..=high`, with about five round ticks.
    pub fn linear(name: &str, low: f64, high: f64) -> Self {
        let span = if high > low { (high - low).min(f64::MAX) } else { low.abs().max(1.0) };
        let power = 10f64.powf((span / 5.0).log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|lead| lead * power)
            .into_iter()
            .find(|step| span / step <= 6.0)
            .unwrap_or(span);
        let first = (low / step + 1e-9).floor();
        let count = ((high / step - 1e-9).ceil() - first).clamp(1.0, 8.0);
        let places = (-step.log10().floor()).clamp(0.0, 12.0) as usize;
        let label = |value: f64| {
            if (1e-6..1e7).contains(&step) { format!("{value:.places$}") } else { format!("{value:.2e}") }
        };
        let ticks = (0..=count as usize)
            .map(|tick| (first + tick as f64) * step + 0.0)
            .map(|value| (value, label(value)))
            .collect();
        Self { name: name.into(), range: [first * step, (first + count) * step], ticks }
    }
}
