//! Graph queries, loads and edits beside scipy's Dijkstra.
//!
//! Parts: `rome`, `bremen`, `ny`, `judge`, `scale`, `stopping`.

mod inputs;
mod peers;
mod stopping;

use std::time::Duration;

use fastrand::Rng;
use solverd_bench::{
    Answer, Daemon, Home, Wire, daemon, figure, fresh_rng, median, percentile, program, ratio, row,
    section, time, timed, wanted,
};

use self::inputs::{JUDGE_SHAPES, NY_NODES, Roads, judge_input};
use self::peers::{Scipy, pathfinding_yen};

const PAIRS: usize = 100;

/// Ample time to make shortcuts, for each NY that a graph is the size of.
const SHORTCUTS_PER_NY: Duration = Duration::from_millis(300);

const METHOD: &str = "Medians through a Unix socket, one request at a time, with `threads=1 show=cost` \
    unless a row says otherwise, on 100 fresh random pairs that are connected. The peer is one full \
    `scipy.sparse.csgraph.dijkstra` on the same graph in the same run, so a lower ratio is better. \
    With a cached tree, the target has been asked for once from another source. NY has New York's \
    real streets with mostly synthetic weights. A load or an edit is timed until it is synced to \
    disk; the first query after it does the rest, and has its own row. After three new targets the \
    daemon makes shortcuts on another thread, so most pairs have them; the first ones have their \
    own row too.";

fn ask(wire: &mut Wire, request: &str) -> (Answer, f64) {
    let (answer, seconds) = timed(|| {
        wire.send(request);
        wire.answer()
    });
    assert!(answer.last.starts_with("ok"), "{}", answer.last);
    (answer, seconds)
}

/// A daemon with one graph in it.
struct Session {
    roads: Roads,
    daemon: Daemon,
    wire: Wire,
    rng: Rng,
}

impl Session {
    fn start(roads: Roads, rng: &mut Rng) -> Self {
        let daemon = daemon(&[]);
        let mut wire = daemon.connect();
        ask(&mut wire, &roads.load_request());
        Self { roads, daemon, wire, rng: rng.fork() }
    }

    fn node(&mut self) -> u32 {
        self.roads.node(&mut self.rng)
    }

    /// Times `command` on connected pairs. Unless `is_cached`, no target has been seen before.
    fn times(&mut self, command: &str, options: &str, is_cached: bool, pairs: usize) -> Vec<f64> {
        let mut times = Vec::new();
        while times.len() < pairs {
            let (other, from, to) = (self.node(), self.node(), self.node());
            if is_cached {
                ask(&mut self.wire, &format!("graph kth g {other} {to} 1 show=cost\n"));
            }
            let misses = |wire: &mut Wire| wire.ask("stats").get::<u64>("cache_misses");
            let before = misses(&mut self.wire);
            let request = format!("graph {command} g {from} {to} {options} threads=1\n");
            let (answer, seconds) = ask(&mut self.wire, &request);
            if !answer.rows.is_empty() && is_cached == (misses(&mut self.wire) == before) {
                times.push(seconds);
            }
        }
        times
    }

    /// Loads the graph again and again. Gives the median seconds of the load, of the first query
    /// after it, and of the next two, which have no shortcuts yet.
    fn loads(&mut self, rounds: usize) -> [f64; 3] {
        let (load, mut times) = (self.roads.load_request(), <[Vec<f64>; 3]>::default());
        for _ in 0..rounds {
            times[0].push(ask(&mut self.wire, &load).1);
            times[1].extend(self.times("paths", "100 show=cost", false, 1));
            times[2].extend(self.times("paths", "100 show=cost", false, 2));
        }
        times.map(|times| median(&times))
    }

    fn median(&mut self, command: &str, options: &str, is_cached: bool) -> f64 {
        median(&self.times(command, options, is_cached, PAIRS))
    }
}

/// Prints the rows that every network has, and gives the time of scipy's Dijkstra.
fn queries(session: &mut Session, scipy: &mut Scipy) -> f64 {
    let runs: Vec<f64> =
        (0..15).map(|_| scipy.seconds(&format!("dijkstra {}", session.node()))).collect();
    let dijkstra = median(&runs);
    for (measure, command, options, is_cached) in [
        ("100 paths, new target", "paths", "100 show=cost", false),
        ("100 paths, cached tree", "paths", "100 show=cost", true),
        ("1,000 walks, cached tree", "walks", "1000 show=cost", true),
        ("100 paths, new target, nodes and edges printed", "paths", "100", false),
    ] {
        let ours = session.median(command, options, is_cached);
        beside(session, measure, ours, dijkstra);
    }
    dijkstra
}

fn beside(session: &Session, measure: &str, ours: f64, dijkstra: f64) {
    let measure = format!("{}: {measure}", session.roads.name);
    row(&measure, &time(ours), &time(dijkstra), &ratio(ours, dijkstra));
}

