//! The standard normal distribution.

pub(super) fn share_below(z: f64) -> f64 {
    libm::erfc(-z / std::f64::consts::SQRT_2) / 2.0
}

/// The inverse of [`share_below`], by bisection between -8 and 8.
pub(super) fn quantile(share: f64) -> f64 {
    let mut z = 0.0;
    let mut step = 4.0;
    for _ in 0..50 {
        z += if share_below(z) < share { step } else { -step };
        step /= 2.0;
    }
    z
}

/// How many standard errors lie on each side of an estimate, in an interval of this level.
pub(super) fn half_width(level: f64) -> f64 {
    quantile(0.5 + level / 2.0)
}
