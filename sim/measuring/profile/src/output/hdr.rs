//! The two formats that HdrHistogram's own tools read.

use std::time::SystemTime;

use hdrhistogram::serialization::V2DeflateSerializer;
use hdrhistogram::serialization::interval_log::IntervalLogWriterBuilder;
use sparring_eval::latency::Latencies;

use crate::measure::Interval;

/// Rows for each halving of the distance to 100%, as in the other libraries.
const ROWS_PER_HALVING: u32 = 5;
/// A histogram of three significant figures has this many values in its first bucket.
const SUB_BUCKETS: u32 = 2048;

/// The percentile table that the plotter takes, in microseconds.
pub fn distribution(latencies: &Latencies) -> String {
    let mut text = format!(
        "{:>12} {:>14} {:>10} {:>14}\n\n",
        "Value", "Percentile", "TotalCount", "1/(1-Percentile)"
    );
    let mut count = 0;
    for (quantile, nanoseconds, added) in percentiles(latencies) {
        count += added;
        text += &format!("{:12.3} {quantile:.12} {count:10}", nanoseconds as f64 / 1e3);
        if quantile < 1.0 {
            text += &format!(" {:14.2}", 1.0 / (1.0 - quantile));
        }
        text.push('\n');
    }
    let [mean, deviation, max] =
        [latencies.mean(), latencies.stdev(), latencies.max() as f64].map(|it| it / 1e3);
    text += &format!("#[Mean    = {mean:12.3}, StdDeviation   = {deviation:12.3}]\n");
    text += &format!("#[Max     = {max:12.3}, Total count    = {count:12}]\n");
    text + &format!("#[Buckets = {:12}, SubBuckets     = {SUB_BUCKETS:12}]\n", latencies.buckets())
}

/// Quantiles that crowd toward 1, each with its time and the count that it adds.
pub fn percentiles(latencies: &Latencies) -> impl Iterator<Item = (f64, u64, u64)> {
    let steps = latencies.iter_quantiles(ROWS_PER_HALVING);
    steps.map(|it| {
        (it.quantile_iterated_to(), it.value_iterated_to(), it.count_since_last_iteration())
    })
}

pub type Pick = fn(&Interval) -> &Latencies;

/// A histogram in nanoseconds for each interval. Its maximum is in milliseconds, as is the custom.
pub fn interval_log(started: SystemTime, intervals: &[Interval], pick: Pick) -> Vec<u8> {
    let (mut bytes, mut serializer) = (Vec::new(), V2DeflateSerializer::new());
    let mut log = IntervalLogWriterBuilder::new()
        .add_comment("[Histogram log format version 1.3]")
        .with_start_time(started)
        .with_base_time(started)
        .with_max_value_divisor(1e6)
        .begin_log_with(&mut bytes, &mut serializer)
        .expect("memory takes any header");
    for interval in intervals {
        log.write_histogram(pick(interval), interval.start, interval.length, None)
            .expect("memory takes any histogram");
    }
    bytes
}
