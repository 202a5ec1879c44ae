//! Jobs spread over threads, with their results in the order of the jobs.

use std::sync::Mutex;
use std::sync::mpsc::sync_channel;
use std::thread;

/// How many results may wait behind a slow job before the workers pause.
const BACKLOG: usize = 4096;

#[derive(Debug, thiserror::Error)]
#[error("cannot start a thread: {0}")]
pub(crate) struct SpawnError(#[from] std::io::Error);

/// Gives each of `workers` a thread, and hands the results to `deliver` on the caller's.
///
/// `jobs` is read only as workers fall idle, so it may be endless. An error from `deliver`
/// ends the run once the jobs in hand are done; to end them sooner, `deliver` cancels them.
pub(crate) fn run_in_order<Worker: Send, Job, Output: Send, Error: From<SpawnError>>(
    workers: impl IntoIterator<Item = Worker>,
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(&mut Worker, Job) -> Output + Sync,
    deliver: impl FnMut(Output) -> Result<(), Error>,
) -> Result<(), Error> {
    let (jobs, work) = (&Mutex::new(jobs.fuse()), &work);
    thread::scope(|scope| {
        let (queue, pending) = sync_channel(BACKLOG);
        for mut worker in workers {
            let queue = queue.clone();
            // A job's place in the queue is taken under the same lock as the job.
            let next = move || {
                let mut jobs = jobs.lock().ok()?;
                let job = jobs.next()?;
                let (result, receiver) = sync_channel(1);
                queue.send(receiver).ok()?;
                Some((job, result))
            };
            let serve = move || {
                while let Some((job, result)) = next()
                    && result.send(work(&mut worker, job)).is_ok()
                {}
            };
            thread::Builder::new().spawn_scoped(scope, serve).map_err(SpawnError::from)?;
        }
        drop(queue);
        pending.into_iter().map_while(|receiver| receiver.recv().ok()).try_for_each(deliver)
    })
}

#[cfg(test)]
mod tests {
    use std::error::Error;
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn results_keep_the_order_of_the_jobs_and_an_error_ends_an_endless_run() {
        // The first job cannot finish until the other worker has got well ahead.
        let barrier = Barrier::new(2);
        let double = |(): &mut (), job: usize| {
            if job == 0 || job == 100 {
                barrier.wait();
            }
            2 * job
        };
        let mut results = Vec::new();
        let outcome: Result<(), Box<dyn Error>> = run_in_order([(); 2], 0.., double, |result| {
            results.push(result);
            if results.len() < 2 * BACKLOG { Ok(()) } else { Err("enough".into()) }
        });
        assert_eq!(outcome.unwrap_err().to_string(), "enough");
        assert!(results.into_iter().eq((0..4 * BACKLOG).step_by(2)));
    }
}
