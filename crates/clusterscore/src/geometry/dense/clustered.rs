//! One labeling of dense points.

use std::sync::OnceLock;

use super::centroids::Centroids;
use super::vectors::Vectors;
use crate::geometry::groups::Groups;
use crate::geometry::scaled::ScaledPoints;

/// What the searches over dense points share.
pub(in crate::geometry) struct Dense<'a> {
    pub(super) scaled: &'a ScaledPoints<'a>,
    pub(super) groups: &'a Groups,
    /// By position.
    pub(super) points: Vectors<'a>,
    centroids: OnceLock<Centroids<'a>>,
}

impl<'a> Dense<'a> {
    pub fn new(scaled: &'a ScaledPoints<'a>, groups: &'a Groups) -> Self {
        let points = Vectors { scaled, rows: &groups.members.values, offsets: &[] };
        Self { scaled, groups, points, centroids: OnceLock::new() }
    }

    pub(super) fn centroids(&self) -> &Centroids<'a> {
        self.centroids.get_or_init(|| Centroids::new(self.points, self.groups))
    }
}
