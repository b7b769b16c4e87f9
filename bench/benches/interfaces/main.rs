//! Every command through text, JSON-RPC and `solve`: warm and cold, small and large.

mod cases;

use std::process::{Command, Stdio};

use serde_json::{Value, json};
use solverd_bench::*;

use cases::Case;

const ROUNDS: usize = 5;

fn main() {
    println!(
        "\n## Every interface\n\nFresh inputs, one request at a time, with `cache=off`. \"First\" is the first such \
         request that the daemon gets; the others are medians of {ROUNDS}. `solve` is a whole process, with the daemon and \
         then with none. The last column is text again, on an input of ten times the cells, books or nodes. \
         A judge's input is the longest of 50 at `size=100`; `judge check`, `random` and `split` show the problem on which they are slowest.\n\n\
         | Command | First | Text | JSON-RPC | `solve` | No daemon | Ten times the size |\n|---|---|---|---|---|---|---|"
    );
    let (daemon, mut rng) = (daemon(&["--default-timeout", "5m"]), fresh_rng());
    let mut wire = daemon.connect();
    for (part, rows) in cases::PARTS.into_iter().filter(|(part, _)| wanted(part)) {
        eprintln!("{part}");
        for choices in rows(&mut wire, &mut rng) {
            let measured = choices.iter().map(|case| measure(&daemon, &mut wire, case));
            println!("{}", measured.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a case").1);
        }
    }
}

/// The case's longest time in text, and its row.
fn measure(daemon: &Daemon, wire: &mut Wire, case: &Case) -> (f64, String) {
    let first = ask(wire, case, &case.text(), "ok");
    let text = typical(|| ask(wire, case, &case.text(), "ok"));
    let json = typical(|| ask(wire, case, &call(case), r#"{"jsonrpc":"2.0","id":1,"result""#));
    let mut solve = process(daemon, case);
    let warm = typical(|| run(wire, case, &mut solve));
    solve.env("SOLVERD_SOCKET", daemon.home.path("none"));
    let cold = typical(|| run(wire, case, &mut solve));
    let tenfold =
        case.tenfold.as_ref().map(|large| typical(|| ask(wire, large, &large.text(), "ok")));

    let times = [first, text, json, warm, cold].map(time).join(" | ");
    let growth = tenfold.map(|took| format!("{} ({})", time(took), ratio(took, text)));
    (
        tenfold.unwrap_or(text),
        format!("| {} | {times} | {} |", case.title(), growth.unwrap_or_default()),
    )
}

fn typical(mut sample: impl FnMut() -> f64) -> f64 {
    median(&[0; ROUNDS].map(|_| sample()))
}

fn ask(wire: &mut Wire, case: &Case, request: &str, start: &str) -> f64 {
    case.prepare(wire);
    let (answer, took) = timed(|| wire.ask(request));
    assert!(answer.last.starts_with(start), "{}: {}", case.title(), answer.last);
    took
}

fn run(wire: &mut Wire, case: &Case, solve: &mut Command) -> f64 {
    case.prepare(wire);
    let (status, took) = timed(|| solve.status().expect("it runs"));
    assert!(matches!(status.code(), Some(0 | 1)), "{}", case.title());
    took
}

fn call(case: &Case) -> String {
    let params: Value = case.params.iter().map(|(key, value)| (*key, value.as_str())).collect();
    json!({"jsonrpc": "2.0", "id": 1, "method": case.method, "params": params}).to_string()
}

fn process(daemon: &Daemon, case: &Case) -> Command {
    let mut solve = daemon.home.command(program("solve"));
    solve.args(case.method.split('.')).stdout(Stdio::null());
    solve.args(case.params.iter().map(|(key, value)| match (*key, value.len()) {
        ("body", _) => format!("--file={}", daemon.home.write(key, value)),
        (_, ..10_000) => format!("{key}={value}"),
        _ => format!("{key}=@{}", daemon.home.write(key, value)),
    }));
    solve
}
