use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use sparring_eval::Error;
use sparring_eval::parallel::map_in_order;

#[test]
fn results_arrive_in_order_and_threads_wait_for_a_slow_job() {
    let (started, mut delivered) = (AtomicUsize::new(0), Vec::new());
    let work = |_: &mut (), job: usize| {
        started.fetch_add(1, Ordering::Relaxed);
        if job == 0 {
            std::thread::sleep(Duration::from_millis(50));
            assert!(started.load(Ordering::Relaxed) < 100, "results pile up without bound");
        }
        Ok(job)
    };
    let sink = |job| {
        delivered.push(job);
        Ok(())
    };
    map_in_order(5, 0..1000, || Ok(()), work, sink).unwrap();
    assert!(delivered.into_iter().eq(0..1000));
}

#[test]
fn the_error_is_that_of_the_earliest_job_even_if_a_later_one_fails_first() {
    let work = |_: &mut (), job: u64| {
        std::thread::sleep(Duration::from_millis(if job == 3 { 30 } else { 0 }));
        if job >= 3 { Err(Error::Input(format!("job {job}"))) } else { Ok(()) }
    };
    let error = map_in_order(4, 0.., || Ok(()), work, Ok).unwrap_err();
    assert_eq!(error.to_string(), "job 3");
}

#[test]
#[should_panic(expected = "a bug")]
fn a_panic_in_one_thread_does_not_hang_the_others() {
    let work = |_: &mut (), job: u64| if job == 2 { panic!("a bug") } else { Ok(()) };
    let _ = map_in_order(3, 0.., || Ok(()), work, Ok);
}
