//! A figure as plain shapes, ready for SVG.

/// The width of a figure that shares its row with others, in pixels.
pub const NARROW: f64 = 360.0;
/// The width of a figure that fills its row.
pub const WIDE: f64 = 960.0;

/// The CSS class of what is not one of the coloured series.
pub const GREY: &str = "rest";
/// The CSS classes of a guide line.
pub const GREY_DASHED: &str = "rest dashed";

/// The CSS class of the colour of series `index`. The style sheet has six.
pub fn colour(index: usize) -> String {
    format!("c{}", index % 6)
}

/// Pixels from the top left corner.
#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// `class` is a CSS class, and `tip` shows when the pointer rests on the shape.
pub enum Shape {
    Path { points: String, class: String, tip: String },
    Bar { at: Point, width: f64, height: f64, class: String, tip: String },
    Dot { at: Point, class: String, tip: String },
    Text { at: Point, class: &'static str, text: String },
}

/// What one colour stands for.
pub struct LegendEntry {
    pub class: String,
    pub name: String,
}

pub struct Figure {
    pub caption: String,
    pub width: f64,
    pub height: f64,
    /// Later shapes cover earlier ones.
    pub shapes: Vec<Shape>,
    pub legend: Vec<LegendEntry>,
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
        let points: Vec<String> = points.into_iter().map(|Point { x, y }| format!("{x:.1},{y:.1}")).collect();
        self.shapes.push(Shape::Path { points: points.join(" "), class: class.into(), tip: tip.into() });
    }

    pub fn text(&mut self, at: Point, class: &'static str, text: impl Into<String>) {
        self.shapes.push(Shape::Text { at, class, text: text.into() });
    }

    pub fn add_to_legend(&mut self, class: impl Into<String>, name: impl Into<String>) {
        self.legend.push(LegendEntry { class: class.into(), name: name.into() });
    }
}