fn rome(rng: &mut Rng) {
    let mut session = Session::start(Roads::named("Rome", "rome99.gr", 3353, rng), rng);
    let mut scipy = Scipy::on(&session.roads);
    queries(&mut session, &mut scipy);
    let [mut ours, mut rust, mut python, mut walks, mut textbook] = <[Vec<f64>; 5]>::default();
    for _ in 0..7 {
        let (from, to) = (session.node(), session.node());
        let mut ask = |command, rest| {
            ask(&mut session.wire, &format!("graph {command} g {from} {to} {rest}\n"))
        };
        ours.push(ask("paths", "100 cache=off").1);
        walks.push(ask("kth", "1000 cache=off").1);
        textbook.push(ask("explain", "1000 heuristic=reverse-dijkstra").1);
        rust.push(pathfinding_yen(&session.roads, from, to, 100));
        python.push(scipy.seconds(&format!("yen {from} {to} 100")));
    }
    for (measure, ours, peer) in [
        ("100 paths printed, beside `pathfinding`'s Yen".to_owned(), &ours, rust),
        (format!("100 paths printed, beside scipy {}'s Yen", scipy.version), &ours, python),
        (
            "the 1,000th walk, beside `explain`'s A* over reverse Dijkstra".to_owned(),
            &walks,
            textbook,
        ),
    ] {
        beside(&session, &format!("{measure} (7 pairs)"), median(ours), median(&peer));
    }
}

fn bremen(rng: &mut Rng) {
    let mut session = Session::start(Roads::named("Bremen", "bremen_dist.gr", 40_461, rng), rng);
    let mut scipy = Scipy::on(&session.roads);
    queries(&mut session, &mut scipy);
    let times = session.times("paths", "1000 show=cost", false, PAIRS);
    let measure = "1,000 paths, new target: the slowest pair, beside our own median";
    beside(&session, measure, percentile(&times, 1.0), median(&times));
}

fn new_york(rng: &mut Rng) {
    let roads = Roads::named("NY", "NY-synthetic-weights.gr.gz", NY_NODES, rng);
    let mut scipy = Scipy::on(&roads);
    let mut session = Session::start(roads, rng);
    let dijkstra = queries(&mut session, &mut scipy);
    let alternatives = median(&session.times("alternatives", "3 show=cost", false, 9));
    beside(&session, "3 alternatives, new target (9 pairs)", alternatives, dijkstra);

    let arcs = session.roads.arcs.len();
    let [load, first, early] = session.loads(7);
    beside(&session, &format!("loading {arcs} arcs, stored"), load, dijkstra);
    beside(&session, "100 paths, first query after a load", first, dijkstra);
    beside(&session, "100 paths, new target, before there are shortcuts", early, dijkstra);
    let (mut batches, mut first_queries) = (Vec::new(), Vec::new());
    for _ in 0..15 {
        let changes = (0..1000).map(|_| format!("{} {}\n", rng.usize(1..=arcs), rng.u32(1..9000)));
        let request = format!("graph set g <<END\n{}END\n", changes.collect::<String>());
        batches.push(ask(&mut session.wire, &request).1);
        first_queries.extend(session.times("paths", "100 show=cost", false, 1));
    }
    beside(&session, "a stored batch of 1,000 weight changes", median(&batches), dijkstra);
    beside(&session, "100 paths, first query after a change", median(&first_queries), dijkstra);
}

fn judge(rng: &mut Rng) {
    for shape in JUDGE_SHAPES {
        let (home, input) = (Home::default(), judge_input(shape, rng));
        let arguments = ["judge", "k-shortest-walk", "--file", &home.write("input", &input)];
        let run = || {
            assert_eq!(home.run(program("solve"), &arguments, "").stdout.lines().count(), 300_000)
        };
        let seconds = median(&[(); 5].map(|()| timed(run).1));
        let daemon = daemon(&[]);
        daemon.connect().ask_with("judge k-shortest-walk", &input);
        let ours = format!("{}, {}", time(seconds), megabytes(&daemon));
        let measure =
            "`solve judge k-shortest-walk` as a whole process, and a daemon's peak memory";
        row(&format!("{measure}: N = M = K = 300,000, {shape}"), &ours, "", "");
    }
}

fn megabytes(daemon: &Daemon) -> String {
    format!("{} MB", figure(daemon.memory("VmHWM") as f64 / 1e6))
}

fn scale(rng: &mut Rng) {
    let [(small, small_bytes), (large, large_bytes)] = [1, 10].map(|times| {
        let mut session = Session::start(Roads::generated("grid", times * NY_NODES, rng), rng);
        let [load, _, early] = session.loads(3);
        session.times("paths", "100 show=cost", false, 1);
        std::thread::sleep(SHORTCUTS_PER_NY * times);
        let later = median(&session.times("paths", "100 show=cost", false, 5));
        ([load, early, later], session.daemon.memory("VmHWM") as f64)
    });
    let measure = |what| format!("A grid of ten times NY's size, beside one of NY's size: {what}");
    let timings =
        ["load", "100 paths, new target, before there are shortcuts", "the same with them"];
    for ((what, large), small) in timings.into_iter().zip(large).zip(small) {
        row(&measure(what), &time(large), &time(small), &ratio(large, small));
    }
    let [ours, peer] =
        [large_bytes, small_bytes].map(|bytes| format!("{} MB", figure(bytes / 1e6)));
    row(&measure("peak memory"), &ours, &peer, &ratio(large_bytes, small_bytes));
}

fn main() {
    let rng = &mut fresh_rng();
    section("Graphs", METHOD);
    let parts: [(_, fn(&mut Rng)); 6] = [
        ("rome", rome),
        ("bremen", bremen),
        ("ny", new_york),
        ("judge", judge),
        ("scale", scale),
        ("stopping", stopping::run),
    ];
    for (_, run) in parts.into_iter().filter(|(name, _)| wanted(name)) {
        run(rng);
    }
}
