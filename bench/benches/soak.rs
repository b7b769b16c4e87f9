//! Ten minutes of mixed and badly behaved clients, to see that memory stays flat.

use std::time::{Duration, Instant};

use fastrand::Rng;
use solverd_bench::*;

const CLIENTS: u64 = 4;
const SAMPLES: u32 = 10;

fn main() {
    let minutes: u32 =
        std::env::var("SOAK_MINUTES").map_or(10, |minutes| minutes.parse().expect("a number"));
    section(
        "Soak",
        "Four clients send fresh puzzles, graph loads, edits and queries, JSON, bad requests and deadlines, and \
         drop connections in mid-search and mid-body. The cache is 8 MiB, so that it is full early.",
    );
    let (daemon, seed) = (daemon(&["--cache-size", "8MiB"]), fresh_rng().u64(..1 << 32));
    let length = Duration::from_secs(60) * minutes;
    let ends = Instant::now() + length;
    let (requests, sizes) = std::thread::scope(|scope| {
        let daemon = &daemon;
        let clients: Vec<_> = (0..CLIENTS)
            .map(|id| scope.spawn(move || client(daemon, id, Rng::with_seed(seed + id), ends)))
            .collect();
        let sample = |_| {
            let size = |_| {
                std::thread::sleep(length / SAMPLES / 20);
                daemon.memory("VmRSS") as f64 / 1e6
            };
            figure(median(&[0; 20].map(size)))
        };
        let sizes: Vec<String> = (0..SAMPLES).map(sample).collect();
        (
            clients
                .into_iter()
                .map(|client| client.join().expect("every reply was right"))
                .sum::<usize>(),
            sizes,
        )
    });
    let measure =
        format!("Resident MB in each tenth of {minutes} minutes, over {requests} requests");
    row(&measure, &sizes.join(", "), "", "");
    let mut wire = daemon.connect();
    eventually("nothing is left running", || {
        let stats = wire.ask("stats");
        [("connections", 1), ("running", 0), ("queued", 0)]
            .iter()
            .all(|&(key, value)| stats.get::<u64>(key) == value)
    });
}

fn client(daemon: &Daemon, id: u64, mut rng: Rng, ends: Instant) -> usize {
    let mut sent = 0;
    while Instant::now() < ends {
        let edges: String = (0..600)
            .map(|at| format!("{} {} {}\n", at % 200, (at + rng.u32(1..9)) % 200, rng.u32(1..99)))
            .collect();
        let mut requests = vec![
            format!("graph load g{id} <<END\n{edges}END"),
            format!("graph set g{id} 1 {}", rng.u32(..99)),
        ];
        requests.extend(
            inputs::eight_puzzles(&mut rng, 100).iter().map(|board| format!("slide {board}")),
        );
        for _ in 0..10 {
            let grid: String = (0..81)
                .map(|_| if rng.u8(..20) == 0 { rng.char('1'..='9') } else { '.' })
                .collect();
            requests.extend([
                format!("booksort {}", inputs::shuffled(&mut rng, 60)),
                format!("sudoku target {grid}"),
                format!("graph paths g{id} {} {} 20", rng.u32(..200), rng.u32(..200)),
            ]);
        }
        // Searches of several megabytes are what leave an allocator's arenas large.
        let books = rng.usize(1000..=10_000);
        requests.push(format!("booksort {}", inputs::shuffled(&mut rng, books)));
        let slow = format!("booksort explain {}", inputs::shuffled(&mut rng, 30));
        requests.push(format!("{slow} timeout=2ms"));
        let mut wire = daemon.connect();
        for (request, answer) in requests.iter().zip(wire.pipeline(&requests)) {
            assert!(
                answer.last.starts_with("ok") || request.ends_with("timeout=2ms"),
                "{request}: {}",
                answer.last
            );
        }
        assert!(wire.ask(r#"[{"jsonrpc":"2.0","id":1,"method":"stats"},7]"#).last.ends_with(']'));
        assert!(wire.ask("slide 1 1 1 x").last.starts_with("err bad-input"));
        wire.send(format!(
            "@a {slow}\n@b graph walks g{id} 0 1 100000\ngraph load lost <<END\n{edges}"
        ));
        std::thread::sleep(Duration::from_millis(5));
        drop(wire);
        sent += requests.len() + 5;
        std::thread::sleep(Duration::from_millis(200));
    }
    sent
}
