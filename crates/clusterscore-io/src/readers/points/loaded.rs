//! What every format of points is read into.

use clusterscore::LabelList;
use clusterscore::internal::Points;

pub struct Loaded {
    pub points: Points<'static>,
    /// Ids that the points do not hold yet.
    pub ids: Option<LabelList>,
    /// How the file was read, such as "a NumPy array".
    pub description: String,
}

impl Loaded {
    pub fn without_ids(points: Points<'static>, description: &str) -> Self {
        Self { points, ids: None, description: description.into() }
    }
}
