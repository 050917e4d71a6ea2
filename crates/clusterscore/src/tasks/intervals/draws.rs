//! From resampled values to intervals.

/// How far a score moves in one resample, at the least and at the most that the phantom allows.
#[derive(Clone, Copy, Default)]
pub(super) struct Shift {
    pub low: f64,
    pub high: f64,
}

/// One metric's shift in each resample.
#[derive(Clone, Default)]
pub(super) struct Draws(pub Vec<Shift>);

impl Draws {
    /// The interval around `value` that leaves out `tail` resamples at each end.
    pub fn interval(&self, value: f64, tail: usize) -> (f64, f64) {
        let beyond = |end: fn(&Shift) -> f64| {
            let mut shifts: Vec<f64> = self.0.iter().map(end).collect();
            let (_, shift, _) = shifts.select_nth_unstable_by(tail, f64::total_cmp);
            shift.min(0.0)
        };
        (value + beyond(|shift| shift.low), value - beyond(|shift| -shift.high))
    }

    /// For each resample, how many others lie further out, at the end that it is nearer to.
    fn depths(&self) -> Vec<usize> {
        let mut depths = vec![usize::MAX; self.0.len()];
        let ends: [fn(&Shift) -> f64; 2] = [|shift| shift.low, |shift| -shift.high];
        for end in ends {
            let mut order: Vec<usize> = (0..self.0.len()).collect();
            order.sort_by(|&a, &b| end(&self.0[a]).total_cmp(&end(&self.0[b])));
            for (depth, resample) in order.into_iter().enumerate() {
                depths[resample] = depths[resample].min(depth);
            }
        }
        depths
    }
}

/// The resamples that one interval of this `level` leaves out at each end.
pub(super) fn tail_of_one(resamples: usize, level: f64) -> usize {
    (((resamples + 1) as f64 * (1.0 - level) / 2.0) as usize).saturating_sub(1)
}

/// The same, for intervals that must all hold together (Besag et al. 1995). Metrics that move alike cost no width.
pub(super) fn tail_of_all<'a>(all: impl Iterator<Item = &'a Draws>, resamples: usize, level: f64) -> usize {
    let mut least_depths = vec![usize::MAX; resamples];
    for draws in all {
        for (least, depth) in least_depths.iter_mut().zip(draws.depths()) {
            *least = depth.min(*least);
        }
    }
    least_depths.sort_unstable();
    let outside = (resamples as f64 * (1.0 - level)) as usize;
    least_depths[outside.min(resamples - 1)].saturating_sub(1).min(tail_of_one(resamples, level))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draws(value: impl Fn(usize) -> usize) -> Draws {
        let shift = |resample| value(resample) as f64 - 499.5;
        Draws((0..1000).map(|resample| Shift { low: shift(resample), high: shift(resample) }).collect())
    }

    #[test]
    fn metrics_that_move_alike_share_the_error_rate_and_others_split_it() {
        let rising = draws(|resample| resample);
        let out_of_step = draws(|resample| (resample + 500) % 1000);
        assert_eq!(tail_of_one(1000, 0.95), 24);
        assert_eq!(rising.interval(0.0, 24), (-475.5, 475.5));
        assert_eq!(tail_of_all([&rising, &rising].into_iter(), 1000, 0.95), 24);
        assert_eq!(tail_of_all([&rising, &out_of_step].into_iter(), 1000, 0.95), 11);
    }
}
