//! The distances on offer.

use crate::choice;

choice! {
    /// How far apart two points are.
    #[derive(Default)]
    Distance, "distance" {
        /// The straight line.
        #[default]
        Euclidean = "euclidean",
        /// Its square.
        SquaredEuclidean = "sqeuclidean",
        /// One minus the cosine of the angle.
        Cosine = "cosine",
        /// The sum of absolute differences.
        Manhattan = "manhattan",
        /// Row i holds the distances from item i.
        Precomputed = "precomputed",
    }
}

impl Distance {
    /// Whether it is a multiple of a squared Euclidean distance, so that its means follow from centroids.
    pub(crate) fn is_squared(self) -> bool {
        matches!(self, Self::SquaredEuclidean | Self::Cosine)
    }
}

/// What is computed between two scaled vectors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    Squared,
    Euclidean,
    Manhattan,
}

impl Measure {
    /// The cheapest one that orders pairs as `distance` does.
    pub fn ranking(distance: Distance) -> Self {
        if distance == Distance::Manhattan { Self::Manhattan } else { Self::Squared }
    }

    /// The one that is a constant multiple of `distance`.
    pub fn proportional_to(distance: Distance) -> Self {
        if distance == Distance::Euclidean { Self::Euclidean } else { Self::ranking(distance) }
    }
}
