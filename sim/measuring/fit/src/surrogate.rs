//! A regression from a candidate's traits to how far its measures lie from the log's.

use nalgebra::{DMatrix, DVector};

use crate::makeup::{DRAWN, Makeup};
use crate::measures::Readings;

/// Each measure's variance is raised by this share of itself. Some measures are nearly sums of
/// others, and their small differences would otherwise decide the fit.
const SHRINKAGE: f64 = 0.1;
/// The least variance of a duel's count, so that what no candidate ever does has a finite weight.
const LEAST_VARIANCE: f64 = 0.02;
/// Keeps the slope of a trait that hardly varies at zero. It is the weight of one candidate.
const RIDGE: f64 = 1.0;
/// A makeup is doubted once it is this many times as far from the candidates as they are on average.
const TRUSTED_LEVERAGE: f64 = 3.0;
/// In standard errors. A measure that is missed by more pulls no harder than this (Huber's loss).
const EXPECTED_MISS: f64 = 2.0;
/// A learner clings to an answer that has about this share of its taste, which is a step in its play.
const DEVOTED: f64 = 0.825;
const SHAPES: usize = DRAWN + 5;

/// The traits, on scales along which their effects are nearly straight.
fn shapes(it: &Makeup) -> [f64; SHAPES] {
    let mut plain = it.values();
    plain[DRAWN - 1] = 1.0 / (1.0 + it.practice).sqrt();
    let is_devoted = |weight: f64| f64::from(u8::from(weight > DEVOTED * (1.0 + it.keep_away)));
    let tastes = [
        it.block_weight.sqrt(),
        it.parry_weight.sqrt(),
        is_devoted(it.dodge_weight()),
        is_devoted(it.block_weight),
        is_devoted(it.parry_weight),
    ];
    std::array::from_fn(|place| if place < DRAWN { plain[place] } else { tastes[place - DRAWN] })
}

/// The mean and the standard deviation of each shape among the candidates.
struct Scales([(f64, f64); SHAPES]);

impl Scales {
    const TERMS: usize = 1 + SHAPES + DRAWN;

    fn of(makeups: &[Makeup]) -> Self {
        let (all, count) = (Vec::from_iter(makeups.iter().map(shapes)), makeups.len() as f64);
        Self(std::array::from_fn(|place| {
            let mean = all.iter().map(|it| it[place]).sum::<f64>() / count;
            let squares = all.iter().map(|it| (it[place] - mean) * (it[place] - mean));
            // A trait that no candidate varies keeps a scale, on which any other value is far out.
            (mean, (squares.sum::<f64>() / count).sqrt().max(0.02))
        }))
    }

    /// A constant, each shape, and each trait's square.
    fn terms(&self, makeup: &Makeup) -> DVector<f64> {
        let shapes =
            shapes(makeup).into_iter().zip(self.0).map(|(it, (mean, spread))| (it - mean) / spread);
        let squares = shapes.clone().take(DRAWN).map(|it| it * it / 2.0);
        DVector::from_iterator(Self::TERMS, [1.0].into_iter().chain(shapes).chain(squares))
    }
}

pub(crate) struct Surrogate {
    scales: Scales,
    /// Gives the squared distance between a makeup's measures and the log's, in units of one candidate's noise.
    distance: DMatrix<f64>,
    /// Gives the variance of the regression's own error at a makeup, in the same units.
    leverage: DMatrix<f64>,
    mean_leverage: f64,
    /// The variance that chance gives the log's measures, in those units too.
    chance_share: f64,
}

impl Surrogate {
    /// Every candidate has played the same number of duels. The log counts as `heeded_duels`.
    pub fn new(
        makeups: &[Makeup],
        played: &[Readings],
        logged: &Readings,
        heeded_duels: f64,
    ) -> Self {
        let ratios = (0..logged.0[0].len()).filter_map(|it| Some((it, logged.ratio(it)?)));
        let (ratios, scales) = (Vec::from_iter(ratios), Scales::of(makeups));
        let (count, duels_each) = (makeups.len() as f64, played[0].duels());
        // Each column is a candidate.
        let terms =
            DMatrix::from_columns(&Vec::from_iter(makeups.iter().map(|it| scales.terms(it))));
        let excesses = DMatrix::from_fn(ratios.len(), makeups.len(), |row, candidate| {
            played[candidate].excess(ratios[row].0, ratios[row].1)
        });

        let gram =
            &terms * terms.transpose() + DMatrix::identity(Scales::TERMS, Scales::TERMS) * RIDGE;
        let leverage = gram.cholesky().expect("the ridge keeps it positive").inverse();
        let slopes = &excesses * terms.transpose() * &leverage;
        let residuals = excesses - &slopes * &terms;
        let mut noise = &residuals * residuals.transpose() / (count - Scales::TERMS as f64);
        for (row, &(measure, _)) in ratios.iter().enumerate() {
            // A person may be more erratic than any bot, and is then held to their own spread.
            let own = logged.variance(measure).max(LEAST_VARIANCE) / duels_each;
            noise[(row, row)] = (noise[(row, row)] * (1.0 + SHRINKAGE)).max(own);
        }
        let (chance_share, mean_leverage) =
            (duels_each / heeded_duels, Scales::TERMS as f64 / count);
        let distance = DMatrix::zeros(0, 0);
        let mut surrogate = Self { scales, distance, leverage, mean_leverage, chance_share };
        surrogate.weigh(makeups, &slopes, &noise);
        surrogate
    }

    /// Sets the distance. People have habits that no bot has, such as never healing, and the traits
    /// must not bend to those. So a measure that even the best candidate misses counts for less.
    fn weigh(&mut self, makeups: &[Makeup], slopes: &DMatrix<f64>, noise: &DMatrix<f64>) {
        let errors = noise.diagonal().map(|it| (it * self.chance_share).sqrt());
        let misses = |it: &Makeup| (slopes * self.scales.terms(it)).component_div(&errors).abs();
        let loss = |misses: &DVector<f64>| {
            misses.iter().map(|&it| it.min(it * it / EXPECTED_MISS)).sum::<f64>()
        };
        let best =
            makeups.iter().map(misses).min_by(|left, right| loss(left).total_cmp(&loss(right)));
        let mut noise = noise.clone();
        for (row, miss) in best.expect("there are candidates").iter().enumerate() {
            noise[(row, row)] *= (miss / EXPECTED_MISS).max(1.0);
        }
        let noise = noise.cholesky().expect("the shrinkage keeps it positive");
        self.distance = slopes.tr_mul(&noise.solve(slopes));
        // Chance alone leaves a misfit of about one for each measure. With more, all count for less.
        let least = makeups.iter().map(|it| self.misfit(it).0).fold(f64::INFINITY, f64::min);
        self.distance /= (least / errors.len() as f64).max(1.0);
    }

    /// With the leverage. The regression's error is counted with the log's, or its noise would pass for knowledge.
    fn misfit(&self, makeup: &Makeup) -> (f64, f64) {
        let terms = self.scales.terms(makeup);
        let form = |matrix: &DMatrix<f64>| terms.dot(&(matrix * &terms));
        let leverage = form(&self.leverage);
        (form(&self.distance) / (self.chance_share + leverage), leverage)
    }

    /// The logarithm of how likely this makeup makes the log, but for a constant.
    pub fn support(&self, makeup: &Makeup) -> f64 {
        let (misfit, leverage) = self.misfit(makeup);
        let doubt = (leverage / self.mean_leverage - TRUSTED_LEVERAGE).max(0.0);
        -0.5 * (misfit + doubt * doubt)
    }
}
