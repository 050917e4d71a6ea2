//! A bar for each merged cluster or split class, cut into its parts.

use clusterscore::analysis::{Fault, Faults};
use clusterscore::building::words::{counted, grouped};
use unicode_width::UnicodeWidthStr;

use crate::document::figure::{Figure, GREY, Point, Shape, WIDE, colour};
use crate::document::{FaultWords, shortened};

/// The table under the picture has the rest.
const MOST_BARS: usize = 12;

// In pixels.
const ROW_HEIGHT: f64 = 25.0;
const LEFT: f64 = 150.0;
const RIGHT: f64 = WIDE - 110.0;
const CHARACTER_WIDTH: f64 = 7.5;

struct Segment {
    class: String,
    label: String,
    items: u64,
}

/// The listed parts of a fault, and then one segment for all its other items.
fn segments(fault: &Fault) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut others = fault.size;
    for (index, part) in fault.parts.iter().enumerate() {
        segments.push(Segment { class: colour(index), label: part.label.to_string(), items: part.items });
        others -= part.items;
    }
    if others > 0 {
        segments.push(Segment { class: GREY.into(), label: "others".into(), items: others });
    }
    segments
}

fn draw_bar(figure: &mut Figure, fault: &Fault, top: f64) {
    let baseline = top + 14.0;
    figure.text(Point { x: LEFT - 8.0, y: baseline }, "end", shortened(&fault.label, 20));
    figure.text(Point { x: RIGHT + 8.0, y: baseline }, "", counted(fault.size, "item"));
    let mut x = LEFT;
    for Segment { class, label, items } in segments(fault) {
        let width = (RIGHT - LEFT) * items as f64 / fault.size as f64;
        let tip = format!("{}: {}", shortened(&label, 80), counted(items, "item"));
        figure.shapes.push(Shape::Bar {
            at: Point { x, y: top },
            width,
            height: ROW_HEIGHT - 5.0,
            class,
            tip,
        });

        let text = format!("{} ({})", shortened(&label, 24), grouped(items));
        let text_fits = CHARACTER_WIDTH * text.width() as f64 + 10.0 < width;
        if text_fits {
            figure.text(Point { x: x + 6.0, y: baseline }, "inside", text);
        }
        x += width;
    }
}

pub fn figure(faults: &Faults) -> Figure {
    let FaultWords { group, part, .. } = FaultWords::of(faults.kind);
    let shown = &faults.worst[..faults.worst.len().min(MOST_BARS)];
    let caption = format!("Each bar is one {group}, with a colour for each {part} in it");
    let mut figure = Figure::new(caption, WIDE, ROW_HEIGHT * shown.len() as f64 + 10.0);
    for (row, fault) in shown.iter().enumerate() {
        draw_bar(&mut figure, fault, 6.0 + ROW_HEIGHT * row as f64);
    }
    figure
}
