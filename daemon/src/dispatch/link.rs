//! What passes between a connection and its tasks.

use std::sync::Arc;
use std::time::Duration;

use solverd_api::{Memory, Reservation, Stop};
use solverd_protocol::{KeptRequest, Request};
use tokio::sync::{Semaphore, mpsc};

use crate::scheduler::Client;

/// How many of one connection's requests may be with the scheduler, so that it can't fill the queue.
const TASKS_PER_CONNECTION: usize = 256;
const SLOW_TO_FREE: usize = 4 << 20;

/// Lines for the connection to send.
pub struct Event {
    pub task: u64,
    pub bytes: Vec<u8>,
    /// A large reply counts against the memory budget until the client has taken it.
    pub memory: Option<Reservation>,
    /// On the last event: how long the workers spent on the request.
    pub worked: Option<Duration>,
}

/// What a connection's tasks share.
pub struct Link {
    pub(super) client: Arc<Client>,
    pub(super) permits: Semaphore,
    pub(super) events: mpsc::Sender<Event>,
}

impl Link {
    pub fn new() -> (Arc<Self>, mpsc::Receiver<Event>) {
        let (events, receiver) = mpsc::channel(2);
        let permits = Semaphore::new(TASKS_PER_CONNECTION);
        (Arc::new(Self { client: Arc::default(), permits, events }), receiver)
    }
}

/// A request that has to wait, with its share of the memory budget.
pub struct Held {
    pub request: KeptRequest,
    pub memory: Reservation,
}

impl Held {
    pub fn new(request: &Request<'_>, memory: &Memory) -> Result<Self, Stop> {
        Ok(Self { memory: memory.reserve(request.size())?, request: request.keep() })
    }

    /// Returns its share at once. Unmapping a large body takes milliseconds, so another thread does that.
    pub(super) fn release(self) {
        let Self { request, memory } = self;
        if memory.bytes() > SLOW_TO_FREE {
            tokio::task::spawn_blocking(move || drop(request));
        }
    }
}
