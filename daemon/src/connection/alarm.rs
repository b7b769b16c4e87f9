//! The times at which a waiting connection must act by itself.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use tokio::time::{Sleep, sleep_until};

use super::{Access, Connection};

/// How often a connection with running work, and no read to notice it, looks for a closed client.
const PROBE_EVERY: Duration = Duration::from_millis(15);

#[derive(Default)]
pub struct Alarm {
    /// Since when an unfinished frame, and unsent output, have not moved.
    pub read_stalled: Option<Instant>,
    pub write_stalled: Option<Instant>,
    sleep: Option<Pin<Box<Sleep>>>,
}

impl Alarm {
    /// Ready at `due`, or sooner if it was set for sooner.
    fn poll(&mut self, cx: &mut Context<'_>, due: Option<Instant>) -> Poll<()> {
        let Some(due) = due.map(Into::into) else {
            self.sleep = None;
            return Poll::Pending;
        };
        let sleep = self.sleep.get_or_insert_with(|| Box::pin(sleep_until(due)));
        if sleep.deadline() > due {
            sleep.as_mut().reset(due);
        }
        ready!(sleep.as_mut().poll(cx));
        self.sleep = None;
        Poll::Ready(())
    }
}

impl Connection {
    /// Closes a stalled connection, and probes for a client that has gone.
    pub(super) fn poll_alarm(
        &mut self,
        cx: &mut Context<'_>,
        reading: bool,
    ) -> Poll<io::Result<()>> {
        let stalls = self.stall_deadline(reading);
        let probe =
            (!reading && self.order.is_running()).then_some(self.stopwatch.now + PROBE_EVERY);
        let token_due = match self.access {
            Access::Anonymous(deadline) => Some(deadline),
            _ => None,
        };
        ready!(self.alarm.poll(cx, [stalls, probe, token_due].into_iter().flatten().min()));
        if stalls.is_some_and(|stalls| Instant::now() >= stalls) {
            return Poll::Ready(Err(io::Error::new(io::ErrorKind::TimedOut, "it stalled")));
        }
        if probe.is_some() && self.wire.output.is_empty() {
            _ = self.wire.poll_write(cx)?;
        }
        Poll::Ready(Ok(()))
    }

    fn stall_deadline(&mut self, reading: bool) -> Option<Instant> {
        let since = |stalled: &mut Option<Instant>| *stalled.get_or_insert_with(Instant::now);
        let write = (!self.wire.output.is_empty()).then(|| since(&mut self.alarm.write_stalled));
        let read =
            (reading && self.wire.is_mid_frame()).then(|| since(&mut self.alarm.read_stalled));
        write.into_iter().chain(read).min()?.checked_add(self.engine.config.stall_timeout)
    }
}
