//! Making shortcuts on a thread of their own, so that no request waits for them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use solverd_api::{Budget, Memory, Stop, Supervisor};

use crate::network::Network;

/// About the most that making shortcuts takes.
const BYTES_PER_LINK: usize = 128;

/// It works on one network at a time.
#[derive(Debug, Default)]
pub struct Background {
    is_busy: Arc<AtomicBool>,
}

struct Job {
    network: Arc<Network>,
    is_busy: Arc<AtomicBool>,
}

impl Supervisor for Job {
    /// A network that nothing else holds was replaced, or has left memory.
    fn check(&self, _: Instant) -> Result<(), Stop> {
        if Arc::strong_count(&self.network) > 1 { Ok(()) } else { Err(Stop::Cancelled) }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.is_busy.store(false, Relaxed);
    }
}

impl Background {
    /// Starts on a network that wants shortcuts, if that leaves half of `memory` to requests.
    pub fn improve(&self, network: &Arc<Network>, memory: &Memory) {
        let bytes = BYTES_PER_LINK * network.link_count().max(network.node_count());
        let is_due = network.wants_shortcuts() && memory.used() + bytes <= memory.limit() / 2;
        if is_due && !self.is_busy.swap(true, Relaxed) {
            let job = Arc::new(Job { network: network.clone(), is_busy: self.is_busy.clone() });
            let budget = Budget::new(memory.clone()).with_supervisor(job.clone());
            // Whatever fails here, trees are still grown the plain way.
            _ = std::thread::Builder::new().spawn(move || _ = job.network.add_shortcuts(&budget));
        }
    }
}
