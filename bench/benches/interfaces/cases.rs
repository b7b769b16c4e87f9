//! A request for each command, on fresh inputs.

use fastrand::Rng;
use serde_json::json;
use solverd_bench::{Wire, field};

/// A command with its arguments by name, which serves all three interfaces.
#[derive(Clone, Default)]
pub struct Case {
    size: String,
    pub method: String,
    pub params: Vec<(&'static str, String)>,
    /// An untimed request that undoes it.
    before: Option<String>,
    /// The same command on an input of ten times the size.
    pub tenfold: Option<Box<Case>>,
}

/// The table's rows. Each shows the slowest of its cases.
type Rows = Vec<Vec<Case>>;
type Part = fn(&mut Wire, &mut Rng) -> Rows;

pub const PARTS: [(&str, Part); 4] =
    [("daemon", daemon), ("puzzles", puzzles), ("graphs", graphs), ("judges", judges)];

impl Case {
    fn new(size: &str, method: &str, params: &[(&'static str, &str)]) -> Self {
        let uncached = method.contains('.').then_some(("cache", "off"));
        let params = params.iter().copied().chain(uncached).map(|(key, value)| (key, value.into()));
        Self {
            size: size.into(),
            method: method.into(),
            params: params.collect(),
            ..Self::default()
        }
    }

    pub fn title(&self) -> String {
        let comma = if self.size.is_empty() { "" } else { ", " };
        format!("`{}`{comma}{}", self.method.replace('.', " "), self.size)
    }

    pub fn text(&self) -> String {
        let (body, words): (Vec<_>, Vec<_>) =
            self.params.iter().partition(|(key, _)| *key == "body");
        let words = words.iter().map(|(key, value)| format!(" {key}={}", json!(value)));
        let body = body.iter().map(|(_, body)| format!(" <<END\n{body}END"));
        self.method.replace('.', " ") + &words.chain(body).collect::<String>()
    }

    pub fn prepare(&self, wire: &mut Wire) {
        self.before.iter().for_each(|request| assert!(wire.ask(request).last.starts_with("ok")));
    }
}

fn with_tenfold(usual: Vec<Case>, large: Vec<Case>) -> Vec<Case> {
    let pairs = usual.into_iter().zip(large);
    pairs.map(|(usual, large)| Case { tenfold: Some(Box::new(large)), ..usual }).collect()
}

fn a_row_each(cases: impl IntoIterator<Item = Case>) -> Rows {
    cases.into_iter().map(|case| vec![case]).collect()
}

fn daemon(_: &mut Wire, _: &mut Rng) -> Rows {
    let methods = ["ping", "hello", "help", "describe", "stats", "tables", "judge.list"];
    a_row_each(methods.map(|method| Case::new("", method, &[])))
}

fn puzzles(wire: &mut Wire, rng: &mut Rng) -> Rows {
    let mut make = |solver: &str, size: &str, options: &[(&'static str, &str)], more: &[&str]| {
        let case = |action: &str, params: &[(_, &str)]| {
            Case::new(size, &format!("{solver}.{action}"), params)
        };
        let (input, key, answer) = match solver {
            "sudoku" => ("grid", "solution", "grid"),
            "booksort" => ("books", "moves", "moves"),
            _ => ("board", "moves", "moves"),
        };
        let random = case("random", &[options, &[("seed", &rng.u32(..).to_string())]].concat());
        let given = (input, &*wire.ask(&random.text()).get::<String>(input));
        let answer: String = wire.ask(&case("solve", &[given]).text()).get(answer);
        let actions = ["solve", "hint", "show"].iter().chain(more);
        let others = [case("check", &[given, (key, &answer)]), random];
        actions.map(|action| case(action, &[given])).chain(others).collect::<Vec<_>>()
    };
    let square = |side| [("rows", side), ("cols", side)];
    let cases = [
        make("slide", "3x3", &[], &["explain"]),
        with_tenfold(
            make("slide", "32x32", &square("32"), &[]),
            make("slide", "", &square("100"), &[]),
        ),
        make("booksort", "8", &[("n", "8")], &["explain"]),
        with_tenfold(
            make("booksort", "1,000", &[("n", "1000")], &[]),
            make("booksort", "", &[("n", "10000")], &[]),
        ),
        make("rotation", "", &[], &["explain"]),
        make("sudoku", "22 clues", &[("clues", "22")], &["target", "count", "list", "explain"]),
    ];
    a_row_each(cases.concat())
}

/// Square grids of two-way streets, crossed from a quarter of the way in to three quarters.
fn graphs(_: &mut Wire, rng: &mut Rng) -> Rows {
    let mut make = |side: usize| {
        let nodes = side * side;
        let streets = (0..nodes - side).flat_map(|node| [(node, node + 1), (node, node + side)]);
        let body: String =
            streets.map(|(from, to)| format!("{from} {to} {}\n", rng.u32(1..1000))).collect();
        let [from, to] = [1, 3].map(|quarter| (quarter * side / 4 * (side + 1)).to_string());
        let (size, name) = (format!("{nodes} nodes"), format!("g{side}"));
        let case = |action: &str, params: &[(_, &str)]| {
            Case::new(&size, &format!("graph.{action}"), &[&[("name", &*name)], params].concat())
        };
        let load = case("load", &[("directed", "false"), ("body", &body)]);
        let query = |action, k| case(action, &[("from", &from), ("to", &to), ("k", k)]);
        let after_load = |case| Case { before: Some(load.text()), ..case };
        vec![
            load.clone(),
            query("kth", "100"),
            query("walks", "100"),
            query("paths", "100"),
            query("alternatives", "3"),
            query("show", "3"),
            case("explain", &[("from", &from), ("to", &to), ("k", "3")]),
            case("distances", &[("to", &to)]),
            case("export", &[]),
            case("info", &[]),
            case("set", &[("edge", "1"), ("weight", "7")]),
            case("add", &[("from", &from), ("to", &to), ("weight", "7")]),
            after_load(case("remove", &[("edge", "1")])),
            after_load(case("drop", &[])),
        ]
    };
    let (mut small, large) = (make(30), with_tenfold(make(300), make(949)));
    small.insert(1, Case::new("", "graph.list", &[]));
    a_row_each([small, large].concat())
}

fn judges(wire: &mut Wire, rng: &mut Rng) -> Rows {
    let problems: Vec<String> =
        wire.ask("judge list").rows.iter().filter_map(|row| field(row, "name")).collect();
    let make = |problem: &String| {
        let case = |size: &str, action: &str, params: &[(_, &str)]| {
            let params = [&[("problem", problem.as_str())], params].concat();
            Case::new(&format!("`{problem}`{size}"), &format!("judge.{action}"), &params)
        };
        // Many inputs are small edge cases, whatever their `size=`.
        let random = |_| {
            let random = case("", "random", &[("size", "100"), ("seed", &rng.u32(..).to_string())]);
            (wire.ask(&random.text()).text, random)
        };
        let (input, random) = (0..50).map(random).max_by_key(|(input, _)| input.len()).expect("50");
        let (size, input) = (format!(", {} bytes", input.len()), ("body", &*input));
        let solve = case(&size, "solve", &[input]);
        let check = case(&size, "check", &[("output", &wire.ask(&solve.text()).text), input]);
        vec![solve, check, random, case(&size, "split", &[input])]
    };
    let cases: Vec<Vec<Case>> = problems.iter().map(make).collect();
    let across_problems =
        |action: usize| cases.iter().map(|cases| cases[action].clone()).collect::<Vec<_>>();
    a_row_each(across_problems(0)).into_iter().chain((1..4).map(across_problems)).collect()
}
