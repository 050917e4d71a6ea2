//! The images on a report's page.

use std::fs;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use clusterscore::analysis::ReportOptions;
use clusterscore::{Clustering, Label, LabelList, Options, Repeats, Result, Rules, align};
use clusterscore_report::{Format, ReportView};
use image::RgbImage;

use crate::support::{assert_has, text, truth};

/// A report on four items that are all in one cluster.
fn report(ids: [&str; 4], folder: &Path) -> Result<ReportView> {
    let ids: LabelList = ids.iter().map(|id| Label::Text(id.as_bytes())).collect();
    let with_ids = |clustering: Clustering| clustering.with_ids(ids.clone(), Repeats::default());
    let pred = Clustering::new("run", &[1, 1, 1, 1]);
    let aligned = align(with_ids(truth()), vec![with_ids(pred)], Rules::default())?;
    ReportView::new(aligned.report(&Options::default(), &ReportOptions::default())?, Vec::new(), Some(folder))
}

#[test]
fn they_are_small_and_come_only_from_the_folder() {
    let root = tempfile::tempdir().unwrap();
    let faces = root.path().join("faces");
    fs::create_dir(&faces).unwrap();
    let outside = root.path().join("outside.png");
    for path in [&faces.join("a.png"), &outside] {
        RgbImage::new(300, 400).save(path).unwrap();
    }
    fs::write(faces.join("broken.png"), "not an image").unwrap();

    let ids = ["a.png", "broken.png", "../outside.png", outside.to_str().unwrap()];
    let html = text(&report(ids, &faces).unwrap(), Format::Html);
    let images: Vec<&str> = html.split("<img src=\"data:image/jpeg;base64,").skip(1).collect();
    assert_eq!(images.len(), 1);
    let (jpeg, rest) = images[0].split_once('"').unwrap();
    assert!(rest.starts_with(" alt=\"a.png\""));
    let thumbnail = image::load_from_memory(&BASE64.decode(jpeg).unwrap()).unwrap();
    assert_eq!((thumbnail.width(), thumbnail.height()), (84, 112));
    assert_has(&html, "No readable image in");
    assert_has(&html, "for 3 items");
}

#[test]
fn a_folder_with_none_of_the_images_is_refused() {
    let empty = tempfile::tempdir().unwrap();
    let message = report(["a", "b", "c", "d"], empty.path()).err().unwrap().to_string();
    assert_has(&message, "no item id names an image in");
    assert_has(&message, r#"the ids are "a", "b", "c", ..."#);
}
