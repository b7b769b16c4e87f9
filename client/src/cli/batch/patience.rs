//! Trying again, less and less often, until it is time to give up.

use std::time::{Duration, Instant};

use crate::Error;

const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Patience {
    pub failures: usize,
    first_failure: Option<Instant>,
}

impl Patience {
    pub fn has_run_out(&self) -> bool {
        self.first_failure.is_some_and(|first| first.elapsed() > PATIENCE)
    }

    pub async fn pause(&mut self) {
        self.first_failure.get_or_insert_with(Instant::now);
        tokio::time::sleep(Duration::from_millis(2 << self.failures.min(8))).await;
        self.failures += 1;
    }
}

/// Whether another daemon, or the same one later, would fail in the same way.
pub fn is_lasting(error: &anyhow::Error) -> bool {
    match error.downcast_ref() {
        Some(Error::Refused(refusal)) => !refusal.code.is_transient(),
        Some(Error::Garbled(_)) => true,
        _ => false,
    }
}
