//! `solve --each`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use solverd_testkit::{Daemon, Home, Signal, eventually};

use crate::support::*;

#[test]
fn replies_keep_the_files_order_with_errors_in_their_place() {
    let daemon = rigged(&[]);
    let line = |id: usize| match id % 1000 {
        7 => "\"unclosed".to_owned(),
        8 => "x <<END".to_owned(),
        _ => id.to_string(),
    };
    let lines: String =
        (0..30_000).map(|id| line(id) + ["\n", "\r\n", "\n\n# note\n", "\r"][id % 4]).collect();
    let ran = solve(&daemon.home, &["--each", "-", "--connections", "3", "rig", "echo"], lines);
    assert_eq!(
        (ran.status, ran.stdout.lines().count(), ran.stderr.as_str()),
        (Some(2), 30_000, "")
    );
    for (id, reply) in ran.stdout.lines().enumerate() {
        match id % 1000 {
            7 | 8 => assert_starts(reply, "err bad-request"),
            _ => assert_eq!(reply, format!("ok words={id}")),
        }
    }
}

#[test]
fn a_line_is_input_even_if_it_names_an_action() {
    assert_starts(
        &solve(&Home::default(), &["--each", "-", "slide"], "random\n").stdout,
        "err bad-input",
    );
}

#[test]
fn changes_in_a_batch_happen_in_order() {
    let daemon = rigged(&[]);
    let requests: String =
        (1..=60).map(|id| format!("rig set {id}\nrig get 1ms\nrig get\n")).collect();
    let replies: String =
        (1..=60).map(|id| format!("ok value={}\nok value={id}\nok value={id}\n", id - 1)).collect();
    assert_eq!(
        solve(&daemon.home, &["--each", "-", "--connections", "4"], requests).stdout,
        replies
    );
}

#[test]
fn busy_requests_are_sent_again() {
    let daemon = rigged(&["--memory", "1MB"]);
    let ran = solve(
        &daemon.home,
        &["--each", "-", "--connections", "4", "rig", "hold"],
        "700000 5ms\n".repeat(20),
    );
    assert_eq!((ran.status, ran.stdout), (Some(0), "ok value=0\n".repeat(20)));
}

#[test]
fn a_batch_starts_on_another_daemon_if_the_first_is_draining() {
    let (first, second) = (rigged(&[]), rigged(&[]));
    let (busy, mut watcher) = (first.connect(), first.connect());
    busy.send("rig block 1h\n");
    await_searches(&mut watcher, 1);
    first.signal(Signal::TERM);
    eventually("it drains", || watcher.ask("ping").last != "ok");
    let words = ["--addr", &first.addresses[0], "--addr", &second.addresses[0], "--each", "-"];
    assert_eq!(solve(&second.home, &words, "rig echo 1\n").stdout, "ok words=1\n");
}

#[test]
fn a_change_goes_to_the_first_address_or_nowhere() {
    let second = rigged(&[]);
    let words = ["--addr", "./gone", "--addr", &second.addresses[0], "--each", "-"];
    let ran = solve(&second.home, &words, "rig get\n".repeat(100) + "rig set 5\nrig set 6\n");
    assert_eq!((ran.status, ran.stdout), (Some(2), "ok value=0\n".repeat(100)));
    assert_has(&ran.stderr, "can't reach the daemon at ./gone");
    assert_eq!(second.connect().ask("rig get").last, "ok value=0");
}

#[test]
fn only_a_bare_quit_ends_a_batch() {
    let ran = solve(&Home::default(), &["--each", "-"], "quit now\nping\nquit\nping\n");
    assert_eq!(ran.stdout.lines().skip(1).collect::<Vec<_>>(), ["ok", "ok"]);
}

