//! Every puzzle and graph command through text, JSON-RPC and `solve`, small and large.

use std::process::Stdio;

use fastrand::Rng;
use serde_json::{Value, json};
use solverd_bench::*;

const ROUNDS: usize = 5;

/// A command with its arguments by name, which serves all three interfaces.
struct Case {
    size: String,
    method: String,
    params: Vec<(&'static str, String)>,
}

fn main() {
    println!(
        "\n## Every interface\n\nFresh inputs, one request at a time, with `cache=off`. The first column is the first such \
         request that the daemon gets; the others are medians of {ROUNDS}. `solve` is a whole process that uses the daemon.\n\n\
         | Command | First | Text | JSON-RPC | `solve` |\n|---|---|---|---|---|"
    );
    let (daemon, mut rng) = (daemon(&["--default-timeout", "5m"]), fresh_rng());
    let mut wire = daemon.connect();
    for cases in [puzzles, graphs] {
        for case in cases(&mut wire, &mut rng) {
            measure(&daemon, &mut wire, &case);
        }
    }
}

fn case(size: &str, method: &str, params: &[(&'static str, &str)]) -> Case {
    let params = params.iter().map(|&(key, value)| (key, value.into())).collect();
    Case { size: size.into(), method: method.into(), params }
}

fn puzzles(wire: &mut Wire, rng: &mut Rng) -> Vec<Case> {
    let mut cases = Vec::new();
    for (solver, input, size, options) in [
        ("slide", "board", "3x3", &[][..]),
        ("slide", "board", "30x30", &[("rows", "30"), ("cols", "30")]),
        ("booksort", "books", "100", &[("n", "100")]),
        ("booksort", "books", "10,000", &[("n", "10000")]),
        ("rotation", "board", "24 cells", &[]),
        ("sudoku", "grid", "22 clues", &[("clues", "22")]),
    ] {
        let seed = rng.u32(..).to_string();
        let random =
            case(size, &format!("{solver}.random"), &[options, &[("seed", &seed)]].concat());
        let given = (input, &*wire.ask(&random.line()).get::<String>(input));
        let solved = wire.ask(&case(size, solver, &[given]).line());
        let (key, answer) =
            if solver == "sudoku" { ("solution", "grid") } else { ("moves", "moves") };
        let answer: String = solved.get(answer);
        let action = |name: &str, params: &[_]| case(size, &format!("{solver}.{name}"), params);
        cases.extend(["solve", "hint", "show"].map(|name| action(name, &[given])));
        cases.extend([action("check", &[given, (key, &answer)]), random]);
        if solver == "sudoku" {
            cases.extend(["target", "count", "list"].map(|name| action(name, &[given])));
        }
    }
    cases
}

/// Square grids of two-way streets.
fn graphs(_: &mut Wire, rng: &mut Rng) -> Vec<Case> {
    let mut cases = Vec::new();
    for side in [30, 300] {
        let nodes = side * side;
        let streets = (0..nodes - side).flat_map(|node| [(node, node + 1), (node, node + side)]);
        let body: String =
            streets.map(|(from, to)| format!("{from} {to} {}\n", rng.u32(1..1000))).collect();
        let [from, to] = [0; 2].map(|_| rng.usize(..nodes).to_string());
        let (size, name) = (format!("{nodes} nodes"), ("name", "g"));
        let action = |action: &str, params: &[_]| {
            case(&size, &format!("graph.{action}"), &[&[name], params].concat())
        };
        cases.push(action("load", &[("directed", "false"), ("body", &body)]));
        for (query, k) in [
            ("kth", "100"),
            ("walks", "100"),
            ("paths", "100"),
            ("alternatives", "3"),
            ("show", "3"),
        ] {
            cases.push(action(query, &[("from", &from), ("to", &to), ("k", k)]));
        }
        cases.extend([action("distances", &[("to", &to)]), action("export", &[])]);
        cases.push(action("set", &[("edge", "1"), ("weight", "7")]));
    }
    cases
}

impl Case {
    fn line(&self) -> String {
        let words = self.params.iter().map(|(key, value)| format!(" {key}={}", json!(value)));
        self.method.replace('.', " ") + &words.collect::<String>() + " cache=off"
    }
}

fn measure(daemon: &Daemon, wire: &mut Wire, case: &Case) {
    let mut params: Value = case.params.iter().map(|(key, value)| (*key, value.as_str())).collect();
    params["cache"] = false.into();
    let call =
        json!({"jsonrpc": "2.0", "id": 1, "method": case.method, "params": params}).to_string();
    let mut ask = |request: &str, start: &str| {
        let (answer, took) = timed(|| wire.ask(request));
        assert!(answer.last.starts_with(start), "{}: {}", case.method, answer.last);
        took
    };
    let mut solve = daemon.home.command(program("solve"));
    solve.args(case.method.split('.')).arg("cache=off").stdout(Stdio::null());
    solve.args(case.params.iter().map(|(key, value)| match value.len() {
        ..10_000 => format!("{key}={value}"),
        _ => format!("{key}=@{}", daemon.home.write(key, value)),
    }));
    let line = case.line();
    let first = ask(&line, "ok");
    let text = median(&[0; ROUNDS].map(|_| ask(&line, "ok")));
    let json = median(&[0; ROUNDS].map(|_| ask(&call, r#"{"jsonrpc":"2.0","id":1,"result""#)));
    let process = median(
        &[0; ROUNDS].map(|_| timed(|| assert!(solve.status().expect("it runs").success())).1),
    );
    let times = [first, text, json, process].map(time).join(" | ");
    println!("| `{}`, {} | {times} |", case.method.replace('.', " "), case.size);
}
