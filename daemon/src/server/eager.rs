//! A socket that stays awake for a lone client's next request.
//!
//! Falling asleep and being woken is a third of a round trip. So while one client has the daemon
//! to itself and keeps coming back at once, its socket leaves the reactor and is read in a loop.

use std::io::{self, ErrorKind, Read, Write};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use socket2::Socket;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpStream, UnixStream};

/// How soon the next request must come, and so the most that one wait can waste.
const SOON: Duration = Duration::from_micros(50);
/// How many requests in a row must come that soon. Each try that doesn't pay doubles it.
const STREAK: (u32, u32) = (4, 1024);

/// Counts the reads of all connections, so that each can tell whether it is alone.
pub type Reads = Arc<AtomicU64>;

/// A socket that can leave the reactor and come back.
pub trait Watched: AsyncRead + AsyncWrite + Unpin + Sized {
    fn unwatch(self) -> io::Result<Socket>;
    fn watch(socket: Socket) -> io::Result<Self>;
}

impl Watched for UnixStream {
    fn unwatch(self) -> io::Result<Socket> {
        self.into_std().map(Socket::from)
    }

    fn watch(socket: Socket) -> io::Result<Self> {
        Self::from_std(socket.into())
    }
}

impl Watched for TcpStream {
    fn unwatch(self) -> io::Result<Socket> {
        self.into_std().map(Socket::from)
    }

    fn watch(socket: Socket) -> io::Result<Self> {
        Self::from_std(socket.into())
    }
}

enum State<S> {
    Watched(S),
    Awake(Socket),
    /// Only after a failed change between the two.
    Lost,
}

pub struct Eager<S> {
    state: State<S>,
    all_reads: Reads,
    /// `all_reads` after this socket's last read.
    last_read: u64,
    waiting_since: Option<Instant>,
    /// Requests in a row that came soon, with no other client's among them.
    streak: u32,
    streak_needed: u32,
}

impl<S: Watched> Eager<S> {
    pub fn new(stream: S, all_reads: Reads) -> Self {
        Self {
            state: State::Watched(stream),
            all_reads,
            last_read: 0,
            waiting_since: None,
            streak: 0,
            streak_needed: STREAK.0,
        }
    }

    fn is_alone(&self) -> bool {
        self.all_reads.load(Relaxed) == self.last_read
    }

    fn count_read(&mut self, came_soon: bool) {
        self.streak = if came_soon && self.is_alone() { self.streak.saturating_add(1) } else { 0 };
        self.last_read = self.all_reads.fetch_add(1, Relaxed) + 1;
    }

    fn stay_awake(&mut self) -> io::Result<()> {
        self.state = match std::mem::replace(&mut self.state, State::Lost) {
            State::Watched(stream) => State::Awake(stream.unwatch()?),
            other => other,
        };
        Ok(())
    }

    fn watched(&mut self) -> io::Result<Pin<&mut S>> {
        self.state = match std::mem::replace(&mut self.state, State::Lost) {
            State::Awake(socket) => {
                let has_paid =
                    std::mem::take(&mut self.streak) >= self.streak_needed + 2 * STREAK.0;
                self.streak_needed =
                    if has_paid { STREAK.0 } else { (2 * self.streak_needed).min(STREAK.1) };
                State::Watched(S::watch(socket)?)
            }
            other => other,
        };
        match &mut self.state {
            State::Watched(stream) => Ok(Pin::new(stream)),
            _ => Err(ErrorKind::NotConnected.into()),
        }
    }

    /// False if nothing came soon.
    fn read_awake(&mut self, buffer: &mut ReadBuf<'_>) -> io::Result<bool> {
        let State::Awake(socket) = &self.state else { return Ok(false) };
        // Only this much needs zeroing, however large the buffer is.
        let room = buffer.initialize_unfilled_to(buffer.remaining().min(16 << 10));
        let gives_up = Instant::now() + SOON;
        while self.is_alone() && Instant::now() < gives_up {
            if let Some(length) = unless_blocked((&*socket).read(room))? {
                buffer.advance(length);
                self.count_read(true);
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn unless_blocked(moved: io::Result<usize>) -> io::Result<Option<usize>> {
    match moved {
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        moved => moved.map(Some),
    }
}

impl<S: Watched> AsyncRead for Eager<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.read_awake(buffer)? {
            return Poll::Ready(Ok(()));
        }
        let read = self.watched()?.poll_read(cx, buffer);
        if read.is_pending() {
            self.waiting_since.get_or_insert_with(Instant::now);
        }
        ready!(read)?;
        // A client that sends without a pause never makes the daemon sleep, and gains nothing.
        let came_soon = self.waiting_since.take().is_some_and(|since| since.elapsed() < SOON);
        self.count_read(came_soon);
        if self.streak >= self.streak_needed {
            self.stay_awake()?;
        }
        Poll::Ready(Ok(()))
    }
}

impl<S: Watched> AsyncWrite for Eager<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        if let State::Awake(socket) = &mut self.state
            && let Some(length) = unless_blocked(socket.write(bytes))?
        {
            return Poll::Ready(Ok(length));
        }
        self.watched()?.poll_write(cx, bytes)
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let shut = self.watched()?.poll_shutdown(cx);
        // What is read from now on is only dropped, by a loop that has no slices to yield between.
        self.streak_needed = u32::MAX;
        shut
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    fn awake_pair(reads: &Reads) -> (Eager<UnixStream>, UnixStream) {
        let (ours, theirs) = UnixStream::pair().unwrap();
        let mut eager = Eager::new(ours, reads.clone());
        eager.stay_awake().unwrap();
        (eager, theirs)
    }

    #[tokio::test]
    async fn a_silent_client_puts_it_back_to_sleep_and_loses_nothing() {
        let (mut eager, mut client) = awake_pair(&Reads::default());
        let late = async {
            tokio::time::sleep(Duration::from_millis(2)).await;
            client.write_u8(7).await.unwrap();
        };
        assert_eq!(tokio::join!(eager.read_u8(), late).0.unwrap(), 7);
        assert!(matches!(eager.state, State::Watched(_)));
        assert_eq!(eager.streak_needed, 2 * STREAK.0);
    }

    #[tokio::test]
    async fn another_clients_request_puts_it_back_to_sleep() {
        let reads = Reads::default();
        let (mut eager, mut client) = awake_pair(&reads);
        reads.fetch_add(1, Relaxed);
        client.write_u8(7).await.unwrap();
        assert_eq!(eager.read_u8().await.unwrap(), 7);
        assert!(matches!(eager.state, State::Watched(_)));
    }

    #[tokio::test]
    async fn a_closing_socket_never_stays_awake() {
        let (mut eager, mut client) = awake_pair(&Reads::default());
        eager.shutdown().await.unwrap();
        client.write_u8(7).await.unwrap();
        (eager.streak, eager.waiting_since) =
            (STREAK.1, Some(Instant::now() + Duration::from_secs(3600)));
        eager.read_u8().await.unwrap();
        assert!(eager.streak > STREAK.1 && matches!(eager.state, State::Watched(_)));
    }

    #[tokio::test]
    async fn a_reply_that_fills_the_socket_arrives_whole() {
        let (mut eager, mut client) = awake_pair(&Reads::default());
        let (reply, mut read) = (vec![1; 4 << 20], Vec::new());
        let writing = async { eager.write_all(&reply).await.and(eager.shutdown().await) };
        tokio::try_join!(writing, client.read_to_end(&mut read)).unwrap();
        assert_eq!(read, reply);
    }
}