#[test]
fn a_table_from_a_pipe_is_answered_row_by_row() {
    let daemon = rigged(&[]);
    let mut command = daemon.home.command(SOLVE);
    command
        .args(["--each", "-", "rig", "echo", "{a}"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut rows, replies) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut replies = BufReader::new(replies).lines();
    rows.write_all(b"a,b\n").unwrap();
    for row in 0..20 {
        rows.write_all(format!("{row},x\n").as_bytes()).unwrap();
        assert_eq!(replies.next().unwrap().unwrap(), format!("ok words={row}"));
    }
    drop(rows);
    assert!(child.wait().unwrap().success());
}

fn table(daemon: &Daemon, file: &str, words: &[&str]) -> String {
    let ran =
        solve(&daemon.home, &[&["--each", "-", "--csv", "rig", "echo"], words].concat(), file);
    ran.stdout + &ran.stderr
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let daemon = rigged(&[]);
    let expected = "City,n,status,value,words,items,note,error\nDen Haag,1,,,Den Haag,,#1,\n";
    for file in [
        "City,n\nDen Haag,1\n",
        "\u{feff}\"City\";\"n\"\r\n;\r\n\"Den Haag\";1",
        "sep=;\nMy cities, 2027;;\n\n City ; n ;\nDen Haag ; 1;\n",
        "City\tn\rDen Haag\t1\r",
    ] {
        assert_eq!(table(&daemon, file, &["{city}", "note=#{n}"]), expected, "{file:?}");
    }
    assert_has(
        &table(&daemon, "City,n\n", &["{cty}"]),
        "no column `cty`, only `City`, `n`; did you mean `City`?",
    );
    assert_has(&table(&daemon, "a,b\n\"1,2\n3,4\n", &["{a}"]), "line 2: a quote is not closed");
    assert_has(&table(&daemon, "a,a\n1,2\n", &["{a}"]), "2 columns are named `a`");
}

#[test]
fn a_cell_is_one_word_of_data_and_never_a_formula() {
    let daemon = rigged(&[]);
    daemon.home.write("secret", "leaked");
    let file = "note\nnote=1\n@secret\n<<END\n\"a\nping\"\n=1+1\n-3\n1,2\n";
    let expected = "\
note,status,value,words,items,result_note,error
note=1,,,note=1,,note=1,
'@secret,,,'@secret,,'@secret,
<<END,,,<<END,,<<END,
\"a\nping\",,,\"a\nping\",,\"a\nping\",
'=1+1,,,'=1+1,,'=1+1,
-3,,,-3,,-3,
1,,,,,,\"bad-input line 9: the row has 2 cells, but the header has 1\"
";
    assert_eq!(table(&daemon, file, &["{note}", "note={note}"]), expected);
    assert_starts(
        &solve(&daemon.home, &["--each", "-", "slide", "{b}"], "b\nrandom\n").stdout,
        "err ",
    );
}

#[test]
fn an_origin_destination_table_gives_a_table_of_paths() {
    let home = Home::default();
    solve(&home, &["graph", "load", "net"], "from,to,cost\nDen Haag,Gouda,32\nDen Haag,Gouda,40\n");
    let words =
        ["--each", "-", "--csv", "graph", "paths", "net", "{origin}", "{destination}", "10"];
    let printed = solve(&home, &words, "origin,destination\nDen Haag,Gouda\nGouda,Delft\n").stdout;
    let lines: Vec<_> = printed.lines().collect();
    assert_starts(lines[0], "origin,destination,rank,cost,nodes,edges");
    assert_starts(lines[1], r#"Den Haag,Gouda,1,32,"""Den Haag"",Gouda",1"#);
    assert_starts(lines[2], "Den Haag,Gouda,2,40,");
    assert_has(lines[3], "not-found");
}

#[test]
#[ignore = "needs the corpus"]
fn the_kaggle_table_goes_in_as_it_is() {
    let file = solverd_testkit::corpus("sudoku/kaggle_1000.csv");
    let ran = solve(
        &Home::default(),
        &["--each", file.to_str().unwrap(), "--csv", "sudoku", "{quizzes}"],
        "",
    );
    let mut rows = ran.stdout.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let grid = rows.next().unwrap().iter().position(|&name| name == "grid").unwrap();
    assert_eq!(rows.filter(|row| row[grid] == row[1]).count(), 1000);
}
